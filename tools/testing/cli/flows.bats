#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Files of flows, as people type and save them.

load input

# offered OPTION...: what each of 4 ports offered and received, for "file". The seed is fixed.
offered() {
	json '[.ports[] | .offered_load, .received_load]' sim --ports 4 --engine embedded \
		--flows file --cycles 20000 --per-port "$@"
}

# loads CONTENT OPTION...
loads() {
	printf '%b' "$1" >file
	offered "${@:2}"
}

# alike CLEAN CONTENT...
alike() {
	[[ $(loads "$1") == *[1-9]* ]]
	each_gives offered "$(offered)" "${@:2}"
}

# flows_refused MESSAGE CONTENT..., on 8 ports
flows_refused() {
	each_refused 'sim --ports 8 --flows file' "$@"
}

# matrix_refused MESSAGE CONTENT
matrix_refused() {
	each_refused 'sim --ports 4 --flows file' "$@"
}

CLEAN='0 1 0.5\n0 3 0.125\n2 3 0.25\n'

@test "each flow gets its rate" {
	loads "$CLEAN" | jq -e '[., [0.625, 0, 0, 0.5, 0.25, 0, 0, 0.375]] | transpose |
		all(.[0] - .[1] | fabs < 0.015)'
}

@test "rows of flows give the same result however they were saved" {
	alike "$CLEAN" '2 3 .25\n0 3 1.25e-1\n0 1 50%' '0;1;0,5\r\n0;3;0,125\r\n2;3;25 %\r\n' \
		'0 1 0,5\n0 3 0,125\n2 3 0,25' '0,1,"0,5"\n0,3,"0,125"\n2,3,"0,25"' \
		'0 1 0.25\n0 3 0.125\n1 1 0\n2 3 0.25\n0 1 0.25 % the same pair again' \
		'My flows\ninjection_rate,To,From,note\n0.5,1,0,a\n0.125,3,0,b\n0.25,3,2,c' \
		'src,dst,Load (%)\n0,1,50\n0,3,12.5\n2,3,25' 'src dst rate\n- - %\n0 1 50\n0 3 12.5\n2 3 25' \
		'3\n# dst src share\n01 00 0.5\n11 00 0.125\n11 10 0.25'
	is "$(loads '0.5 1 0\n0.125 3 0\n0.25 3 2' --header rate,dst,src)" "$(loads "$CLEAN")"
}

@test "a matrix has a row for each source, with or without labels" {
	alike "$CLEAN" '0 0.5 0 0.125\n0 0 0 0\n0 0 0 0.25\n0 0 0 0' \
		'Traffic of the day\n4\n0;0,5;0;0,125;\n0;0;0;0;\n0;0;0;0,25;\n0;0;0;0;' \
		'0,1,2,3\n0,50%,0,12.5%\n0,0,0,0\n0,0,0,25%\n0,0,0,0' \
		',0,1,2,3\n0,0,0.5,0,0.125\n1,0,0,0,0\n2,0,0,0,0.25\n3,0,0,0,0' \
		'src/dst,mem0,mem1,mem2,mem3\ncpu0,0,.5,0,.125\ncpu1,0,0,0,0\ncpu2,0,0,0,.25\ncpu3,0,0,0,0'
	each_gives 'offered --ports 2' "$(loads '0 1 1\n1 0 0.5' --ports 2)" '0 1\n0.5 0' \
		',0,1\n0,0,1\n1,0.5,0' '0;1\n0,5;0'
}

@test "flows that could be read in two ways are refused" {
	flows_refused 'ambiguous|3 by 3|--header src,dst,rate' '0 1 0\n0 0 1\n1 0 0'
	alike 'src dst rate\n0 1 0\n0 0 1\n1 0 0' '0 0 1'
	flows_refused 'file:1:|could be 1200 or a fraction' '0;1;1,200'
	flows_refused 'file:1:|--header src,dst,rate' 'src,dst,bytes\n0,1,0.5' 'a b c\n0 1 0.5'
	matrix_refused 'file:1:|--header' 'src dst a b\n0 1 0 0\n0 0 0 0\n1 0 0 0\n0 1 0 0'
	matrix_refused 'file:1:|transpose' 'dst,0,1,2,3\n0,0,1,0,0\n1,0,0,0,0\n2,0,0,0,0\n3,0,0,0,0'
	matrix_refused 'file:3:|wrong label' ',0,1,2,3\n0,0,1,0,0\n2,0,0,0,0\n1,0,0,0,0\n3,0,0,0,0'
	matrix_refused 'file:5:|more rows' '0,2,1,3\n0,1,0,0\n0,0,0,0\n0,0,0,0\n0,0,0,0'
	matrix_refused 'file:1:|not a rate' 'mem1,mem0,mem2,mem3\n0,1,0,0\n0,0,0,0\n0,0,0,0\n0,0,0,0'
}

@test "bad flows are refused with the cause" {
	flows_refused 'file:2:|is not a rate' '0 1 0.5\n1 2 '{-0.1,NaN,inf,1e999,high,0x1}
	flows_refused 'file:2:|rate is missing' 'src,dst,rate\n0,1,\n'
	flows_refused 'file:1:|numbered from 1' '1 8 0.5'
	flows_refused 'file:1:|4 cells|8 by 8|--ports' '0 1 0 0\n0 0 1 0\n0 0 0 1\n1 0 0 0'
	flows_refused 'no flow' '' 'src,dst,rate' '0 1 0'
	matrix_refused '2 rows of 4 rates' '0 1 0 0\n0 0 1 0'
	matrix_refused 'file:2:|3 cells' '0 1 0 0\n0 0 1\n0 0 0 1\n1 0 0 0'
}
