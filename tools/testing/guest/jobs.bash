# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# Helpers for tests that keep omegactl running in the background.

load ../cli/common

teardown() {
	end_started
	chmod 600 /dev/omega
}

# start ARGUMENT...: runs omegactl in the background, as $started, until it has written $line
start() {
	start_program omegactl "$@"
}

# start_program COMMAND...: the same for any command that becomes omegactl
start_program() {
	local ready=$BATS_TEST_TMPDIR/ready

	rm -f "$ready" && mkfifo "$ready"
	"$@" >"$ready" 3>&- &
	started=$!
	all_started+=("$started")
	# shellcheck disable=SC2034
	read -r line <"$ready"
}

end_started() {
	local pid

	for pid in $(jobs -p); do
		[[ " ${all_started[*]} " != *" $pid "* ]] || { kill "$pid" && wait "$pid"; } || true
	done
}

# eventually COMMAND...: it succeeds within a minute
eventually() {
	local until=$((SECONDS + 60))

	until "$@"; do
		((SECONDS < until)) || { echo "never: $*" && return 1; }
		sleep 0.05
	done
}

# reads FILE VALUE
reads() {
	[[ $(<"$1") == "$2" ]]
}

# Lets any user run ./omegactl, wherever the build is, and open the device.
admit_users() {
	cp "$(command -v omegactl)" .
	chmod 777 .
	chmod 666 /dev/omega
}

# as_user UID COMMAND...
as_user() {
	setpriv --reuid "$1" --regid "$1" --clear-groups "${@:2}"
}
