# SPDX-License-Identifier: GPL-2.0 OR MIT
# For the tests of sim, sweep and machines.

load ../cli/common

# holds CONDITION: the JSON lines on standard input, as an array, meet a jq condition.
holds() {
	local rows

	rows=$(cat)
	if [[ $(jq -s "def near(\$to; \$by): (. - \$to | fabs) <= \$by;
		length > 0 and ($1)" <<<"$rows") != true ]]; then
		printf 'not true: %s\nof: %.3000s\n' "$1" "$rows"
		return 1
	fi
}

# simulates CONDITION ARGUMENT...: the result of omegactl sim meets it.
simulates() {
	omegactl sim --json "${@:2}" | holds ".[0] | $1"
}

# sweeps CONDITION ARGUMENT...: the array of omegactl sweep's rows meets it.
sweeps() {
	omegactl sweep --json "${@:2}" | holds "$1"
}

# repeatable ARGUMENT...: omegactl's JSON without what differs from run to run.
repeatable() {
	local rows

	rows=$(omegactl "$@" --json) && [[ $rows ]] &&
		sed -E 's/"(cpu_seconds|engine|point)":[^,]*,//g' <<<"$rows"
}

# script_of ARGUMENT...: leaves gnuplot's script in script.svg, and omegactl's output in rows.
script_of() {
	mkdir -p bin
	printf '#!/bin/sh\ncat\n' >bin/gnuplot
	chmod +x bin/gnuplot
	PATH=$PWD/bin:$PATH omegactl "$@" --plot script.svg >rows
}
