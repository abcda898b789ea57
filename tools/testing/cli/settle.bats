#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016 # jq has variables too
# The length of a run, when omegactl chooses it; and runs that a fixed length gets wrong.

load simulate

# covers TRUE_LATENCY OPTION...: the interval holds it in at least 90% of 100 runs, all settled
covers() {
	sweeps 'all(.settled) and
		(map(select((.latency.mean - '"$1"' | fabs) <= .latency.ci95)) | length) >= 90' \
		"${@:2}" --seed 1:100
}

@test "deep queues are left to fill, and a run that is told not to says so" {
	local deep=(--ports 64 --buffer 1024 --load 0.6 --hot-fraction 0.02)

	simulates '.settled and .saturated and (.accepted | near(0.421; 0.005)) and
		.accepted < .theory.hot_spot_bound and .options.warmup > 20000' "${deep[@]}"
	simulates '.settled == false and .accepted > 0 and
		[.options.cycles, .options.warmup] == [10000, 2000]' "${deep[@]}" --cycles 10000
	run -0 omegactl sim "${deep[@]}" --cycles 10000
	has "$output" 'Settled            no' 'has not settled'
}

@test "long packets give no share above 1, and saturate" {
	local shares='[.offered, .accepted, .links[].use,
		(.ports[] | .offered_load, .accepted_load, .received_load)] | max <= 1'

	sweeps "length == 4 and all(.saturated and .latency == null and ($shares))" \
		--length '5000, 65536' --load 1 --cycles 10000,none --per-port --per-link
	sweeps 'map(.settled) == [false, true] and (.[1].offered | near(1; 0.03))' \
		--length 65536 --load 1 --cycles 10000,none
}

@test "a load just past the hot spot's bound has no latency, for any seed or length" {
	sweeps 'length == 40 and all(.saturated and .latency == null)' \
		--ports 64 --hot-fraction 0.05 --load 0.245 --seed 1:20 --cycles 10000,none
}

@test "the interval holds the latency at a light load" {
	# Two packets want one output with chance p^2 / 4, so each stage delays one in 4 / p.
	covers 4.002004 --ports 16 --load 0.002
}

@test "the interval holds the latency of a machine with a slow hot spot" {
	local machine=(--machine butterfly --hot-fraction 0.1)

	covers "$(omegactl sim "${machine[@]}" --cycles 3e7 --seed 0 --json | jq .latency.mean)" \
		"${machine[@]}"
}

@test "sources that are fewer than the ports meet last" {
	simulates '.settled and (.accepted | near(0.694; 0.005))' \
		--ports 1024 --sources 256 --radix 4 --flow retry --load 1
}

@test "the cycles and the warm-up that were chosen give the same result when typed" {
	local options=(--ports 64 --hot-fraction 0.05 --load 0.22) chosen

	chosen=$(repeatable sim "${options[@]}")
	holds '.[0] | .settled and .options.cycles > 10000' <<<"$chosen"
	is "$(repeatable sim "${options[@]}" --cycles "$(jq .options.cycles <<<"$chosen")" \
		--warmup "$(jq .options.warmup <<<"$chosen")")" "$chosen"
	simulates '.options | .warmup == 77 and .cycles > 10000' "${options[@]}" --warmup 77
}

@test "an everyday run measures 10,000 cycles, or twice that" {
	sweeps 'all(.settled and .options.cycles <= 20000)' \
		--ports 64 --flow drop,retry,buffered --load 0.1,0.2,0.7,1
}

@test "a run that cannot settle gives no steady figure" {
	# All the cycles that a run may have make a few dozen packets.
	local rare=(--ports 2 --length 65536 --load 0.0005 --memory --cycle-ns 1)

	simulates '.settled == false and .packets.delivered > 0 and has("accepted") and
		([.accepted, .accepted_ci95, .bandwidth, .latency, .network_latency, .latency_us,
			.memory.slowdown, .memory.use, .stages[].occupancy, .ports[].accepted_load] |
		all(. == null))' "${rare[@]}" --per-port
	run -0 omegactl sim "${rare[@]}"
	has "$output" 'Accepted load      -' 'did not settle' '--cycles'
}

@test "a network that delivers nothing has settled, and a quota has no such state" {
	simulates '.settled and .accepted == 0' --ports 2 --fault A1
	simulates 'has("settled") | not' --quota 5
}
