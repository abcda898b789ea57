# SPDX-License-Identifier: GPL-2.0 OR MIT
# Helpers for the shell tests. The other sets of helpers load these.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# is ACTUAL EXPECTED
is() {
	[[ $1 == "$2" ]] || { printf 'expected: %s\n  actual: %s\n' "$2" "$1" && false; }
}

# has TEXT PIECE...
has() {
	local piece

	for piece in "${@:2}"; do
		[[ $1 == *"$piece"* ]] || { printf 'no "%s" in: %s\n' "$piece" "$1" && return 1; }
	done
}

# refused 'PIECE|PIECE...' ARGUMENT...: omegactl gives status 2, that message and no result
refused() {
	local message pieces status=0

	IFS='|' read -ra pieces <<<"$1"
	message=$(omegactl "${@:2}" 2>&1 >"$BATS_TEST_TMPDIR/result") || status=$?
	is "$status $(<"$BATS_TEST_TMPDIR/result")" '2 ' && has "$message" "${pieces[@]}"
}

# json FILTER ARGUMENT...
json() {
	omegactl "${@:2}" --json | jq -rc "$1"
}
