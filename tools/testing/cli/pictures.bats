#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# omegactl draw, plan -o and sim -o.

load common

export LC_ALL=C.UTF-8 TERM=xterm
unset COLUMNS NO_COLOR

# on_terminal COMMAND
on_terminal() {
	script -qec "$1" /dev/null </dev/null
}

# strokes FILE.svg: the colours of its lines, each once
strokes() {
	grep -oE 'stroke[:=]"?rgb\([^)]*\)' "$1" | sort -u
}

pages() {
	pdfinfo "$1" | awk '/^Pages/ { print $2 }'
}

# follow SOURCE: goes along the heavy line in the drawing on standard input, to the port at its end
follow() {
	local rows x y dx=1 dy=0

	mapfile -t rows
	for y in "${!rows[@]}"; do
		[[ ${rows[y]} =~ ^(\ *$1\ [01]+\ ) ]] && break
	done
	for ((x = ${#BASH_REMATCH[1]}; ; x += dx, y += dy)); do
		case ${rows[y]:x:1} in
		[━┃╋┤├]) ;;
		┓) dx=0 dy=1 ;;
		┛) dx=0 dy=-1 ;;
		[┗┏]) dx=1 dy=0 ;;
		[╲╱])
			[[ ${rows[y]:x:1} == ╲ ]] && y=$((y + 1)) || y=$((y - 1))
			x=$((x + 1))
			;;
		*) break ;;
		esac
	done
	read -r _ x _ <<<"${rows[y]:x}"
	echo "$x"
}

@test "each line in the terminal leads to its destination" {
	for network in '4 omega' '8 omega' '16 omega' '8 cube' '8 flip' '16 flip'; do
		read -r ports topology <<<"$network"
		COLUMNS=200 omegactl draw --ports "$ports" --topology "$topology" --pattern shift:3 \
			>drawing
		for ((src = 0; src < ports; src++)); do
			is "$(follow "$src" <drawing)" $(((src + 3) % ports))
		done
	done
}

@test "the terminal shows settings, refusals and faults without colour" {
	run -1 omegactl draw --ports 8 --fault C4 --fault in5 0:3 4:2 5:5
	has "$output" 'private fabric' A1 C4 'from 0' '✗' '↯↯' '4:2 blocked at A1.0 by 0:3' \
		'5:5 unreachable' 'broken: in5, C4'
	[[ $output != *$'\e'* ]]
	run -0 omegactl draw --ports 2 0:0+1
	has "$output" '━┳━━' '┗━━'
	run -0 omegactl draw --ports 16 --radix 4 5:14
	has "$output" '1→3' '1→2'
}

@test "a terminal gets a colour for each circuit, unless NO_COLOR is set" {
	local command='omegactl draw --ports 8 --pattern identity'

	is "$(on_terminal "$command" | grep -o '38;5;[0-9]*' | sort -u | wc -l)" 8
	is "$(NO_COLOR='' on_terminal "$command" | grep -o '38;5;[0-9]*' | sort -u | wc -l)" 8
	is "$(NO_COLOR=1 on_terminal "$command" | tr -d '\r')" "$($command)"
}

@test "no line of a drawing is wider than the screen" {
	for options in '16' '32 --radix 4' '64' '64 --radix 8' '64 --extra-stages 5'; do
		read -ra network <<<"$options"
		COLUMNS=80 omegactl draw --ports "${network[@]}" --pattern neighbor | tail -n +2 >drawing
		(($(wc -L <drawing) <= 80))
		grep -q 'from 15' drawing
	done
	COLUMNS=80 omegactl draw --ports 65536 1:2 40000:7 | tail -n +2 >drawing
	(($(wc -L <drawing) <= 80))
	has "$(<drawing)" A2 P2 'from 40000'
}

@test "the file's name chooses its format" {
	omegactl draw --ports 8 -o a.svg 1:2
	omegactl draw --ports 8 -o a.PNG 1:2
	omegactl draw --ports 8 -o a.pdf 1:2
	has "$(head -n 2 a.svg)" '<svg'
	is "$(tail -n 1 a.svg)" '</svg>'
	is "$(head -c 4 a.PNG | tail -c 3)" PNG
	is "$(head -c 4 a.pdf)" '%PDF'
}

@test "a PNG has two pixels to the point, or those of a 4K screen" {
	local ports points pixels sizes=()

	for ports in 8 64; do
		omegactl draw --ports "$ports" -o a.png
		omegactl draw --ports "$ports" -o a.pdf
		points=$(pdfinfo a.pdf | awk '/^Page size/ { print $3 * $5 }')
		pixels=$(od -An -j16 -N8 -tu4 --endian=big a.png | awk '{ print $1 * $2 }')
		sizes+=($((pixels / points)) $((pixels / 100000)))
	done
	is "${sizes[0]} ${sizes[3]}" '4 82'
}

@test "each circuit in a file has its own colour" {
	omegactl draw --ports 64 -o idle.svg
	omegactl draw --ports 64 -o full.svg --pattern identity
	is "$(comm -13 <(strokes idle.svg) <(strokes full.svg) | wc -l)" 64
}

@test "a refusal is dashed" {
	omegactl draw --ports 8 -o granted.svg 0:3
	run -1 omegactl draw --ports 8 -o refused.svg 0:3 4:2
	run -1 grep -q dasharray granted.svg
	grep -q dasharray refused.svg
}

@test "a large network shows the paths asked for, or says why not" {
	run -0 omegactl draw --ports 128 1:2
	is "$(grep -oE '\b[A-G][0-9]+' <<<"$output" | xargs)" 'A2 B3 C5 D9 E17 F33 G2'
	refused 'above 64 ports|name some requests' draw --ports 128 -o a.svg
	refused 'too many paths|64' draw --ports 1024 --pattern identity -o a.svg
	refused 'too many|4096' draw --ports 65536 --pattern identity
	[[ ! -e a.svg ]]
}

@test "plan draws a panel for each pass" {
	omegactl draw --ports 8 -o idle.svg
	run -0 omegactl plan -o plan.svg 0:0 1:0 2:0
	has "$output" '3 passes'
	is "$(comm -13 <(strokes idle.svg) <(strokes plan.svg) | wc -l)" 3
	colour=$(strokes idle.svg | head -n 1)
	is "$(grep -cF "$colour" plan.svg)" $((3 * $(grep -cF "$colour" idle.svg)))
	omegactl plan -o pass.svg --pass 2 0:0 1:0 2:0
	is "$(comm -13 <(strokes idle.svg) <(strokes pass.svg) | wc -l)" 1
	is "$(grep -cF "$colour" pass.svg)" "$(grep -cF "$colour" idle.svg)"
	refused '128 passes|at most 64|.pdf|--pass' plan --ports 16384 --pattern bitrev -o plan.svg
}

@test "a large plan is a PDF of several pages, and a small one of one" {
	omegactl plan -o small.pdf --pattern bitrev
	is "$(pages small.pdf)" 1
	omegactl plan --ports 64 -o large.pdf {0..63}:0 {0..5}:0
	is "$(pdfinfo -l 99 large.pdf | awk '/^Page .* size/ && $4 < 14400 && $6 < 14400' | wc -l)" 70
	omegactl plan --ports 16 -o some.pdf {0..9}:0
	is "$(pages some.pdf)" 3
	is "$(pdftotext some.pdf - | grep -oE 'Pass [0-9]+' | sort -u | wc -l)" 10
}

@test "a picture has its own title, the user's or none" {
	omegactl draw --topology baseline -o a.pdf
	has "$(pdftotext a.pdf -)" 'Baseline network' '8 ports'
	[[ $(pdftotext a.pdf -) != *fabric* ]]
	omegactl draw --ports 8 -o a.pdf --title $'<b>Übung & "3"\n%s'
	has "$(pdftotext a.pdf -)" '<b>Übung & "3" %s' '8 ports'
	omegactl plan -o a.pdf --title none 1:2
	[[ $(pdftotext a.pdf -) != *@(ports|none|optimal)* ]]
	omegactl draw --ports 8 -o none.png --title none
	omegactl draw --ports 8 -o empty.png --title ''
	cmp none.png empty.png
	omegactl draw --ports 8 -o a.png --title $'caf\xe9'
	refused '--title|-o FILE' draw --ports 8 --title x
	refused '120 characters' draw --ports 8 -o a.svg --title "$(printf %121s x)"
}

@test "idle wires are dark enough to print" {
	# Grey at 58% has a contrast of 3 to 1 with white.
	omegactl draw --ports 8 -o idle.svg
	is "$(strokes idle.svg | tr -c '0-9.\n' ' ' |
		awk '{ print 0.21 * $1 + 0.72 * $2 + 0.07 * $3 < 58 }' | xargs)" '1 1'
}

@test "the picture of a run that has not settled says so" {
	omegactl sim --ports 64 --load 0.1 --warmup 0 --cycles 10 -o short.pdf
	has "$(pdftotext short.pdf -)" '6 stages: not settled'
	omegactl sim --ports 64 --load 0.1 -o long.pdf
	[[ $(pdftotext long.pdf -) != *settled* ]]
}

@test "sim shades the tree of a hot spot, and nothing in a quiet network" {
	# Links widen from 1.4 to 4.4 as their queues fill.
	local full='stroke-width[:=]"?(3\.[5-9]|4\.)'

	omegactl sim --ports 16 --load 0.05 -o quiet.svg
	omegactl sim --ports 16 --load 0.5 --hot-fraction 1 -o hot.svg
	run -1 grep -qE "$full" quiet.svg
	is "$(grep -cE "$full" hot.svg)" $((16 + 8 + 4 + 2 + 1))
	omegactl sim --ports 16 --load 0.5 --hot-fraction 1 --planes 2 -o planes.svg
	is "$(grep -cE "$full" planes.svg)" $((8 + 8 + 4 + 2 + 1))
	omegactl sim --ports 1024 --cycles 200 -o large.png
	omegactl sim --flow drop -o drop.pdf
	[[ -s large.png && -s drop.pdf ]]
}

@test "a picture that cannot be made leaves an old one alone" {
	echo old >a.svg
	refused 'a.jpg|.svg, .png or .pdf' draw --ports 8 -o a.jpg
	refused 'cannot write no/a.svg' draw --ports 8 -o no/a.svg
	refused '9' draw --ports 8 -o a.svg 1:9
	refused 'name some requests' draw --ports 128 -o a.svg
	is "$(<a.svg)" old
	ln -s /dev/full full.png
	refused 'cannot write full.png|No space' draw --ports 8 -o full.png
}

@test "an old picture outlives a bad option and a lack of room" {
	echo old >old.png
	refused 'has only 1' plan -o old.png --pass 3 1:2
	(
		trap '' XFSZ
		ulimit -f 8
		refused 'cannot write old.png' draw --ports 8 -o old.png
		run -2 omegactl sweep --load 0.1,0.2 --columns accepted --plot old.png
	)
	is "$(<old.png)" old
}

@test "a lack of room leaves no new file behind" {
	mkdir out
	ln -s out/target.png link.png
	(
		ulimit -f 8
		refused 'cannot write out/a.png' draw --ports 8 -o out/a.png
		refused 'cannot write link.png' draw --ports 8 -o link.png
		refused 'cannot write out/b.svg' plan -o out/b.svg 1:2
		run -2 omegactl sim --cycles 100 -o out/c.png
	)
	is "$(ls out)" ''
	[[ -L link.png ]]
}

@test "a full disk is left with no empty picture or plot" {
	mkdir disk
	unshare -rm mount -t tmpfs none disk || skip 'no user namespace to mount a small disk in'
	# shellcheck disable=SC2016
	run -0 unshare -rm sh -c 'mount -t tmpfs -o size=4k none disk && echo old >disk/old.svg
		omegactl draw --ports 8 -o disk/new.svg
		omegactl draw --ports 8 -o disk/old.svg
		omegactl sweep --load 0.1,0.2 --cycles 100 --plot disk/plot.png
		echo left: disk/* "$(cat disk/old.svg)"'
	is "$(grep -c 'No space left' <<<"$output") ${lines[-1]}" '3 left: disk/old.svg old'
}

@test "a picture replaces all of a longer file, through a link" {
	omegactl draw --ports 8 -o fresh.png
	head -c 1M /dev/zero >long.png
	ln -s long.png link.png
	omegactl draw --ports 8 -o link.png
	cmp fresh.png long.png
}

@test "a file name that is not UTF-8 can stand in a caption" {
	echo '0 1 2' >$'caf\xe9'
	omegactl sim --trace $'caf\xe9' -o trace.png
	[[ -s trace.png ]]
}
