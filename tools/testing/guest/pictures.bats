#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Pictures and plans with the shared fabric.

load ../cli/common

@test "draw shows the live fabric: others' circuits, a cut one, a fault and a refusal" {
	run -1 omegactl hold 0:3 5:4+7 -- omegactl fault add C4.1 -- omegactl draw 4:2 1:0
	has "$output" 'shared fabric' '━━ 0:3' '5:4+7 cut by a fault' '━━ 1:0' \
		'4:2 blocked at A1.0 by 0:3' 'broken: C4.1'
	is "$(grep -c 'from 5' <<<"$output")" 2
	is "$(</sys/class/omega/omega/statistics/active)" 0
}

@test "hold takes a pass as plan prints it" {
	omegactl plan --pattern bitrev --pass 2 >pass
	run -0 omegactl hold -f pass -- \
		cat /sys/class/omega/omega/statistics/active
	is "$output" 4
}
