#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# info, stats, route, draw, hold and fault on the shared fabric of 8 ports. Under
# emulation bats takes seconds to start a test, so each does several things.
# shellcheck disable=SC2154

load jobs

counter() {
	echo "$(<"/sys/class/omega/omega/$1")"
}

@test "routes are granted and blocked, and stats agrees with sysfs" {
	granted=$(counter statistics/granted) released=$(counter statistics/released)
	run -0 omegactl route 1:2
	has "$output" 'shared fabric (kernel)' 'tag 011' 'A2 straight' 'B3 crossed' 'C2 crossed'
	is "$(counter statistics/granted) $(counter statistics/released)" \
		"$((granted + 1)) $((released + 1))"

	run -1 omegactl hold 0:3 -- omegactl route 4:2
	has "$output" '4:2 blocked at A1.0 by 0:3'
	is "$(omegactl hold 0:3 -- omegactl stats --json --links --circuits | jq -c '[.active, .blocked,
		.stages[0].blocked, .circuits[].dst, [.links[] | select(.holder == 0).link]]')" \
		"[1,$(counter statistics/blocked),$(counter stage0/blocked),3,[\"in0\",\"A1.0\",\"B1.1\",\"C2.1\"]]"
}

@test "hold runs its command without the device, waits, and can be killed" {
	# shellcheck disable=SC2016
	run -7 omegactl hold 0:3 -- bash -c 'for fd in /proc/self/fd/*; do
		[[ $fd -ef /dev/omega ]] && echo inherited; done; echo ran; exit 7'
	is "$output" ran
	run -1 omegactl hold 0:3 -- omegactl hold --wait 0.05 7:7 4:2 -- echo ran
	[[ $output == 'omegactl: 4:2 blocked at A1.0 by 0:3 (pid '*', omegactl); echo was not run' ]]

	# No wait could help a set that blocks itself.
	run -1 timeout 30 omegactl hold --wait forever 0:3 4:2
	has "$output" '4:2 blocked at A1.0 by 0:3'

	# A waiter holds nothing, survives a stop, and gets what kill -9 frees.
	start hold 0:3
	omegactl hold --wait 60 7:7 4:2 -- cat /sys/class/omega/omega/statistics/active >active 3>&- &
	waiter=$!
	until [[ $(<"/proc/$waiter/stat") == *'(omegactl) S'* ]]; do sleep 0.05; done
	kill -STOP "$waiter"
	omegactl route 7:7
	kill -CONT "$waiter"
	is "$(counter statistics/active)" 1
	kill -9 "$started"
	wait "$waiter"
	is "$(<active) $(counter statistics/active)" '2 0'
}

@test "faults last as long as their command, and older ones stay" {
	run -0 omegactl fault add b1.1
	has "$output" B1.1 '8 of 64'
	run -1 omegactl fault add B1.1 C4 -- omegactl route --brief 0:2 7:7
	has "$output" 'link B1.1 is broken' 'switch C4 is broken'

	start fault add A1 -- bash -c 'echo ready; exec sleep 60'
	kill "$started"
	wait "$started" || is $? 143
	run -0 omegactl fault list --json
	has "$output" '"faults":["B1.1"]'
	run -0 omegactl fault clear --json
	has "$output" '"faults":[]'
}

@test "faults of overlapping commands are each their own" {
	start fault add B1 -- bash -c 'echo ready; exec sleep 600'
	first=$started
	start fault add B1 C4 -- bash -c 'echo ready; exec sleep 600'
	kill "$first"
	wait "$first" || true
	has "$(omegactl fault list --json)" '"faults":["B1","C4"]'

	run -0 omegactl fault clear B1 B1.0
	has "$output" 'B1 stays broken' 'B1.0 stays broken, because its switch B1 is' \
		"(pid $started, omegactl) holds 2 faults"
	[[ $output != *'C4 stays'* ]]
	omegactl fault add A1 >/dev/null
	run -0 omegactl fault clear --json
	has "$output" 'B1 stays broken' 'C4 stays broken' '"faults":["B1","C4"]'

	# A lasting fault made meanwhile outlives the command.
	omegactl fault add B1 >/dev/null
	kill "$started"
	wait "$started" || true
	has "$(omegactl fault list --json)" '"faults":["B1"]'
	run -0 omegactl fault clear
	[[ $output != *stays* ]]
}

@test "stats and refusals name the process in the way, and waits are counted" {
	waited=$(counter statistics/waited) spent=$(counter statistics/wait_ns)
	start hold 0:3
	holder=$started
	start_program bash -c 'echo ready; exec omegactl recv 6'
	listener=$started
	start_program bash -c 'echo ready; exec omegactl hold --wait 600 7:7 4:2 -- true'
	waiter=$started
	eventually reads /sys/class/omega/omega/statistics/waited $((waited + 1))

	run -1 omegactl route 4:2 5:5 6:5
	has "$output" "4:2 blocked at A1.0 by 0:3 (pid $holder, omegactl)" $'by 5:5\n'
	run -1 omegactl route --json 4:2
	has "$output" "\"blocked_by\":{\"src\":0,\"dst\":3,\"pid\":$holder}"
	eventually eval 'omegactl stats | grep -q Listeners'
	refused "listener (pid $listener, omegactl)" recv 6

	run -0 omegactl stats --circuits
	has "$(tr -s ' ' <<<"$output")" "0 3 0 1 no $holder omegactl" "6 0 $listener omegactl" \
		"4 2 2 $waiter omegactl A1.0 0 $holder"
	is "$(omegactl stats --circuits --json | jq -c '[.waited, .stages[0].waited, .circuits[].pid,
		(.listeners[] | .port, .pid, .command), (.waiters[] | .pid, .link, .holder_pid)]')" \
		"[$((waited + 1)),$(counter stage0/waited),$holder,6,$listener,\"omegactl\",$waiter,\"A1.0\",$holder]"
	# Another pid namespace sees the circuit, but no process.
	has "$(unshare --pid --fork omegactl stats --circuits --json)" '"pid":null,"command":null'

	kill "$holder"
	wait "$waiter"
	(($(counter statistics/wait_ns) > spent))
}

@test "draw shows the live fabric: others' circuits, a cut one, a fault and a refusal" {
	run -1 omegactl hold 0:3 5:4+7 -- omegactl fault add C4.1 -- omegactl draw 4:2 1:0
	has "$output" 'shared fabric' '━━ 0:3' '5:4+7 cut by a fault' '━━ 1:0' \
		'4:2 blocked at A1.0 by 0:3' 'broken: C4.1'
	is "$(grep -c 'from 5' <<<"$output")" 2
	is "$(counter statistics/active)" 0
}

@test "hold takes a pass as plan prints it" {
	omegactl plan --pattern bitrev --pass 2 >pass
	run -0 omegactl hold -f pass -- cat /sys/class/omega/omega/statistics/active
	is "$output" 4
}

@test "an ordinary user gets the kernel's answers, but not its device or faults" {
	local requests=(--ports 16 --extra-stages 1 --fault 'B2.1,C3' --pattern uniform 3:1+9 '5^7' --json)

	run -1 omegactl route "${requests[@]}"
	has "$output" '"engine":"kernel"' granted blocked
	kernel=$output

	admit_users
	chmod 600 /dev/omega
	run -2 as_user 65534 ./omegactl route 1:2
	has "$output" 'no permission' 'group omega' '--ports N'
	run -1 as_user 65534 ./omegactl route "${requests[@]}"
	is "$output" "${kernel/kernel/embedded}"

	chmod 666 /dev/omega
	run -2 as_user 65534 ./omegactl fault add B1.1
	has "$output" CAP_SYS_ADMIN
}
