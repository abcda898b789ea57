#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# omegactl sim and sweep through the module.

load ../cli/simulate

# agrees ARGUMENT...: the kernel and the embedded engine give the same results
agrees() {
	local kernel

	kernel=$(repeatable "$@" --engine kernel)
	is "$kernel" "$(repeatable "$@" --engine embedded)"
}

@test "sim uses the kernel by default, and leaves the shared fabric alone" {
	local requests=/sys/class/omega/omega/statistics/requests before

	before=$(<$requests)
	simulates '.engine == "kernel" and .fabric == "private" and .packets.delivered > 0' \
		--cycles 200
	is "$(<$requests)" "$before"
}

@test "the engines agree on every flow control and on the presets" {
	agrees sweep --flow drop,retry,buffered --ports 16 --extra-stages 1 --fault B2.1 \
		--hot-fraction 0.2 --bystanders 3 --cycles 200 --per-port --per-link --jobs 2
	agrees sweep --flow buffered,wormhole --queueing damq --lanes 3 --length 4 --ports 16 \
		--load 0.8 --cycles 200 --per-link
	agrees sweep --machine butterfly,cedar,rp3,rp3-combining --hot-fraction 0.1 --cycles 300
}

@test "the engines choose the same length, and agree on flows, bursts, planes and intervals" {
	agrees sim --hot-fraction 0.5
	printf '0 1 0.5\n4 1 0.3\n4 6 0.2\n' >flows
	agrees sweep --flows flows --flow retry,buffered --planes 1,2 --burst 2.5 \
		--hot-fraction 0.3 --hot-from 100 --hot-until 200 --cycles 300 --interval 70
}

@test "the engines agree on a trace" {
	printf '0 0 1\n0 4 1\n9 2 2\n' >trace
	agrees sim --trace trace --per-packet
}

@test "the kernel refuses a run that is too big, with its size" {
	refused 'MiB, and the limit is 256 MiB' sim --ports 65536 --buffer 1024 --engine kernel
}

@test "a signal ends a sweep that is in the kernel, and keeps its rows" {
	local pid status=0

	omegactl sweep --ports 64 --cycles 10,3e9 --engine kernel --json >rows 3>&- &
	pid=$!
	for _ in {1..300}; do
		[[ -s rows ]] && break
		sleep 0.1
	done
	kill -INT $pid
	wait $pid || status=$?
	is $status 130
	holds 'map(.point) == [1]' <rows
}
