#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# In a guest of 256 MiB: a private job that the kernel has no memory for.
# shellcheck disable=SC2086

load ../guest/jobs

@test "a job too large for the kernel is embedded, unless the kernel was asked for" {
	# The fabric fits, but not a snapshot as well.
	has "$(omegactl draw --ports 65536 --fault in1 1:2 || true)" '(embedded)' 'in1 is broken'

	# This leaves room for no second one.
	start run --ports 65536 -- sh -c 'echo ready; exec sleep 600'
	for job in 'route --ports 65536 --fault in1 --brief 1:2 3:4' \
		'sim --ports 1024 --buffer 256 --warmup 0 --cycles 5000 --load 0.0001'; do
		result=$(omegactl $job --json) || true
		has "$result" '"engine":"embedded"'
		is "${result%%cpu_seconds*}" \
			"$(omegactl $job --json --engine embedded | sed 's/cpu_seconds.*//')"
		refused 'memory' $job --engine kernel || refused 'not free' $job --engine kernel
	done
	refused 'cannot make the fabric: out of memory' run --ports 65536 -- true
	has "$(omegactl route --ports 8 1:2)" 'private fabric (kernel)'
}
