#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016 # jq has variables too
# The claims of docs/studies.md, checked on the output of the page's own commands.

load simulate

# study NAME: the rows, as JSON, of the command that draws study-NAME.png
study() {
	local words

	read -ra words < <(sed -e ':join' -e '/\\$/ { N; s/\\\n//; b join }' \
		"$BATS_TEST_DIRNAME/../../../docs/studies.md" |
		sed -n "s/^\\$ omegactl \\(.*\\)--plot study-$1.png.*/\\1/p")
	omegactl "${words[@]}" --plot "$BATS_TEST_TMPDIR/study.svg" --json
}

@test "a hot spot holds throughput to its bound, and combining lifts it" {
	study combining | holds 'map(select(.options.load == 0.4 and .options.hot_fraction >= 0.08)) |
		length == 4 and all((1 / (1 + 63 * .options.hot_fraction)) as $bound |
			if .options.combining == "on" then .accepted >= 0.38
			else .saturated and (.accepted / $bound | near(1; 0.04)) end)'
}

@test "tree saturation sets in at once, and outlasts its hot spot" {
	study onset | holds '.[0].intervals |
		def during($from; $to): map(select(.cycle >= $from and .cycle < $to));
		def mean(f): map(f) | add / length;
		(during(0; 1000) | mean(.network_latency)) as $normal |
		(during(0; 1000) | all(.accepted | near(0.4; 0.02))) and
		(during(1200; 2500) | all(.network_latency > 3 * $normal) and
			mean(.accepted) < 0.75 * 0.4 and mean(.bystanders.accepted) < 0.33) and
		(during(2800; 3300) | all(.accepted > 0.5)) and
		(during(1100; 4100) | all(.network_latency > 1.25 * $normal)) and
		(during(5500; 6000) | all(.network_latency < 1.1 * $normal))'
}

@test "lanes buy more than storage" {
	study lanes | holds 'map(.accepted) as $got | map(.cost.buffer_slots) as $slots |
		all(range(5); . as $i | $slots[$i] == 8 * 256 * 16 and
			($got[$i] | near([0.317, 0.478, 0.628, 0.744, 0.828][$i]; 0.01))) and
		$got[4] > 2.5 * $got[0] and $got[5] > $got[0] and $got[5] < $got[0] + 0.04'
}

@test "a DAMQ beats a FIFO four times its size, but not a hot spot" {
	study damq | holds 'all(.settled) and
		(.[:8] | map(.accepted) | (.[1] | near(0.51; 0.005)) and (.[5] | near(0.706; 0.005)) and
			.[5] > .[3]) and
		(.[8:] | length == 8 and all(.accepted | near(1 / 4.15; 0.005)) and
			(map(.network_latency.mean) | .[3] > 4 * .[0] and .[7] > 4 * .[4]))'
}

@test "for 256 cores, banks buy more than planes" {
	study planes | holds 'INDEX("\(.network.ports)x\(.options.planes)") |
		([.["256x1", "1024x1", "256x4", "1024x2", "1024x4"].accepted] as $got |
			all(range(5); . as $i |
				$got[$i] | near([0.332, 0.694, 0.535, 0.790, 0.845][$i]; 0.005))) and
		(map_values(.cost.crosspoints) | .["256x1"] == 4 * 64 * 16 and
			.["1024x1"] == 5 * .["256x1"] and .["256x4"] == 4 * .["256x1"] and
			.["1024x4"] < 256 * 1024 / 3)'
}

@test "bystanders keep their load on the Butterfly, and lose it behind queues" {
	study bystanders | holds 'group_by(.options.machine) | map(map(.bystanders.accepted)) |
		(.[0] | length == 9 and all(near(0.3; 0.01))) and
		(.[1] | (first | near(0.3; 0.01)) and last < 0.75 * 0.3)'
}

@test "twice the ports give almost twice the bandwidth" {
	study bandwidth | holds 'map(select(.network.ports >= 64)) | group_by(.options.flow) |
		length == 3 and all(length == 7 and
			(if .[0].options.flow == "buffered" then 1.9 else 1.8 end) as $least |
			[range(6) as $i | .[$i + 1].bandwidth / .[$i].bandwidth] |
			all(. > $least and . < 2))'
}

@test "the Butterfly loses 1% to 5% from about 50 to about 100 references a millisecond" {
	study slowdown | holds 'map(.memory.slowdown) as $all |
		($all | first < 1.01 and last > 1.05) and
		(map(select(.memory.slowdown | . >= 1.01 and . <= 1.05).packets_per_ms) |
			(min | near(50; 10)) and (max | near(100; 10)))'
}

@test "block transfers: the fitted 28 Mbit/s alone, and less in company" {
	study blocks | holds 'INDEX("\(.options.pattern) \(.options.sources)") |
		map_values(.payload_mbps) |
		(.["neighbor 1"] | near(28; 0.8)) and .["neighbor 64"] > 26 and
		(.["uniform 64"] | near(15; 1))'
}
