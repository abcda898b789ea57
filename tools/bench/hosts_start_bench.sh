#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The time until "omegactl run --hosts" starts its command, and the memory that the hosts
# take by then. The baseline is the size before, scaled: a ratio of 1 is linear growth.
# Runs on: 6.12
# shellcheck disable=SC2016
set -euo pipefail

available() {
	awk '/^MemAvailable/ { print $2 }' /proc/meminfo
}

# row NAME VALUE UNIT BASELINE
row() {
	jq -nc --arg name "$1" --arg unit "$3" \
		"{ \$name, value: ($2), \$unit, baseline: ($4) } |
		.ratio = (if .baseline then .baseline / .value else null end) | .target = null"
}

# Namespaces are taken apart in the background, and making one waits for that.
settle() {
	omegactl run --hosts 1 -- true
	sleep 3
}

export -f available
last_hosts=''
for hosts in 16 256 1024; do
	settle
	before=$(available) start=$EPOCHREALTIME
	read -r ready after <<<"$(omegactl run --ports $hosts --hosts all -- \
		bash -c 'echo $EPOCHREALTIME $(available)')"
	seconds="($ready - $start)" mebibytes="($before - $after) / 1024"
	scale=${last_hosts:+ * $hosts / $last_hosts}
	row "hosts: start $hosts" "$seconds" s "${last_seconds-null}$scale"
	row "hosts: memory of $hosts" "$mebibytes" MiB "${last_mebibytes-null}$scale"
	last_hosts=$hosts last_seconds=$seconds last_mebibytes=$mebibytes
done
