# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# Cache entries for kernels that are here already: installed, or built by the user.

# installed_image ROOT RELEASE
installed_image() {
	local image

	for image in "$1/lib/modules/$2/vmlinuz" "$1/boot/vmlinuz-$2"; do
		[[ -r $image ]] && echo "$image" && return
	done
	return 1
}

# missing_options KDIR: what a guest needs and this kernel lacks
missing_options() {
	local option options=(MODULE_UNLOAD BLK_DEV_INITRD DEVTMPFS TMPFS OVERLAY_FS DEBUG_FS CGROUPS)

	if has_option "$1" UML; then
		options+=(HOSTFS NULL_CHAN)
	else
		options+=(X86_64 SERIAL_8250_CONSOLE VIRTIO_PCI VIRTIO_CONSOLE NET_9P_VIRTIO 9P_FS)
	fi
	for option in "${options[@]}"; do
		has_option "$1" "$option" || printf ' CONFIG_%s' "$option"
	done
}

# inspect KDIR
# Sets release, image and, for headers, the root that their kernel is installed
# under. Fails with the reason in "flaw" if no guest can run this kernel.
inspect() {
	local missing

	flaw="'$1' is neither a built kernel tree nor a kernel's headers"
	[[ -e $1/.config && -e $1/include/generated/utsrelease.h ]] || return
	release=$(cut -d '"' -f 2 "$1/include/generated/utsrelease.h")

	missing=$(missing_options "$1")
	flaw="Linux $release lacks what a guest needs:$missing"
	[[ ! $missing ]] || return

	root='' image=$1/arch/x86/boot/bzImage
	has_option "$1" UML && image=$1/linux
	[[ -e $image ]] && return
	flaw="Linux $release has no image that you can read, in '$1' or installed"
	root=$1
	until image=$(installed_image "$root" "$release"); do
		[[ $root != / ]] || return
		root=$(dirname "$root")
	done
}

# make_local KDIR, after inspect
make_local() {
	ln -s "$1" build
	ln -s "$image" image
	echo "$release" >release
	if [[ $root ]]; then
		mkdir -p lib/modules
		ln -s "$(realpath "$root/lib/modules/$release")" lib/modules
	else
		has_option "$1" UML && export ARCH=um
		quietly make -C "$1" INSTALL_MOD_PATH="$PWD" INSTALL_MOD_STRIP=1 modules_install
	fi
}

# local_kernel KDIR: a kernel that is built again gets a new entry
local_kernel() {
	local kdir key

	kdir=$(realpath "$1")
	inspect "$kdir" || die "$flaw"
	key=$(stat -Lc '%n %y' "$image" "$kdir/Module.symvers" | digest)
	cached "local-$key" make_local "$kdir"
}

# Prints the headers of an installed kernel that a guest can run: the running one, or the newest.
installed_headers() {
	local kdir

	while read -r kdir; do
		[[ -d $kdir ]] || continue
		inspect "$(realpath "$kdir")" && echo "$kdir" && return
		say "$flaw"
	done < <(echo "/lib/modules/$(uname -r)/build" && printf '%s\n' /lib/modules/*/build | sort -rV)
	return 1
}
