#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Traces, as people type and save them.

load input

# packets OPTION...: each packet of "file" as CYCLE/SRC:DST
packets() {
	json '[.deliveries[] | "\(.cycle)/\(.src):\(.dst)"] | join(" ")' \
		sim --ports 8 --engine embedded --trace file --per-packet "$@"
}

# trace_gives EXPECTED CONTENT...
trace_gives() {
	each_gives packets "$@"
}

@test "a trace gives the same result however it was saved" {
	trace_gives '0/1:2 0/1:5 1/5:2 5000/3:2' '0 1 2\n0 1 5\n1 5 2\n5000 3 2\n' \
		'5000 3 2\n0 1 2\n1 5 2\n0 1 5' '0 001 010\n0 1:5\n1, 5 -> 2 # late\n5e3 3 2\n' \
		'\xef\xbb\xbfMy trace\r\n"dst";"time";"src";\r\n2;0;1;\r\n5;0;1;\r\n\r\n2;1;5;\r\n2;5000;3;' \
		'4\n(0, 1, 2)\n(0, 1, 5)\n(1, 5, 2)\n(5000, 3, 2)' \
		'Trace of today\n0 1 2\n0 1 5\n1 5 2\n5000 3 2\n'
	trace_gives 0/1:2 '# generated from gem5\n0 1 2' '# sorted by time\n0 1 2' '# time in cycles\n0 1 2'
}

@test "a trace is read by its header" {
	for header in '# src dst start_time' src_tile_idx,dest_tile_idx,timestamp '% from to t' \
		'Source,Destination,Time (cycles)' 'src dst time\nport port cycles' 'src,dst,starttime' \
		'Source port Destination port Cycle'; do
		trace_gives '0/0:4 0/1:5 1/0:4' "$header\n0 4 0\n1 5 0\n0 4 1"
	done
	trace_gives '0/1:2 7/3:4' '# cycle src dst size\n0 1 2 64\n7 3 4 64' \
		'cycle src dst size\n0 1 2 64\n7 3 4 64' 'end_time,cycle,src,dst\n9,0,1,2\n9,7,3,4'
	trace_refused 'file:1:|--header cycle,src,dst' 'src,dst,when\n0,4,0' '# src dst when\n0 4 0' \
		'sent_time,end_time,src,dst\n0,1,2,3' '# dst src\n0 1 2' '# cpu mem time\n0 4 0' \
		'# from to when\n0 4 0' '# out in when\n0 4 0'
}

@test "a trace that could have its cycles last is refused" {
	trace_refused 'ambiguous|--header src,dst,cycle' '0 4 0\n1 5 0\n0 4 1'
	trace_refused 'file:2:|out of range|--header src,dst,cycle' '0 4 0\n1 5 90\n'
	each_gives 'packets --header src,dst,cycle' '0/0:4 0/1:5 1/0:4' '0 4 0\n1 5 0\n0 4 1'
	trace_gives '0/4:0 0/4:1 1/5:0' 'cycle src dst\n0 4 0\n1 5 0\n0 4 1' '0 4:0\n1 5:0\n0 4:1'
	trace_gives '0/0:0 0/1:1 0/2:2' '0 0 0\n0 1 1\n0 2 2'
}

@test "a cycle may have its thousands grouped inside one cell" {
	trace_gives 1200/6:1 '"1,200",6,1' '1 200;6;1' '1\xc2\xa0200;6;1' '1,200\t6\t1' '1,200 6 1' \
		"1'200;6;1" '1 200,6,1' 'dst,src,cycle\n1,6,"1,200"'
	trace_gives 1200000/6:1 '"1,200,000",6,1' '1.200.000;6;1' '1 200 000;6;1'
	trace_refused 'could be 1200 or a fraction' '1.200;6;1' '1,200;6;1' '1.200 6 1'
	trace_refused 'file:2:|port is missing' '0;1;2\n1 200;6;'
	trace_refused 'not a packet' '1,200,6,1'
}

@test "a cycle may be saved with decimals, in any country's way" {
	trace_gives 1200/6:1 '"1,200.00",6,1' '1 200,00;6;1' '1.200,0;6;1' '1200,0;6;1' '1,2E+03;6;1' \
		'1200.000 6 1' '"1200,0",6,1' '1,200.000\t6\t1'
	trace_gives 0/6:1 '0.000 6 1' '0,000;6;1'
	trace_refused 'fractional' '"1,200.50",6,1' '1 200,5;6;1' '1200,125;6;1'
	trace_refused 'not a cycle; give a whole number' '"1,20,000",6,1' '4. 6 1' '"1,200,00",6,1'
}

@test "a shuffled trace is sorted stably" {
	awk 'BEGIN { srand(7); for (i = 0; i < 4000; i++)
		print int(rand() * 3) * 5000000 + int(rand() * 150), int(rand() * 8), int(rand() * 8) }' >rows
	trace_gives "$(sort -sn -k 1,1 rows | awk '{ print $1 "/" $2 ":" $3 }' | xargs)" "$(<rows)"
}

@test "a bad trace is refused" {
	trace_refused 'file:2: "1 2"|CYCLE SRC DST' '0 1 2\n1 2\n'
	trace_refused 'file:2:|fractional|round' '0 1 2\n1.5 2 3' '0;1;2\n1,5;2;3' '0 1 2\n0.125 2 3' \
		'0 1 2\n2.5e-06 2 3'
	trace_refused "'-1' is not a cycle" '0 1 2\n-1 2 3'
	trace_refused 'not a packet' '0 1:all'
	trace_refused 'no packets' '# nothing\n' 'cycle,src,dst\n'
}

@test "a length column gives each packet's length, and no other column does" {
	local latency='json .latency.max sim --trace file'

	each_gives "$latency" 1002 \
		cycle,src,dst,{length,Len,packet_length,'Length (cycles)','length in flits'}'\n0,1,2,"1,000"\n'
	each_gives "$latency" 3 cycle,src,dst,{size,path_length,length_bytes,'Length (bytes)'}'\n0,1,2,1000\n'
	trace_refused 'file:2:|not a length|1 to 16777216' 'cycle src dst length\n0 1 2 '{0,1.5,16777217} \
		'cycle,src,dst,length\n0,1,2,'
	trace_refused 'file:2:|length is in cycles' 'cycle src dst length\n- - - bytes\n0 1 2 64'
	trace_refused '--header cycle,src,dst,length' '0 1 2 64'
}
