#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# run --hosts, exec, top and draw, with the programs that people would use in them.
# shellcheck disable=SC2016,SC2154

load ../guest/jobs

# inside OPTION... <SCRIPT: runs it on a fabric, and ends at the first command that fails
inside() {
	export -f is has eventually reads counter at_least
	omegactl run "$@" -- bash -ec "$(cat)" 3>&-
}

# counter JQ-EXPRESSION
counter() {
	omegactl stats --json | jq -c "$1"
}

at_least() {
	(($(counter "$1") >= $2))
}

@test "options that are bad or do not apply are refused" {
	refused '--hosts 9|only 8 ports' run --hosts 9 -- true
	refused '--hosts all|at most 1024' run --ports 2048 --hosts all -- true
	refused '--cell|add --hosts' run --cell 64 -- true
	refused '--flow|add --hosts' run --flow retry -- true
	refused '--cell|16' run --hosts 2 --cell 8 -- true
	refused '--buffer|applies only' run --hosts 2 --flow retry --buffer 2 -- true
	refused 'more memory' run --ports 65536 --hosts 2 --buffer 1024 -- true
	refused 'port 3 of fabric omega has no host' exec 3 -- true
	refused 'put -- before' exec 3 true
	refused 'use --json' top --csv
}

@test "a host has its name, addresses and interfaces, and no way out" {
	inside --ports 32 --hosts 18 --machine butterfly --mbps 20 <<-'EOF'
		is "$(hostname)" port0
		omegactl exec 17 -- bash -ec '
			is "$(hostname) $(ls /sys/class/net | xargs)" "port17 lo omega0"
			is "$(</sys/class/net/omega0/speed)" 20
			has "$(ip -d address show omega0)" POINTOPOINT,NOARP,UP " omega " \
				198.19.0.17/15 2001:2::11/112
			has "$(ip -d link show omega0)" "portname port17"
			is "$(ip route show default; ip -6 route show default)" ""'
		is "$(grep -c port17 /etc/hosts)" 2
		has "$(ping -nc 1 -W 60 port17)" "from 198.19.0.17"
		has "$(omegactl exec port3 -- ping -6nc 1 -W 60 port17)" "from 2001:2::11"
		is "$(counter '[.packets, .dropped_packets, (.hosts | length)]')" '[4,0,18]'
		has "$(omegactl exec 18 -- true 2>&1)" "port 18 of fabric"
		omegactl exec 1 -- sh -c 'exit 7' || is $? 7
	EOF
	run ! grep port0 /etc/hosts
	is "$(hostname)" omega
}

@test "an ordinary user can do it all, from inside the run or from outside" {
	admit_users
	start_program setpriv --reuid 1000 --regid 1000 --clear-groups \
		./omegactl run --name mine --hosts 4 -- sh -ec '
			./omegactl exec 2 -- tc qdisc add dev omega0 root netem delay 1ms
			./omegactl exec 1 -- ping -c 1 -W 60 port2 >/dev/null
			./omegactl exec 3 -- sh -c "echo \$(id -u) \$(ls /sys/class/net)"
			exec sleep 600'
	is "$line" '1000 lo omega0'
	has "$(as_user 1000 ./omegactl exec --fabric mine 3 -- ping -c 1 -W 60 port1)" '1 received'
	has "$(omegactl exec --fabric mine 2 -- tc qdisc show)" netem
	run -2 as_user 1001 ./omegactl exec --fabric mine 2 -- true
}

@test "tcpdump, ip -s link, netem and a larger MTU work" {
	inside --hosts 2 <<-'EOF'
		omegactl exec 1 -- tcpdump -lnc 2 -i omega0 icmp >seen 2>said &
		eventually grep -q listening said
		ping -c 1 -W 60 port1
		wait $!
		has "$(<seen)" "198.19.0.0 > 198.19.0.1: ICMP echo request" "echo reply"
		is "$(ip -j -s link show omega0 | jq -c '.[0].stats64 | [.rx, .tx | .packets, .bytes]')" \
			'[1,84,1,84]'

		ip link set omega0 mtu 9000
		omegactl exec 1 -- ip link set omega0 mtu 9000
		ping -c 1 -W 60 -M do -s 8972 port1
		is "$(counter '.hosts[0] | [.delivered, .delivered_cells]')" '[2,37]'

		tc qdisc add dev omega0 root netem delay 200ms
		time=$(ping -c 1 -W 60 port1 | sed -n 's/.*time=\([0-9]*\).*/\1/p')
		((time >= 200))

		ip route add broadcast 10.0.2.1 dev omega0 table local
		ping -bc 1 -W 0.1 10.0.2.1 || true
		eventually at_least .losses.unroutable 1
	EOF
}

@test "a held circuit stalls a transfer, which top shows, and nothing is lost" {
	inside --hosts all <<-'EOF'
		omegactl hold 0:3 -- bash -ec '
			omegactl exec 4 -- ping -c 5 -i 0.01 -w 100 -l 5 port2 >pinged &
			eventually at_least .inside_packets 5
			is "$(counter .packets)" 0
			omegactl top --count 1 --interval 10ms >text
			omegactl top --count 2 --interval 10ms --json >json'
		eventually grep -q received pinged
		is "$(counter .dropped_packets)" 0
		omegactl fault add B1.1 -- omegactl exec 4 -- ping -c 1 -W 0.1 port2 || true
		eventually at_least .losses.fault 1
	EOF
	has "$(<text)" 'Out Mbit/s' Circuits omegactl
	is "$(jq -c '[.circuits[].dst, .hosts[4].inside >= 5, .packet_mbps]' json | xargs)" \
		'[3,true,0] [3,true,0]'
}

@test "TCP is no faster than its link, and top and stats show where it queues" {
	inside --hosts all --mbps 2 <<-'EOF'
		for src in 4 5; do
			iperf3 -s -p 520$src >/dev/null &
			eventually grep -q ":$(printf %X 520$src) " /proc/net/tcp6
			omegactl exec $src -- iperf3 -c port0 -p 520$src -t 600 >/dev/null &
		done
		eventually at_least '[.hosts[4, 5].delivered] | min' 20
		eventually at_least '[.queues[] | select(.cells >= 3 and .slots == 4)] | length' 2
		omegactl top --count 1 --interval 1 --json >view
	EOF
	jq -e '.hosts | .[4].out_mbps > 0 and .[5].out_mbps > 0 and .[0].in_mbps > 0' view
	jq -e '.hosts[0].in_mbps < 2 * (1 + 0.2 / .seconds)' view
}

@test "top fits a terminal, and shows a fabric that has no hosts" {
	run -0 omegactl fault add B1.1 -- omegactl top --count 1 --interval 1ms
	has "$output" 'Faults: B1.1'
	inside --ports 16 --hosts all <<-'EOF'
		script -qc 'stty rows 10 cols 40; omegactl top --count 1 --interval 1ms' /dev/null >screen
	EOF
	has "$(<screen)" 'The busiest 4 of 16 hosts'
	is "$(grep -c $'\e\\[K' screen) $(sed 's/\x1b\[.//g; s/\r//' screen | wc -L)" '9 39'
}

@test "run says when the CPU cannot keep up, and what would hold" {
	run -0 inside --ports 2 --hosts all --mbps 1000000 --cell 16 <<-'EOF'
		omegactl exec 1 -- iperf3 -s >/dev/null &
		eventually grep -q :1451 /proc/$!/net/tcp6
		iperf3 -c port1 -t 600 >/dev/null 2>&1 &
		eventually at_least .max_lag_ns 50000000
	EOF
	has "$output" 'could not keep up' 'ms behind the clock' 'would hold'
}

# Four sources' lines, a link from each switch of stage A, two from B, and the one into the port.
tree_shows() {
	omegactl draw >drawing
	omegactl draw -o tree.svg >/dev/null
	[[ $(grep -v Mean drawing | grep -o '[▆▇█]' | wc -l) == 11 &&
		$(grep -cE 'stroke-width[:=]"?(3\.[3-9]|4\.)' tree.svg) == 11 ]]
}

@test "draw shades the tree behind a hot host, and no queue of an idle fabric" {
	export LC_ALL=C.UTF-8
	export -f tree_shows
	inside --hosts all --mbps 1 <<-'EOF'
		is "$(omegactl draw | grep '[▁▂▃▄▅▆▇█]')" "▁▄█ Mean cells in a link's queue: up to 4"
		for port in 4 5 6 7; do
			omegactl exec $port -- ping -qnf -l 20 -s 1400 -c 20000 -w 900 port0 >/dev/null &
		done
		eventually at_least '[.hosts[4, 5, 6, 7].inside] | min' 1
		eventually tree_shows || { cat drawing && false; }
		grep -q '^0 000 .*├[▆▇█]─ 000 0$' drawing
	EOF
}

@test "draw shades nothing where there are no queues" {
	run -0 omegactl run --hosts 2 --flow retry -- omegactl draw
	[[ $output == *C4* && $output != *Mean* ]]
}

@test "kill -9 of run under load leaves nothing, and the module unloads" {
	start run --name doomed --hosts 4 --mbps 2 -- sh -c '
		for port in 1 2 3; do
			omegactl exec $port -- setsid ping -qfl 50 -s 1400 -w 200 port0 >/dev/null &
			echo $! >>pids
		done
		echo started; wait'
	OMEGA_FABRIC=doomed eventually at_least '[.hosts[1, 2, 3].inside] | min' 1
	pgrep -x omega/doomed

	kill -KILL "$started"
	eventually test ! -e /sys/class/omega/doomed
	eventually sh -c '! pgrep -x omega/doomed'
	run ! ps -p "$(paste -sd , pids)"
	eventually rmmod omega
	insmod "$OMEGA_KO"
}
