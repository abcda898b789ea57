#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Request files, as people type and save them.

load input

@test "a file's separators, line ends and quotes make no difference" {
	file_gives '1:2 3:4' '1 2\n3 4\n' '1,2\n3,4' '1;2\r\n3;4\r\n' '1\t2\r3\t4\r' '1|2\n3|4' \
		'\xef\xbb\xbf1,2\n3,4\n' '\n\n1 2\n \n,,\n3 4\n\n' '"1","2"\n"3","4"\n' \
		"'1';'2'\n'3';'4'" '1,2,\n3,4,,\n' ',1,2\n,3,4' '1,2\n3 4,' '1 2;\n3 4;' '1:2, 3->4' \
		'1 → 2\n"3:4"' '"1 2"\n"3,4"' '1\xc2\xa02\n3 4' '１：２\n３，４' \
		'1.00000000,2.0\n3.000e+00 4.000e+00\n' '| dst | src |\n|:---|---:|\n| 2 | 1 |\n| 4 | 3 |'
}

@test "comments start with #, % or //" {
	file_gives '1:2 3:4' '# c\n1 2 # one\n3 4#two\n' '% 5 6\n1 2 % one\n%\n3 4 %7 0' \
		'// 5 6\n1,2 // one\n  //\n3:4// two' '"# a, b",\n1,2\n3,4' '% dst src\n2 1\n4 3' \
		'// dst, src\n2 1\n4 3' 'Dest #,Source #\n2,1\n4,3' \
		'Use %;url;src;dst\n30 %;file://a;1;2\n5%;;3;4'
}

@test "a comment that is no header changes nothing" {
	file_gives 0:3 '# to and from\n0 3' '# from homework\n0 3' '# the destination of each source\n0 3' \
		'# Traffic to memory, from the CPUs\n0 3' '# Source: chapter 2, exercise 7\n0 3' \
		'# output in binary\n0 3' '# src=1 dst=2\n0 3' '# my input\n# by hand\n0 3' \
		'# src dst [weight]\n0 3' '# src -> dst\n0 -> 3' '# input and output\n0 -> 3'
}

# shellcheck disable=SC2016
@test "a title is passed over, and reported" {
	file_gives '1:2 3:4' 'Requests\n1 2\n3 4' 'Bit reversal on 8 ports\n\nsrc,dst\n1,2\n3,4' \
		'Traffic from A to B,,\n1,2\n3,4' 'Exported 2024-01-31 12:30\n1 2\n3 4' \
		'Source and destination\n1 2\n3 4' '```csv\n1 2\n3 4\n```' 'My requests\n1,2\n3,4' \
		'My requests\n1:2 3:4' 'sep=;\nsrc;dst\n1;2\n3;4' 'Run 1 of 3\nsrc dst\n1 2\n3 4' \
		'Date,2024-01-31\nPorts,8\n\nsrc,dst\n1,2\n3,4' '8 ports of radix 2\n1 2\n3 4' \
		'N = 8\n1 2\n3 4' 'Table 1, again\n1 2\n3 4'
	has "$(omegactl route --ports 8 -f file 2>&1 >/dev/null)" 'file:1: "Table 1, again"' title
}

@test "a header decides the order of the columns" {
	file_gives '1:2 3:4' 'src dst\n1 2\n3 4' 'dst src\n2 1\n4 3' '"To";"From"\r\n2;1\r\n4;3' \
		'dst src\n2,1\n4,3' 'dst,src\n2 1\n4 3' '# columns: dst, src\n2 1\n4 3' \
		'# Format: dst src\n# made by a script\n2 1\n4 3' 'dst,src\n\n# a remark\n2,1\n4,3' \
		'# dst src\n# maps each source to a destination\n2 1\n4 3' '# dst <- src\n2 1\n4 3' \
		'## dst src ##\n2 1\n4 3' \
		',src,dst\n0,1,2\n1,3,4' '#,dst,src\n1,2,1\n2,4,3' 'id dst src\n7 2 1\n8 4 3' \
		'Unnamed: 0,dst,src\n0,2,1\n1,4,3' 'note,dst,src\n"a, #1",2,1\n,4,3' \
		'note,dst,src\na\tb,2,1\nc;d,4,3' \
		'op dst src\nread 2 1\nwrite 4 3' '# op,dst,src\nread,2,1\nwrite,4,3' 'dst,src,\n2,1,\n4,3,'
}

@test "joined files keep their headers" {
	file_gives '1:2 3:4' 'src,dst\n1,2\ndst,src\n4,3' '# src dst\n1 2\n# dst src\n4 3' \
		'1 2\nid;dst;src\n;4;3'
}

@test "a column's name may be part of a longer one" {
	for names in dst_rank,src_rank 'Destination (memory),Source (CPU)' dstPort,srcPort \
		'Destination port,Source port' DestRank,SourceRank dest-tile-idx,src-tile-idx \
		pkt.dst,pkt.src DSTNODE,SRCNODE dstrank,srcrank CPUDest,CPUSource to_rank,from_rank \
		rankTo,rankFrom outport,inport 'Memory (destination),CPU (source)' \
		'Output (0-7),Input (0-7)' '<dst> <src>' '(dst, src)' 'Destination port Source port' \
		'dst rank src rank' 'Destination (the memory) Source (CPU)' \
		'Destination memory   Source CPU'; do
		file_gives 1:2 "$names\n2,1" "# $names\n2,1" "$names\n2 1"
	done
	file_gives 1:2 'blocked_by_src,dest_tag,dst,src\n7,7,2,1' 'resource,to,from\n7,2,1' \
		'dst,src,path_length\n2,1,3'
}

@test "a header that is not understood is refused, never skipped" {
	file_refused 'file:1:|--header src,dst' 'a,b\n1,2' 'memory cpu\n1 2' 'dst,whence\n1,2' \
		'# dst whence\n1 2' 'src,dst,dst\n1,2,3' 'src_x,src_y,dst_x,dst_y\n0,1,2,3' \
		'目的,源\n1,2' 'mem,cpu\n\n# a remark\n1,2' 'V1,V2\n1,2' 'col1,col2\n1,2' \
		'# Output of a script, input of the test\n1 2' '# dst_0,src_0\n1 2'
	file_refused 'file:2:|--header' '# source, destination\nmem,cpu\n1,2'
	file_refused 'file:1:|another order|--header' '# dst src weight\n1 2' '# each line is dst src\n1 2' \
		'Destination and source\n1 2' '# to/from\n1 2' 'dst:src\n1:2' \
		'# dst_rank src_rank bytes\n1 2'
	file_refused 'file:2:' 'dst,src\n1:2\n'
}

@test "--header supplies a header, in place of any in the file" {
	each_gives 'requests -f file --header dst,src' '1:2 3:4' '2 1\n4 3' 'a,b\n2,1\n4,3' \
		'# src dst\n2;1\n4;3' 'src,dst\n2,1\nsrc,dst\n4,3'
	is "$(printf 'read 2 1\nwrite 4 3' | requests --header -,dst,src)" '1:2 3:4'
	printf 'cpu1 mem2\n3 4' >file
	refused 'file:1:' route --ports 8 -f file --header src,dst
	refused '--header|src,dst once' route --ports 8 -f file --header src,src
	refused '--header|-f' route --ports 8 1:2 --header src,dst
}

@test "a slip in the first row is no title" {
	for row in 'l 2' '1 x' 'O:3' '1 two' 'route 1:2' '1;2x' '1.2' NaN,2 '#N/A,2' '1,#N/A' '#REF! 2' \
		'src=0 dst=3' 'cpu1 mem2' 'cpu1 -> mem2' 'from 0 to 3' 'src[0] dst[3]' 'src: 0, dst: 3' \
		'from,0,to,3' 's=0 d=3' '0 3 first one' 'array([[0, 5],' NaN,NaN; do
		file_refused "file:1: \"$row\"" "$row\n3 4\n" "$row\n"
		file_refused "file:2: \"$row\"" "src,dst\n$row\n3,4\n" "# src dst\n$row\n3 4\n"
	done
}

@test "a first line may count the rows, and must do so rightly" {
	file_gives '1:2 3:4' '2\n1 2\n3 4' '# c\n2 # rows\nsrc,dst\n1,2\n3,4' 'Requests\n2,\nsrc,dst\n1,2\n3,4'
	file_refused 'file:1:|lacks a port' '2,\n1,2\n3,4'
	file_refused 'file:1:' ',2\n1,2\n3,4'
	file_refused 'file:1: "3"|the 2 below' '3\n1 2\n3 4'
	file_refused 'file:2: "1"' 'src,dst\n1\n3,4'
}

@test "a row of units may stand under the header" {
	file_gives '1:2 3:4' 'dst,src\nport,port\n2,1\n4,3' 'dst src\n[-] [-]\n2 1\n4 3' \
		'To;From\n(memory);(CPU)\n2;1\n4;3' 'Request,\ndst,src\n-,-\n2,1\n4,3'
}

@test "a bad line is refused with its file, number and text" {
	file_refused "file:2: \"3 x\"|'x' is not a port" '1 2\n3 x\n5 6\n'
	file_refused 'file:3: "oops"' '1 2\r\n\r\noops\r\n5 6\r\n'
	file_refused 'file:2: "3"|SRC DST' '1 2\n3\n'
	file_refused 'file:1: "1 2 3"|--header' '1 2 3\n'
	file_refused 'file:2:|8 is out of range' '1 2\n3 8\n'
	file_refused "'-1' is not a port" '1 -1\n'
	file_refused "'1.5' is not a port" '1.5 2\n'
	file_refused "'1.000' is not a port" '1.000 2\n'
	file_refused 'file:3:|3 cells|has 2' 'dst,src\n2,1\n4,3,5\n'
	file_refused 'file:2:|2 cells|has 3' 'dst,src,note\n2,1\n'
	file_refused 'file:2:|port is missing' 'id,src,dst\n1,,2\n'
	file_refused 'file:4:|totals' 'name,src,dst\na,1,2\nb,3,4\nTotal,4,6\n'
	file_refused 'file:3:|line end' 'src,dst,note\n1,2,"two\nlines"\n'
	file_refused 'UTF-16' '\xff\xfe1\0 \0002\0'
	refused 'cannot open absent' route --ports 8 -f absent
	refused 'cannot read .' route --ports 8 -f .
}

@test "the CSV that version 1.0 wrote reads back" {
	local saved=$BATS_TEST_DIRNAME/saved

	is "$(requests -f "$saved/route.csv")" '1:2+3 4:5 0:2 7:7'
	is "$(requests --extra-stages 1 -f "$saved/route-paths.csv")" '1:2+3@1 4:5@1 6:0@1'
	is "$(requests -f "$saved/plan.csv")" '1:2+3 0:2 4:5'
	is "$(requests --ports 4 --extra-stages 1 -f "$saved/plan-paths.csv")" '0:3@0 2:2@1 3:0@0 1:1'
}

@test "random tables give their rows, however they are dressed" {
	for seed in {1..60}; do
		awk -v seed="$seed" -f "$BATS_TEST_DIRNAME/dress.awk" >file
		is "$(requests --ports 64 -f file)" "$(<want)" || { cat file && return 1; }
	done
}
