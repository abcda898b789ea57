# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034,SC2154
# Builds what a guest needs: its kernel, initramfs and module, and the tools.

has_kunit() {
	[[ $1 == debug || $1 == uml ]]
}

# make_initramfs KERNEL-DIR
make_initramfs() {
	local module

	mkdir -p root/{bin,modules}
	cp /bin/busybox root/bin
	cp "$TOP"/tools/vm/{init,run-job} root
	# Debian's kernels have these drivers as modules. Their names keep their order.
	if [[ $kernel != uml ]]; then
		need kmod xz-utils
		PATH=$PATH:/sbin modprobe -C /dev/null -d "$1" -S "$(<"$1/release")" \
			--show-depends -a virtio_pci virtio_console 9pnet_virtio 9p overlay |
			sed -n 's/^insmod \(.*[^ ]\) *$/\1/p' | awk '!seen[$0]++' >modules
		local n=10
		while read -r module; do
			xz -dcf "$module" >"root/modules/$n.ko"
			n=$((n + 1))
		done <modules
	fi
	(cd root && find . | /bin/busybox cpio -o -H newc -R 0:0 2>/dev/null) >initramfs
	rm -r root
}

# build_module KERNEL-DIR: prints the path of omega.ko for that kernel
build_module() {
	local output=$BUILD/vm/${1##*/} arguments=(-j"$JOBS") sources

	[[ $kernel == uml ]] && arguments+=(ARCH=um)
	has_kunit "$kernel" && arguments+=(CONFIG_OMEGA_KUNIT_TEST=y)

	# Kbuild takes seconds to find that it has nothing to do.
	sources=$("$TOP/tools/build-module" --sources | (cd "$TOP" && xargs sha256sum) | digest)
	if [[ $sources != "$(cat "$output/sources" 2>/dev/null)" ]]; then
		say "building the module for the $kernel kernel"
		rm -f "$output/sources"
		quietly "$TOP/tools/build-module" "$1/build" "$output" "${arguments[@]}"
		echo "$sources" >"$output/sources"
	fi
	echo "$output/omega.ko"
}

build_tools() {
	local make=(make -sC "$TOP" BUILD="$(realpath -m --relative-base="$TOP" "$BUILD")")

	"${make[@]}" -q tools &>/dev/null && return
	"${make[@]}" tool-packages >&2 || exit 125
	say "building the tools"
	mkdir -p "$BUILD"
	quietly flock "$BUILD/.lock" "${make[@]}" -j"$JOBS" tools
}

# Sets entry, image, initramfs and module.
prepare() {
	local packages=(make gcc libc6-dev libelf1 kmod busybox-static) key

	[[ $kernel == uml ]] || packages+=(qemu-system-x86)
	need "${packages[@]}"
	entry=$("$TOP/tools/vm/kernel-dir" "$kernel")
	image=$entry/image
	key=$(cat "$TOP"/tools/vm/{init,run-job} /bin/busybox | digest)
	initramfs=$(cached "initramfs-${entry##*/}-$key" make_initramfs "$entry")/initramfs
	module=$(build_module "$entry")
	build_tools
}
