#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The Debian packages, installed in a scratch root that exists only in guests.
# shellcheck disable=SC2030,SC2031

bats_require_minimum_version 1.5.0

setup_file() {
	cd "$BATS_TEST_DIRNAME/../../.." || return
	make deb BUILD="$(realpath --relative-base=. "$OMEGA_BUILD")"
	VERSION=$(make -s version)
	export VERSION SHARED=$BATS_FILE_TMPDIR/shared
	mkdir "$SHARED"
	cp "$OMEGA_BUILD"/deb/*.deb "$SHARED"
}

# in_guest KERNEL STEP [KERNEL-DIR...]
in_guest() {
	tools/omega-vm --kernel "$1" --no-load --memory 3072 --timeout 1800 --writable "$SHARED" -- \
		tools/testing/packages/scratch-root "$2" "$SHARED" "${@:3}"
}

@test "lintian finds no error" {
	lintian --fail-on error "$OMEGA_BUILD"/deb/*.changes
}

@test "dkms autoinstall builds for 6.12 and the latest kernel" {
	local kernels=("$(tools/vm/kernel-dir 6.12)" "$(tools/vm/kernel-dir latest)") kernel

	apt-get -s install --no-install-recommends dkms udev adduser | awk '/^Inst/ { print $2 }' |
		(cd "$SHARED" && xargs -r apt-get download)

	# The compiler runs at full speed under User Mode Linux.
	run -0 in_guest uml install "${kernels[@]}"
	for kernel in "${kernels[@]}"; do
		[[ $output == *"omega/$VERSION, $(<"$kernel/release"), x86_64: installed"* ]]
	done
}

check_use() {
	run -0 in_guest "$1" use
	[[ $output == *'node: root omega 660'*"version: $VERSION"$'\n'* ]]
	[[ $output == *'member:'*shared*A2*B3*C2*'status 0'* ]]
	[[ $output == *'outsider:'*[Pp]ermission*'status 2'* ]]
	[[ $output == *'left after purge: nothing'* ]]
}

@test "that module loads on 6.12, where group omega alone can route" {
	check_use 6.12
}

@test "that module loads on the latest kernel" {
	check_use latest
}

@test "DKMS has a floor and no ceiling" {
	local release

	# shellcheck disable=SC1091
	. tools/install/dkms.conf.in
	for release in 6.1.0-61-amd64 6.8.0-31-generic 6.16.3+deb13-arm64 7.0.0 10.2.1; do
		[[ $release =~ ${BUILD_EXCLUSIVE_KERNEL:?} ]]
	done
	for release in 4.19.0-27-amd64 5.15.0-91-generic 6.0.12; do
		[[ ! $release =~ $BUILD_EXCLUSIVE_KERNEL ]]
	done
}
