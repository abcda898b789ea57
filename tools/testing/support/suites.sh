# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# Runs suites, two at a time, and counts their results. A suite is a command
# that prints TAP; its output is kept under $BUILD/logs.

# shellcheck source=tools/vm/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../vm/common.sh"

SUITES_AT_ONCE=${SUITES_AT_ONCE:-2}
suite_patterns=('*')
suite_logs=()
cd "$TOP" || exit
export BUILD OMEGA_BUILD=$BUILD PATH=$BUILD:$PATH

count() {
	grep -acE "$@" || true
}

# run_suite NAME LOG COMMAND...
run_suite() {
	local name=$1 log=$2 start=$SECONDS status=0 verdict=pass details=''
	shift 2

	("$@") </dev/null >"$log" 2>&1 || status=$?
	if ! grep -qa '^not ok' "$log"; then
		((status)) && printf '\nnot ok - %s ended with status %d\n' "$name" $status
		((status)) || grep -qa '^ok' "$log" || printf '\nnot ok - %s ran nothing\n' "$name"
	fi >"$log.end"
	cat "$log.end" >>"$log"
	rm "$log.end"
	if grep -qa '^not ok' "$log"; then
		verdict=FAIL
		details=$(grep -avE '^(ok |1\.\.|# program |$)' "$log" | tail -n 80 | sed 's/^/      /')
		details+=$'\n'"      (all of it is in ${log#"$TOP/"})"$'\n'
	fi
	printf '%s  %-32s %4d tests %4d s\n%s' $verdict "$name" "$(count '^(not )?ok' "$log")" \
		$((SECONDS - start)) "$details"
}

wanted() {
	local pattern

	for pattern in "${suite_patterns[@]}"; do
		# shellcheck disable=SC2053
		[[ $1 == $pattern ]] && return
	done
	return 1
}

# suite NAME COMMAND...: starts it when there is room
suite() {
	local log=$BUILD/logs/$1.tap

	wanted "$1" || return 0
	mkdir -p "${log%/*}"
	suite_logs+=("$log")
	while (($(jobs -pr | wc -l) >= SUITES_AT_ONCE)); do
		wait -n || true
	done
	run_suite "$1" "$log" "${@:2}" &
}

# verdict NAME COMMAND...: one line of TAP, for a command that prints none
verdict() {
	if "${@:2}"; then
		echo "ok - $1"
	else
		echo "not ok - $1"
	fi
}

# Waits for the suites, and fails unless some test passed and none failed.
summarise() {
	local passed failed skipped

	wait
	((${#suite_logs[@]})) || die "no suite matches ${suite_patterns[*]}"
	skipped=$(cat "${suite_logs[@]}" | count -i '^ok.*# skip')
	passed=$(($(cat "${suite_logs[@]}" | count '^ok') - skipped))
	failed=$(cat "${suite_logs[@]}" | count '^not ok')
	((skipped)) && echo "$skipped skipped"
	echo "$passed passed, $failed failed"
	((passed && !failed))
}

# Background jobs ignore ^C, so pass it on to them and all that they started.
end_tree() {
	local child

	# shellcheck disable=SC2013
	for child in $(cat /proc/"$1"/task/*/children 2>/dev/null); do
		end_tree "$child"
	done
	(($1 == $$)) || kill "$1" 2>/dev/null || true
}
trap 'end_tree $$; exit 130' INT TERM
