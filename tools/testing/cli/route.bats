#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# route and info on private fabrics, and what all commands have in common.

load common

# routed FILTER ARGUMENT...
routed() {
	omegactl route --ports 8 --json "${@:2}" | jq -rc "$1"
}

# Sets every switch by the routes' hops, with explicit shuffles, and walks each source through.
# shellcheck disable=SC2016
WALK='.network as $n | all(.routes[]; . as $r |
	reduce .hops[] as $h ({line: .src, left: (.dest_tag | length), stage: 0, good: true};
		([$n.radix, pow(2; .left)] | min) as $k |
		((.line * $k) % $n.ports + (.line * $k / $n.ports | floor)) as $in |
		.good = (.good and $h.in == $in % $k and
			 $h.switch == ([65 + .stage] | implode) + ($in / $k + 1 | floor | tostring)) |
		.line = $in - $h.in + $h.out | .left -= ($k | log2) | .stage += 1) |
	.good and .line == $r.dst)'

@test "1:2 is explained as in the textbook" {
	run -0 omegactl route --ports 8 1:2
	has "$output" 'private fabric' '1:2 granted' '1 (001)' '2 (010)' 'destination tag 010' \
		'XOR tag 011' 'A2 straight: upper input to upper output' \
		'B3 crossed:  upper input to lower output' 'C2 crossed:  lower input to upper output'
}

@test "JSON has the network, the tags and the hops" {
	is "$(routed '[.engine, .fabric, .network]' --engine embedded 1:2)" \
		'["embedded","private",{"ports":8,"radix":2,"stages":3,"extra_stages":0}]'
	is "$(routed '.routes[] | [.src, .dst, .status, .path, .dest_tag, .xor_tag]' 1:2)" \
		'[1,2,"granted",0,"010","011"]'
	is "$(routed '.routes[0].hops[1]' 1:2)" '{"switch":"B3","in":0,"out":1,"state":"crossed"}'
}

@test "hops follow the wiring on any geometry" {
	for network in '2 2 0' '64 2 3' '32 4 0' '32 4 1' '128 8 1' '512 16 2'; do
		read -r ports radix extra <<<"$network"
		is "$(routed "$WALK" --ports "$ports" --radix "$radix" --extra-stages "$extra" \
			--pattern uniform)" true
	done
}

@test "an XOR tag that route prints leads the same way" {
	local network=(--ports 32 --radix 4 --extra-stages 1) tag

	tag=$(routed '.routes[0].xor_tag' "${network[@]}" 7:21@2)
	is "$(routed '.routes[0] | [.dst, .path]' "${network[@]}" "7^$tag")" '[21,2]'
}

@test "a refusal names the link and its holder, and gives status 1" {
	run -1 omegactl route --ports 8 0:3 4:2
	has "$output" '4:2 blocked at A1.0 by 0:3' 'link A1.0 is held by circuit 0:3' \
		'2 requests: 1 granted, 1 blocked'
	is "$(routed '.routes[1] | [.blocked_at, .blocked_by]' 0:3 4:2)" '["A1.0",{"src":0,"dst":3}]'
	is "$(routed '.routes[1].blocked_at' 5:3 5:4)" in5
	is "$(routed '[.routes[].status]' 0:0 2:1 6:2)" '["granted","blocked","granted"]'
}

@test "--all-or-none withdraws the rest" {
	run -0 omegactl route --ports 8 --all-or-none '(0,7,6,4,2)(1,3)(5)'
	run -1 omegactl route --ports 8 --all-or-none '(0,6,4,7,3)(1,5)(2)'
	is "$(routed '[.routes[].status]' --all-or-none 0:3 4:2 7:7)" '["withdrawn","blocked","withdrawn"]'
}

@test "a multicast sets broadcast states, and leaves none behind" {
	is "$(routed '[.routes[] | [.request, .dst, .hops[].state]]' 0:0+4 5:2+3 0:0)" \
		"$(jq -c . <<<'[[0,0,"upper_broadcast","straight","straight"],
			[0,4,"upper_broadcast","straight","straight"],
			[1,2,"crossed","crossed","lower_broadcast"],
			[1,3,"crossed","crossed","lower_broadcast"],
			[2,0,"straight","straight","straight"]]')"
}

@test "only a 2x2 switch is called straight or crossed in text" {
	run -0 omegactl route --ports 64 --radix 8 9:10 0:56+57
	has "$output" 'A2: input 1 to output 1' 'B2: input 1 to output 2' 'B8 broadcast: input 0'
	[[ $output != *@(straight|crossed)* ]]
}

@test "a fault cuts a pair off, unless there is another path" {
	run -1 omegactl route --ports 8 --fault B1.1 0:2
	has "$output" '0:2 unreachable: link B1.1 is broken'
	run -1 omegactl route --ports 8 --fault B1 0:2
	has "$output" 'switch B1 is broken'
	is "$(routed '.routes[0] | [.status, .path]' --extra-stages 1 --fault A1.0 0:2)" '["granted",1]'
}

@test "info counts and lists the pairs cut off" {
	is "$(omegactl info --ports 8 --fault B1.1 --pairs --json | jq -c '[.cut_pairs, [.cut[][]]]')" \
		'[8,[0,2,3,2,2,3,4,2,3,6,2,3]]'
	is "$(omegactl info --ports 32 --radix 4 --json | jq -c '[.switches, .links, .faults]')" '[32,128,[]]'
}

@test "info gives the tool's version, and the module's if one is loaded" {
	is "$(omegactl info --ports 8 --json | jq -r '.version | "omegactl \(.omegactl) \(.module)"')" \
		"$(omegactl --version) $(cat /sys/module/omega/version 2>/dev/null || echo null)"
	has "$(omegactl info --ports 8)" 'omegactl version' 'Module version'
}

@test "an option overrides its machine, before or after it" {
	for options in '--ports 256 --machine butterfly' '--machine butterfly --ports 256'; do
		read -ra words <<<"$options"
		is "$(omegactl info "${words[@]}" --json | jq -c '.network | [.ports, .radix]')" '[256,4]'
	done
	is "$(omegactl info --extra-stages 0 --machine butterfly --json | jq .paths)" 1
}

@test "CSV has one header, and every row as wide" {
	run -1 omegactl route --ports 8 --fault C4 --csv 0:3 4:2 7:7
	is "${#lines[@]} $(awk -F , '{ print NF }' <<<"$output" | sort -u | wc -l)" '4 1'
	has "${lines[0]}" engine,fabric,network_ports src,dst,status blocked_at,blocked_by_src
	has "${lines[2]}" ,4,2,blocked,0,010,110,A1.0,0,3,
	refused 'not both' route --ports 8 --json --csv 1:2
}

@test "a user's text stays text in JSON and CSV" {
	echo 0 1 2 | tee '=a,"b"\é' $'\xff' >/dev/null
	is "$(omegactl sim --trace '=a,"b"\é' --json | jq -r .options.trace)" '=a,"b"\é'
	has "$(omegactl sim --trace '=a,"b"\é' --csv)" ",\"'=a,\"\"b\"\"\\é\","
	is "$(omegactl sim --trace $'\xff' --json | jq -r .options.trace)" '?'
}

@test "JSON for the largest network is whole" {
	is "$(routed '[(.routes | length), .routes[-1].dst]' --ports 65536 --radix 16 --pattern shift:1)" \
		'[65536,0]'
}

@test "commands of the shared fabric refuse network options" {
	refused 'shared fabric|--ports' hold --ports 16 1:2
	refused 'shared fabric|--radix' stats --radix 4
	refused 'shared fabric|--engine' fault list --engine embedded
}

@test "without the module, it says how to load it and how to do without" {
	[[ ! -e /dev/omega ]] || skip 'the module is loaded'
	refused 'not loaded|modprobe omega|--ports N' route 1:2
	refused 'not loaded|--ports N' info
	refused 'not loaded|modprobe omega' stats
	refused 'not loaded|--engine embedded' route --engine kernel 1:2
}

@test "mistakes in the command line give status 2" {
	refused 'Usage:'
	refused "no command 'rout'" rout
	refused 'command comes before' --ports 8 route
	refused 'unrecognized option' route --colour
	refused 'list, add, clear' fault break B1
	refused 'what to break' fault add
	refused 'command after --' hold 1:2 --
	refused 'requests before --' hold -- true
}

@test "a failed write is never status 0" {
	run -2 bash -c 'omegactl route --ports 8 1:2 >/dev/full'
	has "$output" 'cannot write' 'No space left'
	is "${#lines[@]}" 1
	run -2 bash -c 'omegactl route --help >/dev/full'
	run -2 bash -c 'omegactl info --ports 8 --json >&-'
	run -2 bash -c 'trap "" PIPE; set -o pipefail; omegactl route --ports 4096 --pattern identity | true'
	run ! bash -c 'set -o pipefail; omegactl route --ports 4096 --pattern identity | true'
}
