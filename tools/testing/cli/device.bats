#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What omegactl says of a device that it cannot use. The device is a mock.

load common

setup_file() {
	"${CC:-cc}" -shared -fPIC -D_GNU_SOURCE -Wall -Wextra -Werror \
		-I"$BATS_TEST_DIRNAME/../../../uapi" -o "$BATS_FILE_TMPDIR/mock.so" \
		"$BATS_TEST_DIRNAME/mock_device.c"
}

omegactl() {
	ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 MOCK_DEVICE=$way \
		LD_PRELOAD=$BATS_FILE_TMPDIR/mock.so command omegactl "$@"
}

@test "a module older than the tool is named, with the remedy" {
	for way in mute old info-only; do
		refused 'older than this omegactl|sudo rmmod omega' route 1:2
		refused 'older than this omegactl' stats
		refused 'older than this omegactl' run -- true
		refused 'older than this omegactl' sim --engine kernel
	done
}

@test "a node without permission is named, with the remedy" {
	way=denied
	refused 'no permission|group omega|--ports N' route 1:2
	refused 'no permission|group omega' run -- true
	refused 'no permission|group omega' stats --fabric ci
	refused 'no permission|--engine embedded' sim --engine kernel
}

@test "a private fabric passes over a device that it cannot use" {
	for way in denied mute old; do
		has "$(omegactl route --ports 8 1:2)" 'private fabric (embedded)' '1:2 granted'
	done
}

@test "a job that outgrows the kernel after its fabric is made goes on embedded, with its faults" {
	for way in no-batch no-faults; do
		for job in route 'route --all-or-none' draw; do
			read -ra words <<<"$job --topology baseline --fault B1 5:1 2:3"
			is "$(omegactl "${words[@]}")" "$(omegactl "${words[@]}" --engine embedded)"
			has "$(omegactl "${words[@]}")" '2:3 unreachable: switch B1 is broken'
			refused 'out of memory' "${words[@]}" --engine kernel
		done
	done
}

@test "a bad name or a contradiction is refused before the device is opened" {
	way=denied
	for name in '' -a ../omega 'a b' é "$(printf %032d 0)"; do
		refused "--name|a fabric's name is 1 to 31" run --name="$name" -- true
		refused "--fabric|a fabric's name" stats --fabric="$name"
	done
	OMEGA_FABRIC=a/b refused "OMEGA_FABRIC|a fabric's name" stats
	refused '--fabric names a shared fabric|Network option' route --fabric ci --ports 8 1:2
	refused 'give a command' run --ports 8
	refused 'put -- before the command' run true
	refused '--mbps' run --mbps fast -- true
	refused 'lives in the kernel' run --engine embedded -- true
	refused '--fault|Z9' run --fault Z9 -- true
}
