#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# omegactl plan. The planner itself is tested in tools/testing/lib.

load common

ODD_CYCLE='7 4 3 5 14 10 6 13 2 15 8 0 11 9 1 12'

@test "the textbook permutations take one pass and two" {
	is "$(json '[.passes, .lower_bound, .optimal]' plan '(0,7,6,4,2)(1,3)(5)')" '[1,1,true]'
	run -0 omegactl plan '(0,6,4,7,3)(1,5)(2)'
	has "$output" 'private fabric' '8 requests in 2 passes: optimal' \
		'Lower bound 2: 2 requests need link A1.1' 'Pass 1: 0:6 ' 'Pass 2: '
}

@test "a bound above the busiest link says that it comes from a search" {
	run -0 omegactl plan --ports 16 --dests "$ODD_CYCLE"
	has "$output" '3 passes: optimal' 'Lower bound 3: exhaustive search' 'do not fit in 2'
}

@test "a plan that is longer than its bound is not called optimal" {
	# Whether 15 stages can pass this at once is more than the search can settle.
	is "$(json '.optimal == (.passes == .lower_bound), .lower_bound' plan --ports 256 \
		--extra-stages 7 --pattern randperm | xargs)" 'true 1'
}

@test "crosstalk-free plans share no switch" {
	run -0 omegactl plan --crosstalk-free --pattern identity
	has "$output" '2 crosstalk-free passes' '2 requests need switch A1'
	is "$(json '[.settings[][] | .inputs | map(values) | length] | unique' plan --crosstalk-free \
		--ports 32 --pattern randperm)" '[1]'
}

@test "each pass is granted as it is printed" {
	local requests=(--pattern bitrev '1:2+3+9' '4^3' '5:6@0') options network passes pass words

	for options in '--ports 16' '--ports 16 --extra-stages 2 --fault B2 --fault C1.0' \
		'--ports 32 --radix 4 --extra-stages 1'; do
		read -ra network <<<"$options"
		mapfile -t passes < <(omegactl plan "${network[@]}" "${requests[@]}" |
			sed -n 's/^Pass [0-9]*: //p')
		((${#passes[@]} > 1))
		for pass in "${!passes[@]}"; do
			read -ra words <<<"${passes[pass]}"
			omegactl route --all-or-none "${network[@]}" "${words[@]}"
			is "$(omegactl plan "${network[@]}" "${requests[@]}" --pass $((pass + 1)) | xargs)" \
				"${passes[pass]}"
		done
	done
	omegactl plan --pattern bitrev --pass 2 | omegactl route --ports 8 --all-or-none
}

@test "the settings are those that route shows" {
	local requests=(0:0+1+4 3:6 5:3 6:7)

	is "$(json '.settings[0] | map([.switch, .state])' plan "${requests[@]}" | jq -c .)" \
		"$(omegactl plan --pass 1 "${requests[@]}" | omegactl route --ports 8 --json |
			jq -c '[.routes[].hops[] | [.switch, .state]] | unique')"
	run -0 omegactl plan 0:0+4
	has "$output" 'A1 upper_broadcast'
}

@test "a large switch gives the input of each output" {
	is "$(json '.settings' plan --ports 4 --radix 4 1:3 2:0)" \
		'[[{"switch":"A1","inputs":[2,null,null,1]}]]'
	run -0 omegactl plan --ports 4 --radix 4 1:3 2:0
	has "$output" 'A1 2>0 1>3'
}

@test "settings above 64 ports come on request" {
	is "$(json .settings plan --ports 128 1:2)" null
	is "$(json '.settings[0] | length' plan --ports 128 --settings 1:2)" 7
}

@test "what faults cut off is listed, with status 1" {
	run -1 omegactl plan --fault B1.1 0:2 1:2 4:3+5
	has "$output" '1 request in 1 pass: optimal; 2 unreachable' 'Unreachable: 0:2 4:3+5'
	is "$(json '[.passes, (.unreachable | map([.request, .src, .dst]))]' plan --fault in0 0:2+3)" \
		'[0,[[0,0,2],[0,0,3]]]'
}

@test "with an extra stage, the plan goes round a fault" {
	is "$(json '.schedule' plan --extra-stages 1 --fault A1.0 0:2)" \
		'[[{"request":0,"src":0,"dst":2,"path":1}]]'
	run -1 omegactl plan --extra-stages 1 --fault A1.0 0:2@0
	has "$output" 'Unreachable: 0:2@0'
}

@test "CSV has a row for each destination" {
	run -1 omegactl plan --csv --fault in7 0:1 2:1+3 7:7
	is "$(cut -d, -f8- <<<"$output" | xargs)" \
		'passes,lower_bound,optimal,pass,request,src,dst,path 2,2,true,1,0,0,1,0 2,2,true,2,1,2,1,0 2,2,true,2,1,2,3,0 2,2,true,,2,7,7,'
}

@test "the largest network" {
	is "$(json '[.passes, .optimal, ([.schedule[][]] | length)]' plan --ports 65536 \
		--pattern bitrev)" '[256,true,65536]'
}

@test "--conflicts lists every contested link, whatever the order" {
	# shellcheck disable=SC2016
	local named='[.schedule[][]] as $all | [.conflicts[] | [.link,
		(.requests | map(. as $i | $all[] | select(.request == $i) | .src) | sort)]]'

	# route would blame only the first link of 4:2, and grant 6:2.
	is "$(json "$named" plan --conflicts 0:3 4:2 6:2)" \
		'[["A1.0",[0,4]],["B1.1",[0,4,6]],["C2.0",[4,6]]]'
	is "$(json "$named" plan --conflicts 6:2 4:2 0:3)" "$(json "$named" plan --conflicts 0:3 4:2 6:2)"
	run -0 omegactl plan --conflicts 1:2+3 1:7 5:3
	has "$output" 'several requests need: 4' $'  in1: 1:2+3 1:7\n' $'  C2.1: 1:2+3 5:3\n'
	is "$(json .conflicts plan --conflicts --pattern identity)" '[]'
	is "$(json .conflicts plan --conflicts --crosstalk-free 0:0 4:4)" \
		'[{"switch":"A1","requests":[0,1]}]'
	is "$(json 'has("conflicts")' plan 0:3 4:2)" false
}

@test "--conflicts does not spell out a broadcast at each of its links" {
	run -0 omegactl plan --ports 1024 --conflicts 0:all 1:all
	has "$output" 'several requests need: 1024' $'  J1.0: 0:0+1+2+3+' '+... 1:0+1+2+3+' '+1022+1023'
	((${#output} < 1024 * 200))
}

@test "options that cannot be met are refused" {
	refused 'only 1' plan --pass 2 1:2
	refused '--pass|--json' plan --pass 1 --json 1:2
	refused '--conflicts|--json' plan --csv --conflicts 1:2
	refused '--settings|--json' plan --csv --settings 1:2
}
