#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# run, list and --fabric, and what becomes of a command when omegactl is killed.
# shellcheck disable=SC2016,SC2154

load jobs

CLASS=/sys/class/omega

fabrics() {
	(cd $CLASS && echo *)
}

@test "run gives its command a fabric, and its status and output back" {
	before=$(<$CLASS/omega/statistics/requests)
	run -7 omegactl run --name ci --ports 64 --radix 4 --mbps 5 --fault A1 -- bash -c '
		echo "$OMEGA_FABRIC" $(cd /sys/class/omega/ci && cat ports radix link_mbps)
		omegactl route --brief 0:0 63:63
		omegactl info --ports 2 | head -n 1
		omegactl list --csv
		exit 7'
	has "$output" 'ci 64 4 5' 'shared fabric ci (kernel): 64 ports' 'switch A1 is broken' \
		'63:63 granted' 'private fabric (kernel)' $'\nci,0,root,64,4,3,0,5,0,0\nomega,0,root,8,'
	is "$(fabrics) $(<$CLASS/omega/statistics/requests)" "omega $before"

	# The inner one is nearer, and each gets a name of its own.
	run -0 omegactl run -- omegactl run --ports 4 -- bash -c \
		'ls /sys/class/omega | wc -l; cat "/sys/class/omega/$OMEGA_FABRIC/"{ports,link_mbps}'
	is "$output" $'3\n4\n32'
	run -127 omegactl run -- no-such-command
	refused "fabric 'omega' already" run --name omega -- true
}

@test "--fabric and OMEGA_FABRIC choose the fabric, and a wrong name is never the default" {
	start run --name ci --ports 16 -- bash -c 'echo ready; exec sleep 600'
	for command in info stats 'route 15:15' 'fault list' 'draw 15:15'; do
		# shellcheck disable=SC2086
		has "$(OMEGA_FABRIC=gone omegactl $command --fabric ci)" 'shared fabric ci (kernel): 16'
	done
	omegactl recv --fabric ci 15 >got 3>&- &
	omegactl send --fabric ci -w 60 9:15 <<<hello
	wait $!
	is "$(<got)" hello
	# A command gets the fabric whose circuits are held for it.
	run -0 omegactl hold --fabric ci 15:15 -- omegactl stats --json
	has "$output" '"fabric":"shared","fabric_name":"ci"' '"active":1'

	refused "no fabric 'gone'|--fabric|omegactl list" route --fabric gone 1:2
	export OMEGA_FABRIC=gone
	refused "no fabric 'gone'|OMEGA_FABRIC" hold 1:2 -- true
	has "$(omegactl sim --cycles 10 --json)" '"engine":"kernel"'
}

@test "two users run jobs side by side, and can neither join nor disturb each other's" {
	local job='echo ready; until [ -e go ]; do sleep 1; done
		./omegactl recv "$0" > "got$0" &
		./omegactl send -w 60 "1:$0" < data && wait $!' first

	admit_users
	head -c 200000 /dev/urandom >data
	start_program as_user 1000 ./omegactl run --name one --ports 16 -- sh -c "$job" 15
	first=$started
	start_program as_user 1001 ./omegactl run --name two --ports 64 --radix 4 -- sh -c "$job" 63
	is "$(as_user 1000 ./omegactl list --json | jq -c '[.fabrics[] | [.name, .uid, .network.ports]]')" \
		'[["omega",0,8],["one",1000,16],["two",1001,64]]'

	run -2 as_user 1000 ./omegactl hold --fabric two 1:63 -- true
	has "$output" "'two' is another user's"
	run -2 as_user 1001 ./omegactl fault add --fabric one in1
	run -2 as_user 1001 ./omegactl run --name one -- true
	run ! as_user 1001 sh -c "echo 1 > $CLASS/one/link_mbps"

	# A maker needs no capability, and what it does stays in its own fabric. Root may join.
	as_user 1000 sh -c "echo 0 > $CLASS/one/link_mbps"
	as_user 1000 ./omegactl fault add --fabric one in2 >/dev/null
	has "$(omegactl info --fabric two --json)" '"link_mbps":32' '"faults":[]'

	touch go
	wait "$first"
	wait "$started"
	cmp data got15
	cmp data got63
	is "$(fabrics)" omega
}

# Writes the ids of itself, a child, and an orphan in a session of its own. None heeds a signal.
FAMILY='trap "" TERM HUP; sleep 600 & echo $$ $! $(setsid sleep 600 >&- & echo $!); wait'

is_dead() {
	local pid

	for pid; do
		[[ ! -e /proc/$pid ]] || { echo "$pid lives" && return 1; }
	done
}

@test "a killed command and all that it started are dead before its circuits are free" {
	for how in omegactl keeper group name; do
		start_program setsid omegactl hold 0:3 -- bash -c "$FAMILY"
		read -ra family <<<"$line"
		read -r _ _ _ keeper _ <"/proc/${family[0]}/stat"
		case $how in
		omegactl) kill -9 "$started" ;;
		keeper) kill -9 "$keeper" ;;
		group) kill -9 -- "-$started" ;;
		name) ! reads "/proc/$keeper/comm" omegactl && kill -XCPU "$started" ;;
		esac
		omegactl hold --wait 60 4:2 -- bash -c "$(declare -f is_dead); is_dead ${family[*]}"
	done

	# The shell dies of the signal that is passed on, and would leave its child running.
	start hold 0:3 -- bash -c 'sleep 600 & echo $!; wait'
	kill "$started"
	wait "$started" || is $? 143
	is_dead "$line"
}

@test "a killed job leaves no process, fabric or file, and a killed fault is mended" {
	start run --name doomed -- bash -c \
		"omegactl recv 2 >/dev/null & omegactl send -w 60 1:2 </dev/zero & $FAMILY"
	read -ra family <<<"$line"
	eventually grep -qvx 0 $CLASS/doomed/statistics/bytes
	kill -9 "$started"
	eventually reads /sys/module/omega/refcnt 0
	is_dead "${family[@]}"
	is "$(fabrics)" omega

	start fault add B1 -- bash -c "$FAMILY"
	read -ra family <<<"$line"
	kill -9 "$started"
	eventually reads /sys/module/omega/refcnt 0
	is_dead "${family[@]}"
	has "$(omegactl fault list --json)" '"faults":[]'
}

@test "what a job leaves running ends with it, but what hold's command leaves does not" {
	run -3 omegactl run -- bash -c 'omegactl recv 2 & echo $!; exit 3'
	is_dead "$output"
	is "$(fabrics)" omega
	# This filter has read nothing yet when the command ends. It starts no program, which
	# could take a slow guest all of its second.
	is "$(omegactl run -- bash -c 'exec 4<> <(:); exec > >(read -rt 0.2 -u 4; read -r; echo "$REPLY")
		echo all of it')" 'all of it'

	pid=$(omegactl hold 0:3 -- bash -c 'sleep 600 >&- 2>&- 3>&- & echo $!')
	is "$(<$CLASS/omega/statistics/active)" 0
	kill "$pid"
}
