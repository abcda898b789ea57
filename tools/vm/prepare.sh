# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034,SC2154
# Builds what a guest needs: its kernel, initramfs and module, and the tools.

has_kunit() {
	has_option "$entry/build" KUNIT
}

is_uml() {
	has_option "$entry/build" UML
}

# make_initramfs BUSYBOX
make_initramfs() {
	local drivers=(overlay) module n=10

	mkdir -p root/{bin,modules}
	cp "$1" root/bin/busybox
	{ ldd "$1" 2>/dev/null || true; } | awk '{ print $(NF - 1) }' | sed -n '/^\//p' |
		xargs -r cp --parents -t root
	cp "$TOP"/tools/vm/{init,run-job} root

	is_uml || drivers+=(virtio_pci virtio_console 9pnet_virtio 9p)
	modprobe -C /dev/null -d "$entry" -S "$release" --show-depends -a "${drivers[@]}" |
		sed -n 's/^insmod \(.*[^ ]\) *$/\1/p' | awk '!seen[$0]++' >modules
	# The names keep the order. zstd also reads xz and gzip, and passes the rest through.
	while read -r module; do
		zstd -dcf <"$module" >"root/modules/$n.ko"
		n=$((n + 1))
	done <modules
	(cd root && find . | "$1" cpio -o -H newc -R 0:0 2>/dev/null) >initramfs
	rm -r root
}

# Prints the path of omega.ko for the guest's kernel.
build_module() {
	local output=$BUILD/vm/${entry##*/} arguments=(-j"$JOBS") sources

	is_uml && arguments+=(ARCH=um)
	has_kunit && arguments+=(CONFIG_OMEGA_KUNIT_TEST=y)

	# Kbuild takes seconds to find that it has nothing to do.
	sources=$("$TOP/tools/build-module" --sources | (cd "$TOP" && xargs sha256sum) | digest)
	if [[ $sources != "$(cat "$output/sources" 2>/dev/null)" ]]; then
		say "building the module for Linux $release ($kernel)"
		rm -f "$output/sources"
		quietly "$TOP/tools/build-module" "$entry/build" "$output" "${arguments[@]}"
		echo "$sources" >"$output/sources"
	fi
	echo "$output/omega.ko"
}

# Sets entry, release, image, initramfs and module.
prepare() {
	local packages=(make gcc libc6-dev libelf1 kmod zstd) busybox key

	# Debian's two packages of it replace each other, and either will do.
	command -v busybox >/dev/null || packages+=(busybox-static)
	[[ $kernel == uml ]] || packages+=(qemu-system-x86)
	need "${packages[@]}"
	entry=$("$TOP/tools/vm/kernel-dir" "$kernel")
	release=$(<"$entry/release") image=$entry/image
	[[ $kernel != 6.1 && $kernel != 6.12 || $release == "$kernel".* ]] ||
		die "asked for Linux $kernel, but the packages hold $release"
	((!kunit)) || has_kunit || die "--kunit needs a kernel with KUnit, such as debug or uml"

	busybox=$(command -v busybox)
	key=$(cat "$TOP"/tools/vm/{init,run-job} "$busybox" | digest)
	initramfs=$(cached "initramfs-${entry##*/}-$key" make_initramfs "$busybox")/initramfs
	module=$(build_module)
	build_tools
}
