#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# --topology, and what info counts. Each wiring meets its explicit wires in tools/testing/lib.

load common

@test "a pair that passes the Omega network blocks without its first shuffle" {
	run -0 omegactl route --ports 8 101:011 100:001
	run -1 omegactl route --topology delta 101:011 100:001
	has "$output" 'delta wiring' 'none before the first' '4:1 blocked at A3.0 by 5:3' \
		'link A3.0 is held by circuit 5:3'
	[[ $output != *'(101 XOR 011)'* ]]
	is "$(json '[.topology, .passes, .conflicts]' plan --topology Delta --conflicts 5:3 4:1)" \
		'["delta",2,[{"link":"A3.0","requests":[0,1]}]]'
}

@test "switches and tags are those of the wiring" {
	local way='.routes[0] | [.dest_tag, .xor_tag, .hops[].switch] | join(" ")'

	is "$(json "$way" route --topology omega 1:4)" '100 101 A2 B4 C3'
	is "$(json "$way" route --topology cube 1:4)" '100 101 A2 B4 C3'
	is "$(json "$way" route --topology cube 1:2)" '010 011 A2 B2 C2'
	is "$(json "$way" route --topology flip 1:4)" '001 101 A1 B1 C1'
	is "$(json "$way" route --topology baseline 6:1)" '001 010 A4 B2 C1'
	is "$(json "$way" route --topology delta 6:1)" '001 010 A4 B3 C1'
	is "$(json "$way" route --topology butterfly 6:1)" '001 010 A4 B2 C1'
	is "$(json '.routes[0].dst' route --topology baseline 6^010)" 1
}

# shellcheck disable=SC2016
@test "faults are named in the wiring, and route, plan and info agree on them" {
	requests=$(echo {0..15}:{0..15})
	for topology in cube flip baseline delta butterfly; do
		network=(--ports 16 --topology "$topology" --fault 'B3,C2.1,in6,D1.1')
		cut=$(json '[.cut[] | [.src, range(.first_dst; .last_dst + 1)] | .[0] as $src |
			.[1:][] | [$src, .]]' info "${network[@]}" --pairs)
		is "$(json '[.unreachable[] | [.src, .dst]]' plan "${network[@]}" <<<"$requests")" "$cut"
		is "$(json '[.routes[] | select(.broken_at) | [.src, .dst]]' route "${network[@]}" \
			<<<"$requests")" "$cut"
		is "$(json '[.routes[].broken_at | values] | unique' route "${network[@]}" \
			<<<"$requests")" '["B3.0","B3.1","C2.1","D1.1","in6"]'
	done
	run -1 omegactl route --topology flip --fault B3 0:1
	has "$output" 'switch B3 is broken'
}

@test "each pass of a plan is granted in its own wiring" {
	for topology in cube flip baseline delta butterfly; do
		network=(--ports 32 --radix 4 --topology "$topology")
		for pass in 1 2; do
			omegactl plan "${network[@]}" --pattern uniform 3:1+9+30 --pass "$pass" |
				omegactl route "${network[@]}" --all-or-none --brief
		done
	done
}

@test "what does not apply to a wiring is refused" {
	refused 'only the omega wiring|--extra-stages 0' route --topology cube --extra-stages 1 1:2
	refused 'only the omega wiring' info --topology flip --machine butterfly
	refused 'benes|baseline' info --topology benes
	refused 'shared fabric|route, plan, draw and info' hold --topology delta 1:2
	refused 'topology' sim --topology delta
}

@test "info counts the parts and the permutations that pass" {
	local counts='.permutations | [.formula, .count, (.share * 1e6 | round)]'

	has "$(omegactl info --ports 16)" '32 of 2x2' '48 between stages' '2^32 of 16!, 0.0205%' \
		4294967296
	is "$(json "$counts" info --ports 8)" "[\"2^12\",4096,$((4096000000 / 40320))]"
	is "$(json "$counts" info --ports 4 --radix 4)" '["24^1",24,1000000]'
	is "$(json "[.crosspoints, ($counts)]" info --ports 8 --radix 4 --topology flip)" \
		"[48,[\"24^2 * 2^4\",9216,$((9216000000 / 40320))]]"
	# 2^5120 is 1.877e1541, and 1024! is 5.419e2639.
	has "$(omegactl info --ports 1024)" '2^5120 of 1024!, 3.46e-1097%'
	is "$(json '.permutations | [.count, .share, (.log10_share | floor)]' info --ports 1024)" \
		'[null,null,-1099]'
	is "$(json .permutations.count info --fault B1.0)" 0
	is "$(json '[.permutations[]] | unique' info --extra-stages 1)" '[null]'
}

@test "as many permutations pass as info says" {
	for topology in omega baseline; do
		passed=0
		for a in 0 1 2 3; do for b in 0 1 2 3; do for c in 0 1 2 3; do
			((a != b && a != c && b != c)) || continue
			omegactl route --ports 4 --topology "$topology" \
				--dests "$a,$b,$c,$((6 - a - b - c))" >/dev/null && passed=$((passed + 1))
		done; done; done
		is "$(json .permutations.count info --ports 4 --topology "$topology")" "$passed"
	done
}
