#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016 # jq has variables too
# omegactl sim. The engine's figures are tested in C; here, that options reach it and results come back.

load simulate

@test "the defaults are as documented, and every key is there" {
	simulates '.fabric == "private" and
		.network == {ports: 8, radix: 2, stages: 3, extra_stages: 0} and
		(.options | [.flow, .buffer, .queueing, .credit_delay, .length, .backoff, .load,
			.pattern, .sources, .memory, .cycles, .warmup, .seed]) ==
			["buffered", 4, "input", 1, 1, null, 0.3, "uniform", 8, false, 10000, 2000, 1] and
		(.offered | near(0.3; 0.007)) and (.accepted | near(0.3; 0.007)) and
		.saturated == false and .cpu_seconds > 0 and
		all(.latency, .network_latency; .p50 == 3 and .mean > 3 and .ci95 > 0 and
			.p99 > 3 and .max >= .p99) and
		(.packets | .generated == .delivered + .dropped + .unreachable + .queued + .in_flight) and
		.cost == {switches: 12, crosspoints: 48, buffer_slots: 96} and
		[.stages[].stage] == ["A", "B", "C"] and
		([has("hot", "cold", "bystanders", "memory", "theory", "mbps")] | any | not)'
}

@test "a seed gives the same result again, and another seed a different one" {
	is "$(repeatable sim --seed 7)" "$(repeatable sim --seed 7)"
	sweeps '.[0].packets != .[1].packets' --seed 7,8
}

@test "Patel's figure stands beside the measured one, where it holds" {
	simulates '(.theory.patel | near(0.4498; 0.0001)) and (.accepted | near(0.4498; 0.004))' \
		--ports 16 --flow drop --load 1
	# A stage of 4x4 switches, then one of 2x2.
	simulates '(1 - pow(1 - (1 - pow(0.875; 4)) / 2; 2)) as $p |
		(.theory.patel | near($p; 1e-9)) and (.accepted | near($p; 0.006))' \
		--radix 4 --flow drop --load 0.5
	run -0 omegactl sim --ports 16 --flow drop --load 100%
	has "$output" "By Patel's formula 0.4498"
	for other in --extra-stages=1 --length=2 --pattern=bitrev --fault=B1 --sources=4; do
		simulates '.theory == null' --flow drop "$other"
	done
}

@test "a hot spot saturates at its bound, and then latency is null" {
	simulates '(.theory.hot_spot_bound | near(1 / 4.15; 1e-9)) and
		(.accepted | near(1 / 4.15; 0.015)) and .saturated and
		has("latency") and .latency == null and .network_latency.mean > 6 and
		.hot.latency == null and .hot.network_latency.mean > .cold.network_latency.mean' \
		--ports 64 --hot-fraction 5%
	# Four processors, and a module that is three times slower than its link.
	simulates '(.theory.hot_spot_bound | near(1 / 3 / 4 / 0.5625; 1e-9)) and
		(.accepted | near(0.1481; 0.006))' --memory --memory-cycles 3 --sources 4 \
		--hot-fraction 0.5
	run -0 omegactl sim --ports 64 --hot-fraction 5%
	has "$output" 'Hot-spot bound     0.2410' 'Saturated          yes' 'no steady value'
}

@test "each flow control's options reach the engine" {
	sweeps 'map(.idle_latency) == [5, 5, 7]' --length 5 --flow drop,retry,buffered
	for pair in --buffer=1,8 --queueing=input,output; do
		sweeps '.[1].accepted > .[0].accepted + 0.02' --load 1 "$pair"
	done
	# A queue of one that is filled a cycle after it empties works half the time.
	sweeps 'map(.accepted) == [0.5, 1]' --load 1 --pattern identity --buffer 1 --credit-delay 1,0
	sweeps '.[1].accepted < .[0].accepted - 0.1' --flow retry --load 1 --backoff 0,8
}

@test "ports show who sent and who received" {
	simulates '[.ports[] | select(.offered_load > 0).port] == [0, 1] and
		[.ports[] | select(.received_load > 0).port] == [3, 4]' \
		--sources 2 --pattern SHIFT:3 --per-port
	simulates '(.ports | max_by(.received_load).port) == 5 and
		([.ports[] | select(.bystander)] | length) == 3 and
		(.bystanders.accepted | near(0.1; 0.007))' \
		--load 0.1 --hot-fraction 0.5 --hot-port 101 --bystanders 3 --per-port
}

@test "links show the path that packets took" {
	simulates '[.links[] | select(.packets > 0) | [.link, .use]] ==
		[["in1", 1], ["A2.0", 1], ["B3.1", 1], ["C2.0", 1]]' 1:2 --load 1 --per-link
}

@test "a permutation may be given in any notation" {
	expected=$(repeatable sim --pattern bitrev | jq -c 'del(.options)')
	printf '%s\n' 0:0 1:4 2:2 3:6 4:1 5:5 6:3 7:7 >requests
	is "$(repeatable sim --dests 0,4,2,6,1,5,3,7 | jq -c 'del(.options)')" "$expected"
	is "$(repeatable sim '(1,4)' '(3 6)' | jq -c 'del(.options)')" "$expected"
	is "$(repeatable sim -f requests | jq -c 'del(.options)')" "$expected"
	refused 'two destinations' sim 0:1 0:2
	refused 'names a path' sim --extra-stages 1 0:1@1
}

@test "faults add up, and cut off the pairs that they should" {
	# B1.1 cuts 8 pairs of 64, and in1 another 8.
	simulates '.packets | .unreachable / .generated | near(0.25; 0.01)' --fault b1.1 --fault in1
	simulates '.packets.unreachable == 0' --fault B1.1 --extra-stages 1
}

@test "a trace runs until all is delivered" {
	printf 'dst,src,cycle\r\n1,0,100\r\n1,4,100\r\n7,7,0' |
		simulates '.last_cycle == 104 and .packets.delivered == 3 and
			.options.load == null and [.deliveries[].src] == [7, 0, 4] and
			([.deliveries[].latency] | sort) == [3, 3, 4]' --trace - --per-packet
}

@test "memory adds up every fetch-and-add, and reports combinations by stage" {
	simulates '.memory.hot_word == 400 and .memory.combined > 0 and
		([.stages[].combined] | add) == .memory.combined and .idle_latency == 7' \
		--memory --quota 50 --hot-fraction 1 --load 1 --combining on --wait-buffer 1
	simulates '.memory.slowdown == 1 and .latency.max == 10' \
		--memory --memory-cycles 4 --outstanding 1 --pattern identity
	simulates '.memory.slowdown > 3 and (.memory.use_max | near(1; 0.001))' \
		--memory --memory-cycles 4 --outstanding 1 --hot-fraction 1 --load 1
}

@test "units follow from the clock and the width" {
	simulates '[.latency_us, .mbps, .total_mbps, .packets_per_ms] == [0.03, 800, 6400, 100000]' \
		--pattern identity --load 1 --cycle-ns 10 --link-bits 8
	simulates '.payload_mbps / .mbps | near(0.75; 1e-9)' \
		--cycle-ns 10 --link-bits 8 --length 4 --overhead 1
}

@test "CSV has the same columns for every kind of run, and a row for each line of a table" {
	is "$(omegactl sim --csv --flow drop | head -n 1)" \
		"$(omegactl sim --csv --machine rp3-combining --hot-fraction 0.1 | head -n 1)"
	is "$(omegactl sim --csv | awk -F, '{ print NF }' | uniq | wc -l)" 1
	is "$(omegactl sim --csv | head -n 1 | tr , '\n' | sort | uniq -d)" ''
	is "$(omegactl sim --csv --per-link | wc -l)" 33
	refused 'one table' sim --csv --per-port --per-stage
}

@test "--columns cuts down a result or any table, in each format" {
	is "$(omegactl sim --load 1 --pattern identity --columns load,accepted --csv)" $'load,accepted\n1,1'
	is "$(omegactl sim 1:2 --load 1 --ports 4 --per-port --columns received_load,seed --csv | xargs)" \
		'port,received_load,seed 0,0,1 1,0,1 2,1,1 3,0,1'
	is "$(omegactl sweep --ports 2,4 --flow drop --per-stage --columns occupancy | xargs)" \
		'ports stage occupancy 2 A - 4 A - 4 B -'
	for table in stage link; do
		is "$(omegactl sim --per-$table --columns packets --json | jq -c ".${table}s")" \
			"$(omegactl sim --per-$table --json | jq -c ".${table}s | map({$table, packets})")"
	done
	is "$(echo 5 0 1 | omegactl sim --trace - --per-packet --columns latency --json)" \
		'{"deliveries":[{"cycle":5,"latency":3}]}'
	refused 'one table' sim --per-port --per-link --columns packets
	refused "called 'use'" sim --per-port --columns use
}

@test "an option that does not apply is refused" {
	echo '0 0 1' >trace
	for option in --buffer=4 --queueing=output --credit-delay=0; do
		refused 'only to --flow buffered' sim --flow retry "$option"
	done
	for option in --load=0.1 --cycles=5 --warmup=5 --pattern=bitrev --memory --hot-fraction=0.1; do
		refused 'does not apply to --trace' sim --trace trace "$option"
	done
	for option in --outstanding=1 --memory-cycles=2 --combining=on; do
		refused 'only with --memory' sim "$option"
	done
	refused 'only to --flow retry' sim --backoff 2
	refused 'only to --flow buffered' sim --flow retry --memory --combining on
	refused '--flow drop' sim --flow drop --memory
	refused 'only with --combining on' sim --memory --wait-buffer 2
	refused 'only with --hot-fraction' sim --hot-port 3
	refused 'only to --pattern uniform' sim --pattern bitrev --bystanders 2
	refused 'give the destinations' sim --pattern bitrev 0:1
	refused 'with --quota' sim --quota 5 --cycles 5
	refused 'only with --cycle-ns' sim --link-bits 8
	refused 'only to --trace' sim --per-packet
}

@test "bad values are refused with the remedy" {
	refused '30%' sim --load 30
	refused 'above 0' sim --load 0
	refused 'at most 8' sim --sources 9
	refused 'at most 2' sim --sources 2 --bystanders 3
	refused 'at most 256' sim --ports 65536 --quota 257
	refused 'within 4000000000' sim --cycles 4e9
	refused 'buffered, drop, retry, wormhole' sim --flow deflect
	refused 'no pattern|--hot-fraction 5%' sim --pattern hotspot
	# 4e9 cycles at load 0.3 make 18,310 packets of that length.
	refused '--quota|--length|at most 18310' sim --quota 100000 --length 65536
	refused 'power of 4' sim --pattern transpose
	refused 'not a number' sim --cycle-ns nan
}

@test "a run that is too big is refused with the size it needed" {
	run -2 omegactl sim --ports 65536 --buffer 1024
	[[ $output =~ needs\ ([0-9]+)\ MiB.*limit\ is\ 256\ MiB ]]
	# 16 stages of 65,536 queues of 1,024 slots, at no less than 4 bytes a slot.
	((BASH_REMATCH[1] >= 4096))
}

@test "a picture changes no figure, and a bad run leaves the old picture alone" {
	is "$(repeatable sim --hot-fraction 0.5 -o tree.svg)" "$(repeatable sim --hot-fraction 0.5)"
	grep -q '<svg' tree.svg
	cp tree.svg before.svg
	refused MiB sim --ports 65536 --buffer 1024 -o tree.svg
	cmp tree.svg before.svg
}

@test "a list of destinations needs no quotes" {
	simulates '.options | .dests == "1 0 - 2" and .load == 0.5' --ports 4 --dests 1 0 - 2 --load 0.5
}
