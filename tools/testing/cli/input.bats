#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Requests and values, as people type them.

load input

# list_refused MESSAGE CONTENT...
list_refused() {
	each_refused 'route --ports 4 --dests @file' "$@"
}

@test "every spelling of 1:2 is 1:2" {
	for text in 1:2 001:010 0b1:0b10 0B001:2 '1->2' '1 → 2' '1→2' '1 => 2' '1-->2' '1 –> 2' '1⇒2' \
		' 1 : 2 ' '1^011' '1^3' 1:2@0 1:02; do
		is "$(requests "$text")" 1:2
	done
	is "$(requests 1 '->' 2)" 1:2
	is "$(requests 1 → 2)" 1:2
}

@test "numbers are decimal unless they have the width of a port" {
	is "$(requests --ports 16 0010:10 08:09 11:1011)" '2:10 8:9 11:11'
	is "$(requests --ports 1024 012:1000)" 12:1000
	is "$(requests --ports 4 10:11)" 2:3
	is "$(requests --ports 2 1:0)" 1:0
}

@test "cycles come with commas or spaces, in one argument or several" {
	local want='0:7 1:3 2:2 3:1 4:4 5:5 6:0 7:6'

	is "$(requests '(0,7,6)(1 3)')" "$want"
	is "$(requests '(0, 7, 6)' '(1 3)' '(5)')" "$want"
	is "$(requests '(0' 7 '6)(1' '3)')" "$want"
	is "$(requests 4:0 '(000 111 110)' 2:5 '(1 3)')" "4:0 $want 2:5"
	file_gives "$want" '(0 7 6)\n(1 3)\n'
	has "$(omegactl route --ports 8 '(0,7,6)(1 3)' || true)" '3 ports are in no cycle'
}

@test "--dests takes commas, spaces, brackets, gaps and a file" {
	for list in 3,2,1,0 '3 2 1 0' '[3, 2, 1, 0]' '(3 2 1 0)' '{11,10,01,00}'; do
		is "$(requests --ports 4 --dests "$list")" '0:3 1:2 2:1 3:0'
	done
	is "$(requests --ports 4 --dests 3 2 1 0 1:1)" '0:3 1:2 2:1 3:0 1:1'
	is "$(requests --ports 4 --dests 3,-,0+1,-)" '0:3 2:0+1'
	seq 3 -1 0 >list
	is "$(requests --ports 4 --dests @list)" '0:3 1:2 2:1 3:0'
	refused '3 destinations for 4 ports' route --ports 4 --dests 3,2,1
	refused 'more destinations than the 4 ports' route --ports 4 --dests 3,2,1,0,0
}

@test "names take any letter case" {
	is "$(requests --pattern BitRev)" '0:0 1:4 2:2 3:6 4:1 5:5 6:3 7:7'
	is "$(omegactl info --ports 8 --fault b1.1,IN5 --fault c2 --engine EMBEDDED --json | jq -c .faults)" \
		'["in5","B1.1","C2"]'
	is "$(omegactl info --machine CEDAR --json | jq .network.radix)" 8
}

@test "--seed picks a random pattern repeatably" {
	is "$(requests --ports 64 --pattern randperm --seed 5)" "$(requests --ports 64 --seed 5 --pattern randperm)"
	[[ $(requests --ports 64 --pattern randperm --seed 5) != "$(requests --ports 64 --pattern randperm)" ]]
}

@test "sources are read in their order, standard input too" {
	echo 3 3 >file
	is "$(echo 2 2 | requests 1:1 - -f file 4:4)" '1:1 2:2 3:3 4:4'
	is "$(echo 2 2 | requests -f -)" 2:2
	is "$(echo 2 2 | requests)" 2:2
	refused 'no requests' route --ports 8 </dev/null
}

@test "route's CSV can be given back" {
	omegactl route --ports 16 --extra-stages 1 --csv 1:2@1 3:9 >routes
	is "$(requests --ports 16 --extra-stages 1 -f routes)" '1:2@1 3:9@0'
}

@test "a pass can be given back with its label" {
	line=$(omegactl plan 0:3 4:2 | grep '^Pass 2')
	is "$(requests "$line") $(requests <<<"$line")" "${line#*: } ${line#*: }"
}

@test "wrong requests are refused with the remedy" {
	refused '001 looks binary|has 4|0b001' route --ports 16 001:010
	refused 'port 8 is out of range|0 to 7' route --ports 8 1:8
	refused 'out of range' route --ports 8 1:4294967298
	refused 'out of range' route --ports 8 1:18446744073709551618
	refused 'tag 8 is out of range' route --ports 8 '1^8'
	refused 'port 7 is in the cycles twice' route --ports 8 '(0 7)(7 1)'
	refused 'not closed' route --ports 8 '(0 7'
	refused 'port 2 is in this multicast twice' route --ports 8 1:3+2+2
	refused 'only path 0|--extra-stages' route --ports 8 1:2@1
	refused 'path 2 is out of range' route --ports 8 --extra-stages 1 1:2@2
	refused 'SRC:DST' route --ports 8 1 2
	refused 'redirection' route --ports 8 1-
	refused 'no such pattern|bitrev' route --ports 8 --pattern reverse
	refused 'power of 4' route --ports 8 --pattern transpose
}

@test "wrong values are refused with the remedy" {
	refused '--ports 1024' route --ports 900 1:2
	refused '2 to 65536' route --ports 131072 1:2
	refused '2, 4, 8, 16' route --radix 3 1:2
	refused 'radix 16|--ports 16' route --radix 16 1:2
	refused 'at most --extra-stages 2' route --extra-stages 3 1:2
	refused 'A to C' route --fault D1 1:2
	refused 'A1 to A4' route --fault A0 1:2
	refused '0 to 1' route --fault A1.2 1:2
	refused 'B3.1' route --fault 12 1:2
	refused 'kernel, embedded' route --engine user 1:2
	refused '30%|0.3' sim --load 30
	refused 'seconds' hold --wait soon 1:2
}

@test "30% is 0.3" {
	is "$(omegactl sim --load 30% --cycles 100 --json | jq .options.load)" 0.3
}

@test "input past a limit is refused" {
	yes 1 2 | head -n 1048577 >file
	refused 'file:1048577:|more than 1048576 requests' route --ports 8 -f file
	head -c 34000000 /dev/zero | tr '\0' ' ' >file
	refused 'file:1:|longer than 32 MiB' route --ports 8 -f file
}

@test "lines that straddle the reader's buffer are whole" {
	for pad in 65530 65531 65532 65533 65534 65535; do
		printf '%*s\r\n1 2\r\nbad 1\r\n' $pad '' >file
		refused 'file:3: "bad 1"' route --ports 8 -f file
	done
}

@test "a multicast survives the CSV of route and of plan" {
	omegactl route --ports 8 --csv 1:2+3+6 4:5 1:7 >routes || true
	is "$(requests -f routes)" '1:2+3+6 4:5 1:7'
	omegactl route --extra-stages 1 --csv 1:2+3@1 >routes
	is "$(requests --extra-stages 1 -f routes)" '1:2+3@1'
	is "$(cat routes routes | requests --extra-stages 1)" '1:2+3@1 1:2+3@1'
	omegactl plan --csv 1:2+3 4:5 >passes
	is "$(requests -f passes | xargs -n 1 | sort | xargs)" '1:2+3 4:5'
}

@test "a request column joins only what is plainly one multicast" {
	file_gives '1:2 1:3' 'request,src,dst\nread,1,2\nread,1,3\n' 'request,src,dst\n0,1,2\n1,1,3\n' \
		'The request table\n1 2\n1 3\n'
	file_gives '1:2 4:3' 'src,dst,request\n1,2,0\n4,3,0\n'
	file_refused 'file:4|are apart|sort' 'request,src,dst\n0,1,2\n1,4,3\n0,1,5\n'
	file_refused 'file:3|twice' 'request,src,dst\n0,1,2\n0,1,2\n'
	printf 'request,src,dst,path\n0,1,2,0\n0,1,3,1\n' >file
	refused 'file:3|one path' route --extra-stages 1 -f file
}

@test "the ports of a cycle, run together, are not taken for one port" {
	refused '(07)|spaces or commas' route --ports 8 '(07)'
	refused '(12)|spaces or commas' route --ports 8 '(12)(34)'
	refused '(012)|spaces or commas' route --ports 16 '(012)'
	is "$(requests --ports 4 '(01)(10 11)')" '0:0 1:1 2:3 3:2'
	has "$(requests --ports 16 '(12)(0 1)')" '0:1 1:0' '12:12'
}

@test "a shift is binary where a port would be" {
	for shift in 0010 0b10 2 18 -14; do
		has "$(requests --ports 16 --pattern "shift:$shift")" '0:2 1:3 '
	done
	refused 'looks binary' route --ports 16 --pattern shift:010
}

@test "none names no fault, for every command" {
	is "$(omegactl info --fault none --fault None,B1 --json | jq -c .faults)" '["B1"]'
	is "$(omegactl sim --fault none --fault none --json | jq .packets.unreachable)" 0
}

@test "text output says when it read brackets as cycles" {
	for command in route plan draw; do
		has "$(omegactl $command --ports 4 '(0,1)(2,3)')" 'Brackets were read as cycles'
		[[ $(omegactl $command --ports 4 '[(0,1),(2,3)]') != *cycles* ]]
	done
}

@test "plurals and jargon name columns too, and jargon gives way to other names" {
	file_gives 1:2 '# receivers senders\n2 1' '# dsts srcs\n2 1' '# rx tx\n2 1' '# dport sport\n2 1' \
		'rx_port,tx_port\n2,1' '# egress ingress\n2 1' 'from,to,rx_bytes,tx_bytes\n1,2,5,6' \
		'src_rank,dst_rank,tx,rx\n1,2,5,6' 'sport,dport,src,dst\n5,6,1,2'
}

@test "comments that number the columns in another order are not passed over" {
	file_refused 'another order|--header' '# column 1: destination\n# column 2: source\n2 1' \
		'% 0 dst\n% 1 src\n2 1'
	is "$(requests -f file --header dst,src)" 1:2
	trace_refused 'another order' '# 1) source\n# 2) target\n# 3) time\n1 2 3'
	file_gives 1:2 '# 1: source\n# 2: destination\n1 2' '# 1 destination\n# 7 sources\n1 2'
}

@test "a date above the rows is a title" {
	for text in 2027-01-02 02/01/2027 2.1.27 '2027-01-02 12:30' 2027-01-02T01:02:03Z '"1/2/2027 1:05 PM",,'; do
		file_gives 1:2 "$text\n1 2" "$text\ndst,src\n2,1" "$text\n1\n1:2"
		printf '%s\n2 1\n' "$text" >file
		is "$(requests --ports 64 -f file --header dst,src)" 1:2
		is "$(requests --ports 2 --dests @<(printf '%s\n1 0\n' "$text"))" '0:1 1:0'
	done
	file_refused 'file:2:' '1 2\n2027-01-02'
	trace_refused 'file:1:' '2027-01-02,1,2\n0,1,2' '2027-01-02 12:30 1 2\n0 1 2'
}

@test "the rows given to --dests may have labels" {
	each_gives 'requests --ports 4 --dests @file' '0:2 1:0 2:3 3:1' \
		'Input: 0 1 2 3\nOutput: 2 0 3 1' 'src,0,1,2,3\ndst,2,0,3,1' 'Destinations: 2 0 3 1' \
		'| Source | 0 | 1 | 2 | 3 |\n|---|---|---|---|---|\n| Target | 2 | 0 | 3 | 1 |'
	list_refused 'sources above' 'dst 2 0 3 1\nsrc 0 1 2 3\n'
	list_refused 'a row of sources' 'Sources: 2 0 3 1\n'
}

@test "brackets in a list are pairs" {
	for text in '[(0, 5), (2, 1)]' '{(0,5),(2,1)}' '[[0, 5], [2, 1]]' '{0: 5, 2: 1}' \
		'pairs = [(0, 5), (2, 1)]' '[["0","5"],["2","1"]]' '((0, 5), (2, 1))' \
		'{0=>5, 2=>1}' '[(0, 5) (2, 1)]'; do
		is "$(requests "$text")" '0:5 2:1'
		file_gives '0:5 2:1' "$text"
	done
	file_gives '0:5 2:1' '[(0, 5),\n (2, 1)]' 'requests = [\n  (0, 5),\n  (2, 1),\n]' \
		'[[0 5]\n [2 1]]' 'src,dst\n(0, 5)\n(2, 1)' 'dst,src\n(5, 0),\n(1, 2),' '[0, 5]\n[2, 1]'
	is "$(requests '[(0, 5)]')" 0:5
	refused 'is a pair|cycles without' route --ports 8 '[(0, 7, 6), (1, 3)]'
	for text in '[(0 5)(2 1)]' '[(0,5)(2,1)]' '((0,5)(2,1))' '((0 5) (2 1))'; do
		refused 'is a pair|cycles without' route --ports 8 "$text"
	done
}

@test "brackets that could be pairs or cycles are refused" {
	refused 'pairs or cycles|[(0, 5), (2, 1)]' route --ports 8 '(0, 5), (2, 1)'
	file_refused 'pairs or cycles' '(0, 5)\n(2, 1)\n'
	is "$(requests -f file --header src,dst)" '0:5 2:1'
	refused 'twice|pairs go in a list' route --ports 8 '(0, 5), (5, 1)'
	for text in '(0,1)(2,3)' '(0,1) (2,3)' '(0 1), (2 3)'; do
		is "$(requests --ports 4 "$text")" '0:1 1:0 2:3 3:2'
	done
}

@test "a permutation may have a name" {
	local want='0:0 1:2 2:3 3:1 4:5 5:4 6:6 7:7'

	is "$(requests 'P = (1,2,3)(4,5)')" "$want"
	is "$(requests P1 = '(1,2,3)(4,5)')" "$want"
	file_gives "$want" 'P = (1,2,3)(4,5)' 'Exercise 2\nπ=(1 2 3)\n(4 5)' 'Permutation P: (1 2 3)(4 5)'
	is "$(requests --ports 4 --dests 'P = [2, 0, 3, 1]')" '0:2 1:0 2:3 3:1'
	file_gives '1:2 3:4' 'R = 1:2 3:4'
	file_refused 'file:2:|second named' 'P = (0 1)\nQ = (2 3)\n'
}

@test "all is a broadcast" {
	is "$(requests --ports 4 2:all)" 2:0+1+2+3
	is "$(requests --ports 4 --extra-stages 1 '2 -> ALL@1')" 2:0+1+2+3@1
	is "$(requests --ports 4 --dests -,-,all,-)" 2:0+1+2+3
	file_gives '0:0+1+2+3+4+5+6+7' '0 all' 'dst,src\nall,0' 'Broadcast\n0:all'
	is "$(omegactl route --ports 65536 0:all --csv | grep -c ,granted,)" 65536
	refused 'twice' route --ports 4 0:all+2
	refused "'all' is not a port" route --ports 4 all:0
}

@test "--switches is one more source of requests" {
	is "$(requests --ports 4 3:3 --switches 00 00 1:2)" '3:3 0:0 1:1 2:2 3:3 1:2'
	refused 'give it once' route --ports 4 --switches 00,00 --switches 11,11
}

@test "two rows given to --dests are a permutation in two-row notation" {
	for rows in '0 1 2 3\n2 0 3 1\n' '0;1;2;3\r\n2;0;3;1' '(0 1 2 3)\n(2 0 3 1)' \
		'[0 1 2 3; 2 0 3 1]' '[[0,1,2,3],[2,0,3,1]]'; do
		printf '%b' "$rows" >list
		is "$(requests --ports 4 --dests @list)" '0:2 1:0 2:3 3:1'
		is "$(requests --ports 4 --dests "$(<list)")" '0:2 1:0 2:3 3:1'
		refused 'two-row notation for 4|--ports' route --ports 8 --dests @list
	done
	is "$(requests --ports 4 --dests '3 1 0 2; 1 - 2+0 3')" '3:1 0:2+0 2:3'
	refused 'two-row notation' route --ports 8 --dests '1 2 3 4; 3 1 4 2'
	refused 'two-row notation' route --ports 8 --dests '0 1 2 3; 7 6 5 4'
	refused 'more destinations' route --ports 4 --dests '0 1 1 3; 2 0 3 1'
}

@test "a list of destinations gives the same however it was saved" {
	each_gives 'requests --dests @file' '0:0 1:4 2:2 3:6 4:1 5:5 6:3 7:7' \
		'0 4 2 6\n1 5 3 7' '0 4 2\n6 1 5\n3 7\n' 'dst\n(id)\n0\n4\n2\n6\n1\n5\n3\n7' \
		'Bit reversal on 8 ports\n\n0,4,2,6,1,5,3,7,' '8\n0 4 2 6 1 5 3 7' \
		'% bitrev\n0;4;2;6; // half\n1;5;3;7' 'p = [\n0, 4, 2, 6, 1, 5, 3, 7\n]'
}

@test "what is no list of destinations is not taken for one" {
	list_refused 'rows of SRC DST|-f' '0 2\n1 0\n2 3\n3 1\n'
	refused 'rows of SRC DST|-f' route --ports 8 --dests @file
	list_refused 'file:1:|request file|-f' 'src,dst\n3,2\n1,0\n'
	list_refused 'file:1:|not sources' 'source\n2\n0\n3\n1\n'
	refused 'cycles|without --dests' route --ports 4 --dests '(0 2 1)(3)'
}

@test "a refusal gives the true cause" {
	refused 'numbered from 1|subtract 1' route --ports 8 1:8
	file_refused 'file:2:|numbered from 1' '1 2\n8 1\n'
	list_refused 'numbered from 1' '4\n3\n2\n1\n'
	refused 'list of destinations|--dests' route --ports 4 3 2 1 0
	refused 'list of destinations|--dests' route --ports 4 '[3, 2, 1, 0]'
	file_refused 'list of destinations|--dests @' '7 6 5 4 3 2 1 0\n'
	file_refused 'list of destinations|--dests @' 'Destinations\n7\n6\n5\n4\n3\n2\n1\n0\n'
	for text in 'P1- M6' P1-M6 '1- 6' 1-6; do
		refused 'is not a port; write SRC:DST in plain numbers' route --ports 8 "$text"
	done
	refused 'redirection' route --ports 8 1- 3- 5:6
	refused 'no pattern|--hot-fraction' route --ports 8 --pattern hotspot
	refused 'bits 0 to 2' route --ports 8 --pattern cube:3
}
