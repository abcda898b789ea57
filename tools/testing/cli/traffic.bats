#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016 # jq has variables too
# Flows, bursts, planes, lanes and the course of time: options reach the engine, or are refused.

load simulate

@test "each flow gets its rate, times the scale" {
	printf '%s\n' '0 1 0.1' '0 2 0.3' '5 2 0.2' >flows
	sweeps 'length == 2 and all(.options.flows_scale as $scale | .options.load == null and
		([.ports[0, 5].offered_load, .ports[1, 2].received_load] | map(. / $scale)) as $got |
		all(range(4); . as $i | $got[$i] | near([0.4, 0.2, 0.1, 0.5][$i]; 0.01)))' \
		--flows flows --flows-scale 0.5,1.5 --cycles 1e5 --per-port
	echo 0.25 7 3 | simulates '.ports[7].received_load | near(0.25; 0.01)' \
		--flows - --header rate,dst,src --per-port
}

@test "rates may add up to a whole link, and for more the refusal gives the scale" {
	printf '0 %d 0.1666666667\n' 1 2 3 4 5 6 >flows
	simulates '.offered == 1 and .accepted == 1' --flows flows
	refused 'source 0 sends 1.5|--flows-scale 1 ' sweep --flows flows --flows-scale 1,1.5
	printf '%s\n' '0 1 100' '3 1 200' '3 2 100' >counts
	refused 'source 3 sends 300|--flows-scale 0.00333 ' sim --flows counts
	simulates '.offered | near(0.666; 0.01)' --flows counts --flows-scale 0.00333 --cycles 1e5
	refused 'nine decimal places' sim --flows counts --flows-scale 1.5e-9
}

@test "bursts keep the load, and lengthen the wait" {
	sweeps 'all(.offered | near(0.3; 0.01)) and .[0].latency.mean + 0.5 < .[1].latency.mean and
		.[1].latency.mean + 1 < .[2].latency.mean' --burst 1,2.5,8
	refused 'from 1 to 65536' sim --burst 0.5
}

@test "as many planes as sources make a crossbar" {
	simulates '.theory == null and (.accepted | near(1 - pow(15 / 16; 16); 0.004))' \
		--ports 16 --planes 16 --flow drop --load 1
	refused 'at most 4' sim --sources 4 --planes 8
}

@test "lanes, their storage and the credit delay reach the engine" {
	# Through lanes of one flit, a lone packet moves only every other cycle.
	sweeps 'map([.options.buffer, .idle_latency]) == [[4, 7], [4, 7], [1, 7], [1, 11]]' \
		--flow wormhole --length 5 --storage 4 --lanes 1,4 --credit-delay 0,1 --cycles 10
}

@test "a line of a trace is cut into packets, and the last decides its latency" {
	printf '%s\n' 'cycle src dst length' '0 1 2 7' >trace
	simulates '.packets.delivered == 4 and (.deliveries[0] | .duration == 7 and .latency == 10)' \
		--trace trace --length 2 --per-packet
}

@test "intervals show a hot spot come and go" {
	simulates '.options.cycles == 6000 and (.intervals | map(.cycle) == [range(0; 6000; 500)] and
		(map(.accepted) | add / 12) as $mean | ($mean | near(0.3; 0.005)) and
		all(.[:2][], .[-2:][]; .hot == {accepted: 0, network_latency: null} and
			.network_latency < 6 and (.cold.accepted | near(0.3; 0.02))) and
		(.[3] | (.accepted | near(1 / 4; 0.025)) and .cold.network_latency > 10 and
			(has("bystanders") | not))) and .settled == false and .theory == null' \
		--ports 16 --hot-fraction 0.2 --hot-from 1000 --hot-until 2000 --cycles 6000 \
		--interval 500
	simulates '[.options.cycles, .intervals[].cycle] == [10000, 0, 4000, 8000]' --interval 4000
	simulates '.options.cycles == 60000' --hot-fraction 0.1 --hot-until 30000
}

@test "CSV has a row for each interval, and no two columns of one name" {
	omegactl sweep --seed 1,2 --interval 2500 --bystanders 2 >rows
	is "$(wc -l <rows) $(head -n 1 rows | tr , '\n' | sort | uniq -d)" '9 '
	has "$(head -n 1 rows)" ,seed, ,cycle,accepted,network_latency, ,bystanders_accepted,
	is "$(omegactl sim --interval 5000 --load 1 --pattern identity --columns accepted --csv | xargs)" \
		'cycle,accepted 0,1 5000,1'
}

@test "a plot over time has a curve for each class, or for each point" {
	local spell=(--hot-fraction 0.3 --hot-from 100 --hot-until 300 --cycles 400 --interval 100)

	omegactl sim "${spell[@]}" --plot time.svg
	has "$(<time.svg)" 'all packets' 'hot packets' 'cold packets' '>hot spot<' 'Time after'
	script_of sweep "${spell[@]}" --buffer 1,8 --plot-y cold_accepted --json
	jq -r '.intervals[] | [.cycle + 50, .cold.accepted] | @tsv' rows |
		xargs printf '%.9g %.9g 0\n' >expected
	is "$(grep -cFxf expected script.svg)" 8
	refused 'x axis is time' sweep --interval 100 --load 0.1,0.2 --plot a.svg --plot-x load
	refused 'column of its table' sim --interval 100 --plot a.svg --plot-y bandwidth
	refused 'needs --interval' sim --plot a.svg
}

@test "a combination that makes no sense is refused with the reason" {
	echo 0 1 0.5 >flows
	echo 0 0 1 >trace
	for option in --load=0.1 --pattern=bitrev --sources=2 --bystanders=1 0:1; do
		refused 'does not apply with --flows' sim --flows flows "$option"
	done
	for option in --flows=flows --burst=2 --interval=5 --hot-from=1; do
		refused 'does not apply to --trace' sim --trace trace "$option"
	done
	for option in --flow=wormhole --queueing=damq; do
		refused 'no mirror network' sim --memory "$option"
	done
	refused 'only to --flow wormhole' sim --lanes 2
	refused 'only to --flow buffered' sim --flow wormhole --queueing damq
	refused 'does not apply with --storage' sim --flow wormhole --storage 8 --buffer 2
	refused '8 flits do not make 3 equal lanes' sim --flow wormhole --storage 8 --lanes 3
	refused 'only with --flows' sim --flows-scale 2
	refused 'only with --trace, --flows or --file' sim --header src,dst
	refused 'only with --hot-fraction' sim --hot-from 5
	refused 'must end after' sim --hot-fraction 0.1 --hot-from 5 --hot-until 5
	refused 'raise --cycles' sim --hot-fraction 0.1 --hot-from 100 --cycles 100
	refused 'with --quota' sim --quota 5 --interval 10
	refused 'at least 10' sim --cycles 1e6 --interval 1
	printf '%s\n' 'cycle src dst length' '0 1 2 70000' >trace
	refused 'at most 65536 flits' sim --trace trace --flow wormhole
}

@test "text says when brackets were read as cycles" {
	has "$(omegactl sim '(0,5)(2,1)')" 'read as cycles'
	[[ $(omegactl sim 0:5) != *'read as cycles'* ]]
}
