#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# omegactl sweep, and its plots.

load simulate

# values OPTION LIST: what the option is at each point
values() {
	omegactl sweep --json --cycles 10 "--$1" "${@:2}" | jq -sc "map(.options.${1//-/_})"
}

# all_busy PID: both of its jobs have had 30 ms of CPU
all_busy() {
	(($(awk '$14 + $15 >= 3' /proc/"$1"/task/*/stat | wc -l) >= 2))
}

@test "lists and ranges give exactly the values that they name" {
	is "$(values load 0.1:1:0.1)" '[0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9,1]'
	is "$(values load '1%, 10%:45%:20%' --load 1)" '[0.01,0.1,0.3,1]'
	is "$(values load 0.001:1:x10)" '[0.001,0.01,0.1,1]'
	is "$(values buffer 1:3)" '[1,2,3]'
	is "$(values ports 8:64)" '[8,16,32,64]'
	is "$(values ports 4:128:x4)" '[4,16,64]'
	is "$(values pattern bitrev,shift:2)" '["bitrev","shift:2"]'
	is "$(values machine CEDAR,none)" '["cedar",null]'
	is "$(values memory off,on)" '[false,true]'
	is "$(values fault none,B1+C2)" '[null,"B1+C2"]'
	is "$(values fault B1,B2 --fault in3)" '["B1+in3","B2+in3"]'
	is "$(values dests 0,1 --dests 1,0 --ports 2)" '["0,1","1,0"]'
}

@test "each row is what sim gives, in the order typed, whatever the jobs" {
	expected=$(for cycles in 20000 50; do
		for ports in 32 4; do
			for flow in buffered drop; do
				repeatable sim --cycles $cycles --ports $ports --flow $flow
			done
		done
	done)
	for jobs in 1 2 7; do
		is "$(repeatable sweep --cycles 20000,50 --ports 32,4 --flow buffered,drop -j $jobs)" \
			"$expected"
	done
}

@test "more points than the jobs may run ahead all come out in order" {
	sweeps 'map(.seed) == [range(1; 2001)]' --seed 1:2000 --cycles 1 --jobs 2 --columns seed
}

@test "an option is swept only where it applies, and must apply somewhere" {
	sweeps 'map(.options | [.flow, .buffer, .backoff]) == [["drop", null, null],
		["retry", null, 0], ["retry", null, 4], ["buffered", 1, null], ["buffered", 2, null]]' \
		--flow drop,retry,buffered --buffer 1,2 --backoff 0,4 --cycles 10
	refused 'only to --flow buffered' sweep --flow drop,retry --buffer 1,2
}

@test "a bad last point stops the sweep before its first" {
	refused 'MiB' sweep --ports 8,65536 --buffer 1024
	refused 'power of 4' sweep --ports 16,32 --pattern transpose
	refused 'out of range' sweep --ports 16,4 --hot-fraction 0.1 --hot-port 9
	refused 'power of two' sweep --ports 8:24:8
}

@test "bad ranges are refused" {
	refused 'FROM:TO:STEP' sweep --load 0.1:0.5
	refused 'backwards' sweep --load 0.5:0.1:0.1
	refused 'never leaves' sweep --load 0.1:0.5:0
	refused 'never leaves' sweep --hot-fraction 0:0.5:x2
	refused 'empty item' sweep --load 0.1,,0.2
	refused 'at most 1000000 points' sweep --seed 1:1e15
	refused 'at most 1000000 points' sweep --seed 1:1000 --cycles 1:1001
	refused 'from 1 to 3' sweep --shard 4/3
	refused "called 'speed'" sweep --columns speed
}

@test "shards merge into the whole sweep, whatever the output and the locale" {
	local name=$'a,"b\n1,c' output shard
	local sweep=(omegactl sweep --flow 'drop,buffered' --buffer 1:4 --seed 1:3 --quota 5 -f "$name")

	echo 0 1 >"$name"
	# All but CPU times is the same from run to run.
	timeless() { sed -E 's/[0-9]\.[0-9]+(e-[0-9]+)?//g'; }
	for output in --csv --json --per-stage '--json --per-port' --columns=accepted \
		'--per-link --columns=use' '--csv --per-port --columns=word' \
		'--json --per-stage --columns=packets'; do
		read -ra output <<<"$output"
		for shard in 3 1 2; do
			"${sweep[@]}" "${output[@]}" --shard $shard/3 | tee shard$shard
		done >all
		"${sweep[@]}" "${output[@]}" | timeless >whole
		(($(wc -l <whole) >= 15))
		LC_ALL=de_DE.UTF-8 omegactl sweep --merge shard? | timeless | cmp - whole
		omegactl sweep --merge <all | timeless | cmp - whole
	done
	is "$("${sweep[@]}" --shard 16/16)" ''
}

@test "a merge notices a shard that is missing, repeated, cut short or from another sweep" {
	for format in --csv --json --columns=packets; do
		for shard in 1 2 3 4; do
			omegactl sweep --seed 1:6 --cycles 10 --per-stage $format --shard $shard/4 >$shard
		done
		refused '2 of 4 shards are missing|run again: 2,4' sweep --merge 1 3
		refused 'shard 3/4 is repeated' sweep --merge 1 2 3 4 3
		cat 1 2 3 3 4 | refused 'shard 3/4 is repeated' sweep --merge
		head -n -1 2 >short
		refused 'unfinished; run again: 2' sweep --merge 1 short 3 4
		head -c -3 2 >short
		refused 'short:|cut short' sweep --merge 1 short 3 4
		omegactl sweep --seed 1:6 --cycles 11 --per-stage $format --shard 4/4 >other
		refused 'another sweep' sweep --merge 1 2 3 other
	done
	omegactl sweep --seed 1:2 --cycles 10 >whole
	refused 'whole:1:|no row of' sweep --merge whole
	refused 'no rows' sweep --merge /dev/null
	refused 'No such file' sweep --merge 1 absent
	refused 'only files' sweep --json --merge 1
}

@test "a pipe gets CSV with every option in each row, and no progress" {
	run -0 --separate-stderr omegactl sweep --load 0.1,0.2
	is "${#lines[@]} ${stderr-}" '3 '
	for option in $(omegactl sim --json | jq -r '.options | keys[]'); do
		has "${lines[0]}" ",$option,"
	done
}

@test "a terminal gets a summary and a progress bar" {
	run -0 script -qec 'omegactl sweep --load 0.1,0.2' /dev/null
	has "$output" '/2 points' 'load  accepted  saturated   settled  latency_mean'
}

@test "a trace on standard input serves every point" {
	printf '0 0 1\n0 4 1\n' | sweeps 'map(.last_cycle) == [2, 4]' --trace - --flow retry,buffered
}

@test "a signal keeps the finished rows, even those behind an unfinished one" {
	for signal in INT TERM; do
		# Points 2 and 4 would take hours, and the others take microseconds.
		omegactl sweep --ports 64,128 --cycles 1,3e9 --load 1 --jobs 2 --json \
			>"rows.$signal" 2>errors 3>&- &
		pid=$!
		for _ in {1..300}; do
			[[ -s rows.$signal ]] && all_busy $pid && break
			sleep 0.1
		done
		kill -$signal $pid
		status=0
		wait $pid || status=$?
		is "$(kill -l $status)" $signal
		holds 'map(.point) == [1, 3]' <"rows.$signal"
		has "$(<errors)" 'stopped after 2 of 4 points'
	done
}

@test "a failed write is an error" {
	run -2 bash -c 'omegactl sweep --seed 1:50 >/dev/full'
	has "$output" 'cannot write'
}

@test "a plot has units and a legend, in each format" {
	for format in svg png pdf; do
		LC_ALL=C run -0 --separate-stderr omegactl sweep --flow retry,buffered --load 0.2:1:0.2 \
			--cycles 1000 --plot "curves.$format"
		is "${#lines[@]} ${stderr-}" '11 '
	done
	has "$(<curves.svg)" 'Latency (cycles)' 'Accepted load (share of a link)' \
		'Offered load (share of a link)' '>retry<' '>buffered<' '8 ports, 1000 cycles'
	# librsvg draws nothing at all of a picture that scales a marker to zero.
	run -1 grep -F 'scale(0.00)' curves.svg
	is "$(head -c 4 curves.png | tail -c 3)$(head -c 4 curves.pdf)" 'PNG%PDF'
	is "$(od -An -j16 -N8 -tu4 --endian=big curves.png | xargs)" '1920 1080'
}

@test "an axis of ports has a tick at each size, and theory is drawn after the measured curve" {
	script_of sweep --flow drop --load 1 --ports 8:1024 --cycles 100 --plot-y accepted,theory_patel
	is "$(grep '^set xtics (' script.svg | grep -oE '"[^"]+" [0-9]+' | cut -d' ' -f2 | xargs)" \
		'8 16 32 64 128 256 512 1024'
	has "$(<script.svg)" 'set logscale x' '16 0.4498'
	is "$(grep -c '^set ylabel' script.svg)" 1
	grep -q "data0_0 with linespoints.*data4_0 with lines lc 'black'" script.svg
}

@test "with no hot spot all packets are cold, and a legend lists only what is drawn" {
	local sweep=(sweep --hot-fraction '0,0.1' --load '0.1,0.2' --cycles 1000)

	script_of "${sweep[@]}" --plot-y cold_network_latency_mean
	is "$(sed -n '/^.data0_0 <</,/^$/p' script.svg | awk '$2 >= 3 && $2 < 4 { print $1 }' | xargs)" \
		'0.1 0.2'
	run -0 omegactl "${sweep[@]}" --plot-y hot_accepted --plot hot.svg
	has "$output" "nothing is drawn for '0% hot'"
	is "$(grep -oE '[0-9]+% hot' hot.svg)" '10% hot'
}

@test "gnuplot is given each point with its confidence interval" {
	script_of sweep --load 0.2,0.4 --json
	has "$(<script.svg)" yerrorbars
	jq -r '.options.load as $x | [$x, .accepted, .accepted_ci95], [$x, .latency.mean, .latency.ci95] |
		@tsv' rows | xargs printf '%.9g %.9g %.9g\n' >expected
	is "$(grep -cFxf expected script.svg)" 4
}

@test "a sweep that is saturated throughout plots the latency in the network" {
	omegactl sweep --load 1 --flow retry,buffered --buffer 1:4 --cycles 1000 --plot full.svg
	has "$(<full.svg)" 'Network latency (cycles)' 'Buffer (slots)'
}

@test "drop has no latency in a plot, unless that is asked for" {
	local options=(--load '0.2,0.4' --cycles 1000)

	script_of sweep --flow drop "${options[@]}"
	is "$(grep -c '^set ylabel' script.svg)" 1
	grep -q "^set ylabel .Accepted" script.svg
	grep -q "data0_0 with linespoints.*data4_0 with lines lc 'black'" script.svg
	script_of sweep --flow drop,retry "${options[@]}"
	is "$(grep -o '^.data[01]_.' script.svg | cut -c6- | xargs)" '0_1 1_0 1_1'
	script_of sweep --flow drop "${options[@]}" --plot-y latency_mean
	has "$(<script.svg)" 'set ylabel "Latency' '0.4 1 '
	script_of sim --flow drop --interval 1000
	is "$(grep -c '^set ylabel' script.svg)" 1
}

@test "a long course of time is drawn with fewer points, but with its extremes" {
	local run=(sim --ports 64 --cycles 20000 --interval 1 --json)

	script_of "${run[@]}" --plot-y accepted
	sed -n '/^.data0_0 <</,/^$/p' script.svg | awk '$1 + 0 { print $2 }' >drawn
	holds 'length > 1000 and length < 2500' <drawn
	is "$(jq -sc '[min, max]' drawn)" "$(jq -c '[.intervals[].accepted] | [min, max]' rows)"
}

@test "the names of files stay text in a plot" {
	# shellcheck disable=SC2016
	local name='"`touch ran`'\''@x_y^\1<&.txt'

	echo '0 0 1' | tee "$name" $'latin\xe9' >/dev/null
	omegactl sweep --trace "$name" --trace $'latin\xe9' --length 1,2 --plot "$name.svg"
	has "$(<"$name.svg")" "${name%%<*}&lt;&amp;.txt" 'latin?'
	[[ ! -e ran ]]
}

@test "a plot that cannot be made is refused before the sweep" {
	refused 'several values' sweep --plot a.svg
	refused '.svg' sweep --load 0.1,0.2 --plot a.gif
	refused 'No such file' sweep --load 0.1,0.2 --plot missing/a.svg
	refused 'not swept' sweep --load 0.1,0.2 --plot a.svg --plot-x buffer
	refused '50 curves' sweep --load 0.1,0.2 --seed 1:50 --plot a.svg
	refused 'only with --plot' sweep --load 0.1,0.2 --plot-y accepted
	run -2 env PATH=/nonexistent "$(command -v omegactl)" sweep --load 0.1,0.2 --plot a.svg
	is "$output" "omegactl: --plot needs gnuplot; install it, as with 'sudo apt install gnuplot-nox'"
}

@test "if gnuplot fails, the rows and the old plot are kept" {
	mkdir bin
	printf '#!/bin/sh\nexit 1\n' >bin/gnuplot
	chmod +x bin/gnuplot
	echo old >a.svg
	PATH=$PWD/bin:$PATH run -2 --separate-stderr omegactl sweep --load 0.1,0.2 --plot a.svg
	is "${#lines[@]} $(<a.svg)" '3 old'
}

@test "digits in groups, and binary ranges, are not taken for other numbers" {
	refused 'commas part the values' sweep --warmup 1,000
	refused 'with a point for decimals' sweep --hot-fraction 0,01
	for list in 2,500 1,500,2,500 '1,500, 2,500' 500:2,500:500; do
		refused 'ambiguous|a space after each' sweep --cycles "$list"
	done
	refused 'ambiguous|8192' sweep --ports 8,192
	refused ambiguous sweep --ports 4096 --sources 2,500
	is "$(values ports 64,256)" '[64,256]'
	is "$(values sources 64,256 --ports 256)" '[64,256]'
	is "$(values buffer 8,128)" '[8,128]'
	is "$(values seed '2, 500')" '[2,500]'
	is "$(values seed 100,200,1000)" '[100,200,1000]'
	refused 'in decimal' sweep --ports 16 --hot-fraction 0.1 --hot-port 0000:0011
	sweeps 'map(.options.hot_port) == [2, 3]' --ports 16 --hot-fraction 0.1 --hot-port 0010,0011
}

@test "a pipe serves every point of one network, and is refused for several" {
	echo '0 1 2' | sweeps 'map(.packets.delivered) == [1, 1]' --trace - --buffer 1,2
	echo '0 1 2' | refused 'only once|save it in a file' sweep --trace - --ports 8,16
	refused 'only once' sweep -f <(echo 1 2) --ports 8,16
	echo '0 1 2' >trace
	sweeps 'map(.packets.delivered) == [1, 1]' --trace trace --ports 8,16
}
