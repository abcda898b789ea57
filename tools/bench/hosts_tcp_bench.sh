#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What iperf3's flows get on 16 ports, beside what the simulator says that they should.
# A full packet takes six cells. Each row is of the flow that is furthest off, and its ratio
# is 1 less that error, as a share of a link. In the last set, TCP's acknowledgements cross
# links that the data fills, and the simulator is not told of them; UDP has none.
# Runs on: 6.12
# shellcheck disable=SC2016
set -euo pipefail

# measure TCP|UDP SRC:DST...: inside a run, prints the IP packets that each flow gets, in Mbit/s
measure() {
	local flow src dst options=(-t 600)

	[[ $1 == UDP ]] && options+=(-u -b 0 -l 1472)
	for flow in "${@:2}"; do
		src=${flow%:*} dst=${flow#*:}
		omegactl exec "$dst" -- iperf3 -s -p $((5200 + src)) >/dev/null 2>&1 &
		until omegactl exec "$dst" -- ss -Hltn "sport = $((5200 + src))" | grep -q .; do
			sleep 0.1
		done
		omegactl exec "$src" -- iperf3 -c "port$dst" -p $((5200 + src)) "${options[@]}" \
			>/dev/null 2>&1 &
	done
	sleep 3
	omegactl top --json --count 1 --interval 4 | jq -c '[.hosts[].out_mbps]'
}

# compare MBPS FLOW-CONTROL TARGET TCP|UDP SRC:DST...
compare() {
	local network=(--ports 16 --flow "$2") payload=1448 got

	[[ $4 == UDP ]] && payload=1472
	got=$(omegactl run "${network[@]}" --hosts all --mbps "$1" -- \
		bash -c 'measure "$@"' measure "${@:4}")
	omegactl sim "${network[@]}" --load 1 --per-port --json "${@:5}" |
		jq -c --arg name "hosts: $4 at $1 Mbit/s, $2, ${*:5}" --argjson got "$got" \
			--argjson mbps "$1" --argjson target "$3" --argjson payload $payload '
			($mbps * $payload / 1536) as $link |
			[.ports[] | select(.accepted_load > 0) |
				{ $name, value: ($got[.port] * $payload / 1500), unit: "Mbit/s",
					baseline: (.accepted_load * $link) } |
				.ratio = 1 - (.value - .baseline | fabs) / $link | .target = $target] |
			min_by(.ratio)'
}

export -f measure
compare 10 buffered 0.98 TCP 1:2
compare 32 buffered 0.98 TCP 1:2
for flow in buffered retry; do
	compare 10 $flow 0.95 TCP 0:3 8:2 1:9
	compare 10 $flow 0.95 TCP 4:0 5:0 6:0 7:0 12:2
	compare 10 $flow 0.95 TCP 0:8 4:9 8:10 2:11 15:1
	compare 10 $flow 0.95 UDP 0:8 4:9 8:10 2:11 15:1
done
