#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# draw, on a fabric whose hosts send.

load ../guest/jobs

export LC_ALL=C.UTF-8

# Four sources' lines, a link from each switch of stage A, two from B, and the one into the port.
tree_shows() {
	omegactl draw >drawing
	omegactl draw -o tree.svg >/dev/null
	[[ $(grep -o '[▆▇█]' drawing | wc -l) == 11 &&
		$(grep -cE 'stroke-width[:=]"?(3\.[3-9]|4\.)' tree.svg) == 11 ]]
}

@test "draw shades the tree behind a hot host, and no queue of an idle fabric" {
	export -f is has eventually tree_shows
	omegactl run --hosts all --mbps 1 -- bash -ec "$(cat)" 3>&- <<-'EOF'
		is "$(omegactl draw | grep '[▁▂▃▄▅▆▇█]')" "▁▄█ Mean cells in a link's queue: up to 4"
		for port in 4 5 6 7; do
			omegactl exec $port -- ping -qnf -l 20 -s 1400 -c 2000 -w 90 port0 >/dev/null &
		done
		eventually tree_shows || { cat drawing && false; }
		grep -q '^0 000 .*├[▆▇█]─ 000 0$' drawing
	EOF
}

@test "draw shades nothing where there are no queues" {
	run -0 omegactl run --hosts 2 --flow retry -- omegactl draw
	[[ $output == *C4* && $output != *Mean* ]]
}
