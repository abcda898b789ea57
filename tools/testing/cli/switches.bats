#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# --switches: from settings to requests, and back from a plan.

load input

export LC_ALL=C.UTF-8

# dests ARGUMENT...
dests() {
	omegactl route --ports 8 --json "$@" | jq -r '[.routes[].dst] | join(" ")'
}

@test "settings give a permutation, in cycles too" {
	run -0 omegactl route --ports 8 --brief --switches 1000,1110,0001
	has "$output" 'permutation (0 7 6 4 2)(1 3)(5).' '8 requests: 8 granted'
	is "$(dests --switches 0000,0000,0000)" '0 1 2 3 4 5 6 7'
	is "$(dests --switches 1111,0000,1111)" '5 4 7 6 1 0 3 2'
	is "$(dests --topology baseline --switches 0000,0000,0000)" '0 4 2 6 1 5 3 7'
	is "$(dests --topology delta --switches 0000,0000,0000)" '0 4 1 5 2 6 3 7'
	is "$(dests --topology flip --switches 1111,0000,0000)" '1 0 3 2 5 4 7 6'
	is "$(omegactl plan --json --switches 0000,0000,1001 | jq -r .cycles)" '(0 1)(2)(3)(4)(5)(6 7)'
}

@test "random settings come back from the plan of their cycles" {
	RANDOM=1
	for topology in omega cube flip baseline delta butterfly; do
		network=(--ports 32 --topology "$topology") settings=''
		for ((stage = 0; stage < 5; stage++)); do
			for ((row = 0; row < 16; row++)); do
				settings+=$((RANDOM / 7 % 2))
			done
			settings+=,
		done
		cycles=$(omegactl route "${network[@]}" --json --switches "$settings" | jq -r .cycles)
		is "$(omegactl plan "${network[@]}" --json "$cycles" | jq -r '.switches[]')," "$settings"
	done
}

@test "every pass of a plan survives the trip through --switches" {
	# shellcheck disable=SC2016
	local circuits='group_by(.request) | map(.[0].path as $path | .[] | [.src, .dst, $path])'

	for options in '8' '16 --extra-stages 2' '32 --radix 4 --extra-stages 1' '32 --radix 16' \
		'16 --topology flip' '32 --radix 4 --topology cube' '64 --radix 8 --topology baseline'; do
		read -ra network <<<"--ports $options"
		omegactl plan "${network[@]}" --json --pattern uniform 1:all 2:0+5+6 >first
		for ((pass = 0; pass < $(jq .passes first); pass++)); do
			settings=$(jq -r ".switches[$pass]" first)
			omegactl plan "${network[@]}" --json --switches "$settings" >again
			is "$(jq -r '.switches[]' again)" "$settings"
			is "$(jq -sc "(.[0].schedule[$pass] | $circuits) - (.[1].schedule[0] | $circuits)" \
				first again)" '[]'
		done
	done
}

@test "settings may be typed in several ways" {
	wanted=$(dests --switches 1000,1110,0001)
	printf '# from the top\r\n1 0 0 0\r\n1 1 1 0\r\n\r\n0 0 0 1\r\n' >lines
	echo 1000 1110 0001 >line
	for typed in '1000 1110 0001' '1 0 0 0; 1 1 1 0; 0 0 0 1' '[1000], [1110], [0001],' \
		10.01.01.01,1110,0001 @lines @line; do
		is "$(dests --switches "$typed")" "$wanted"
	done
	is "$(dests --switches 1000 1110 0001)" "$wanted"
}

@test "a file of settings gives the same however it was saved" {
	each_gives 'dests --switches @file' '7 3 0 1 2 5 4 6' \
		'1,0,0,0\r\n1,1,1,0\r\n0,0,0,1\r\n' '1;0;0;0\n1;1;1;0\n0;0;0;1' \
		'% A to C\n1000\n1110 // B\n0001 # C' '"1000","1110","0001"' '1000|1110|0001' \
		'[[1, 0, 0, 0], [1, 1, 1, 0], [0, 0, 0, 1]]' '1,0,0,0; 1,1,1,0; 0,0,0,1'
}

@test "x, which books write for crossed and for unused, is neither" {
	refused 'no setting for switch A1|- for idle' plan --switches x000,xxx0,000x
}

@test "idle switches carry nothing, and broadcasts make multicasts" {
	run -0 omegactl route --ports 8 --brief --switches U---,u0--,0-u-
	has "$output" '0:0+4+5 granted'
	[[ $output != *permutation* && $output != *requests* ]]
	is "$(dests --ports 4 --radix 4 --switches 3)" '3 2 1 0'
	is "$(dests --ports 4 --radix 4 --switches 3012)" '1 2 3 0'
}

@test "the largest network's settings go through a file" {
	omegactl plan --ports 65536 --topology flip --pattern shift:5 --pass 1 --settings >settings
	is "$(omegactl plan --ports 65536 --topology flip --switches @settings --pass 1 |
		awk -F : '$2 == ($1 + 5) % 65536' | wc -l)" 65536
	(($(omegactl plan --ports 65536 --settings {0..99}:0 | wc -c) < 100000))
}

@test "settings that do not fit the network are refused" {
	refused 'sets 2 stages|3 stages|--ports' plan --switches 1000,1110
	refused 'sets 4 stages' plan --switches 100,011,100,001
	refused 'sets 30 stages' plan --switches "$(printf '0,%.0s' {1..30})"
	refused 'stage B has 4 switches|sets 3' plan --switches 1000,111,0001
	refused 'switch C2|0 to 1' plan --switches 1000,1110,0201
	refused 'switch A1|0 to 3' plan --ports 4 --radix 4 --switches u
	refused 'source 0|extra stages' plan --ports 4 --extra-stages 1 --switches u0,00,00
	refused 'no requests' plan --switches ----,0000,0000
	refused nowhere plan --switches @nowhere
}

@test "a question shows the settings, and not the answer" {
	run -0 omegactl draw --ports 8 --question --switches 1000,111u,0-01
	is "$(grep -o '[╲╱]' <<<"$output" | wc -l) $(grep -o ┳ <<<"$output" | wc -l)" '20 1'
	run -0 omegactl draw --ports 8 --question --switches 1000,1110,0001
	[[ $output != *@(from|permutation|0:)* ]]
	omegactl draw --ports 8 -o idle.svg
	omegactl draw --ports 8 -o question.svg --question --switches 1000,----,000-
	is "$(diff idle.svg question.svg | grep '^>' | grep -o ' M \|"M ' | wc -l)" 14
	refused '--question|--switches' draw --ports 8 --question 1:2
	refused '--question|--switches' draw --ports 8 --question --switches 1000,1110,0001 1:2
	refused '--question|64 ports' draw --ports 256 --radix 16 --question \
		--switches 0000000000000000,0000000000000000
}
