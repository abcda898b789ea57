# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2154
# Cache entries for the kernels that distributions ship as packages.

# kernel_parts PACKAGE...: these, and the packages of the same kernel that they depend on
kernel_parts() {
	local next

	(($#)) || return 0
	printf '%s\n' "$@"
	mapfile -t next < <(depends "$@" | grep '^linux-.*[0-9]')
	kernel_parts "${next[@]}"
}

# unpack_toolchain PACKAGE...
# Another suite's compiler and Kbuild programs need that suite's libraries. Each
# is replaced by a script that starts it with the entry's loader, so that running
# them takes no chroot.
unpack_toolchain() {
	local libraries=$PWD/usr/lib/x86_64-linux-gnu packages program

	mapfile -t packages < <(with_depends "$@")
	unpack "${packages[@]}"
	find "$PWD/usr" -type f -executable ! -name '*.so*' ! -name '*.elf' | while read -r program; do
		cmp -sn 4 "$program" <<<$'\x7fELF' || continue
		mv "$program" "$program.elf"
		install /dev/stdin "$program" <<-EOF
			#!/bin/sh
			exec '$libraries/ld-linux-x86-64.so.2' --library-path '$libraries' \\
				--argv0 "\$0" '$program.elf' "\$@"
		EOF
	done
	mkdir -p usr/x86_64-linux-gnu/bin
	ln -s ../../bin/x86_64-linux-gnu-as usr/x86_64-linux-gnu/bin/as
	echo "override CROSS_COMPILE = $PWD/usr/bin/x86_64-linux-gnu-" >>build/.kernelvariables
}

# make_stock METAPACKAGE
make_stock() {
	local headers release parts builders toolchain

	need kmod
	headers=$(depends "$1" | grep '^linux-headers-[0-9]')
	release=${headers#linux-headers-}
	mapfile -t parts < <(kernel_parts "$headers" "linux-image-$release" | sort -u)
	mapfile -t builders < <(printf '%s\n' "${parts[@]}" | grep -E '^linux-(headers|kbuild|compiler)-')
	mapfile -t toolchain < <(depends "${builders[@]}" | grep -v '^linux-')
	say "downloading Linux $release"
	unpack "${parts[@]}"

	ln -s "usr/src/$headers" build
	if is_host_suite; then
		need "${toolchain[@]}"
	else
		unpack_toolchain "${toolchain[@]}"
	fi
	echo "$release" >release
	ln -sr "$(installed_image "$PWD" "$release")" image
	# The headers name the place where they would have been installed.
	sed -i -E "s|([ =])/usr/src/|\1$PWD/usr/src/|" build/Makefile
	# Without this, Kbuild makes no BTF.
	rm -f build/vmlinux
	depmod -b . "$release"
}

# stock_kernel SUITE METAPACKAGE
stock_kernel() {
	local name

	use_suite "$1"
	name=stock-$(package_version "$2")
	[[ $2 != *-rt-* ]] || name+=-rt
	is_host_suite || name+=-$suite
	cached "$name" make_stock "$2"
}
