#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# send, recv and the examples. The module is loaded afresh where a test needs an extra stage.
# shellcheck disable=SC2154

load jobs

SYS=/sys/class/omega/omega

setup_file() {
	export data=$BATS_FILE_TMPDIR/data
	head -c 1000000 /dev/urandom >"$data"
}

teardown() {
	end_started
	[[ $(<$SYS/extra_stages) == 0 ]] || reload
}

reload() {
	rmmod omega && insmod "$OMEGA_KO" "$@"
}

# behind NAME COMMAND...: runs it in the background; "finish NAME" gives its status and errors
behind() {
	"${@:2}" 2>"$1.err" 3>&- <&0 &
	printf -v "$1" %d $!
}

finish() {
	status=0
	wait "${!1}" || status=$?
	output=$(<"$1.err")
}

until_sent() {
	until (($(<$SYS/statistics/bytes) >= $1)); do sleep 0.01; done
}

until_listening() {
	eventually eval 'omegactl stats | grep -q Listeners'
}

@test "a file, an empty one and a multicast arrive whole" {
	omegactl recv --streams 3 2 >two &
	omegactl recv 7 >seven &
	omegactl send -w 60 1:2 <"$data"
	omegactl send 3:2 </dev/null
	omegactl send -w 60 1:2+7 <"$data"
	wait
	cmp "$data" seven
	cat "$data" "$data" | cmp - two
}

@test "eight transfers at once, some sharing links, arrive whole" {
	local src pids=() to=(0 4 2 6 1 5 3 7)

	for src in {0..7}; do
		tail -c $((200000 + src)) "$data" >"in$src"
		omegactl recv "${to[src]}" >"out$src" &
		pids+=($!)
		omegactl send -w 60 "$src:${to[src]}" <"in$src" &
		pids+=($!)
	done
	for src in "${pids[@]}"; do wait "$src"; done
	for src in {0..7}; do cmp "in$src" "out$src"; done
}

@test "with an extra stage, a link broken in mid-transfer loses and repeats nothing" {
	reload extra_stages=1 link_mbps=1
	behind receiver omegactl recv 0 >out
	behind sender omegactl send -w 60 0:0 <"$data"
	until_sent 1
	omegactl fault add B1.0 >/dev/null
	(($(<$SYS/statistics/bytes) < 1000000))
	echo 0 >$SYS/link_mbps
	finish sender && is "$status" 0
	finish receiver && is "$status" 0
	cmp "$data" out
}

@test "with no other path, both ends say that the fabric is cut" {
	local start=$(($(<$SYS/statistics/bytes) + 1))

	behind receiver omegactl recv 2 >/dev/null
	until_listening
	behind sender omegactl send 1:2 </dev/zero
	until_sent $start
	omegactl fault add B3.1 >/dev/null
	finish sender && has "$status $output" '2 ' '1:2 is cut' fault
	finish receiver && has "$status $output" '2 ' '1:2 is cut' fault
	omegactl fault clear >/dev/null
}

@test "when either end is killed, the other fails and nothing stays held" {
	for victim in sender receiver; do
		behind receiver omegactl recv 2 >/dev/null
		behind sender omegactl send -w 60 1:2 </dev/zero
		until_sent $(($(<$SYS/statistics/bytes) + 1))
		[[ $victim == receiver ]] || refused 'port 2 already has a listener' recv 2
		kill -9 "${!victim}"
		finish sender && { [[ $victim == sender ]] || has "$status $output" '2 ' 'listener closed'; }
		finish receiver && { [[ $victim == receiver ]] || has "$status $output" '2 ' 'port 1 died'; }
		is "$(<$SYS/statistics/active)" 0
	done
	refused 'nobody listens' send -w 0 1:2 </dev/null
}

@test "send says what it is waiting for, and rides out a fault that is mended in time" {
	behind sender omegactl send -w 600 4:2 <"$data"
	eventually grep -q '4:2 is waiting for a listener at port 2$' sender.err

	start hold 0:3
	mkfifo slow
	exec 4<>slow
	behind receiver omegactl recv 2 >slow
	eventually grep -q "waiting for link A1.0, which 0:3 holds (pid $started, omegactl)$" sender.err
	kill "$started"
	eventually grep -q "waiting for the listener at port 2 (pid $receiver, omegactl) to read$" \
		sender.err

	omegactl fault add in4 >/dev/null
	eventually grep -q 'waiting for a fault to be mended$' sender.err
	omegactl fault clear >/dev/null
	head -c 1000000 <&4 | cmp - "$data"
	finish sender && is "$status" 0
	finish receiver && is "$status" 0
}

@test "--wait bounds the wait for a link, a repair, room and the last read" {
	behind receiver omegactl recv 2 >/dev/null
	until_listening
	run -2 omegactl hold 0:3 -- omegactl send -w 0.1 4:2 <"$data"
	has "$output" '4:2 gave up waiting for link A1.0, which 0:3 holds (pid' 'after 0 bytes'
	run -2 omegactl fault add in4 -- omegactl send -w 0.1 4:2 <"$data"
	has "$output" '4:2 is cut after 0 bytes'

	kill -STOP "$receiver"
	refused "gave up waiting for the listener at port 2 (pid $receiver, omegactl) to read|after 5 bytes" \
		send -w 0 4:2 <<<four
	refused 'gave up waiting for the listener at port 2|to read|after 262144 bytes' \
		send -w 0 4:2 <"$data"
	refused 'to finish with another sender' send -w 0 5:2 <"$data"
	kill -9 "$receiver"
	finish receiver
}

@test "a receiver that cannot write fails both ends" {
	behind receiver omegactl recv 2 >/dev/full
	run -2 omegactl send -w 60 1:2 <<<'one line'
	has "$output" 'listener closed'
	finish receiver && has "$status $output" '2 ' 'No space left'
}

@test "the examples route, exchange messages, and play on when a link breaks" {
	run -0 "$OMEGA_BUILD/examples/route"
	is "$output" $'0:3 granted\n4:2 blocked at link 8 by 0:3\n4:2 granted'

	run -0 omegactl run --ports 16 -- "$OMEGA_BUILD/examples/alltoall"
	is "$output" '240 messages between 16 ports'

	reload extra_stages=1 link_mbps=1
	behind game "$OMEGA_BUILD/examples/pingpong" 500 >log
	until_sent 1
	omegactl fault add A1.0 >/dev/null
	echo 0 >$SYS/link_mbps
	finish game && is "$status" 0
	has "$(<log)" '0:5 takes path 0' '0:5 takes path 1' '500 rounds, no ball lost'
}
