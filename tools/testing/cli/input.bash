# SPDX-License-Identifier: GPL-2.0 OR MIT
# Helpers for the tests of omegactl's readers. Each CONTENT has printf's escapes.

load common

# The requests that the arguments make, on 8 ports unless they say otherwise.
requests() {
	omegactl route --ports 8 --brief "$@" | grep '^[0-9]*:' | cut -d ' ' -f 1 | paste -sd ' '
}

# each_gives 'COMMAND' EXPECTED CONTENT...: the command prints that, with each content in "file"
each_gives() {
	local content

	for content in "${@:3}"; do
		printf '%b' "$content" >file
		is "$($1)" "$2" || { echo "from: $content" && return 1; }
	done
}

# file_gives EXPECTED CONTENT...
file_gives() {
	each_gives 'requests -f file' "$@"
}

# each_refused 'ARGUMENT...' MESSAGE CONTENT...: the same for omegactl's refusals
each_refused() {
	local content words

	read -ra words <<<"$1"
	for content in "${@:3}"; do
		printf '%b' "$content" >file
		refused "$2" "${words[@]}" || { echo "from: $content" && return 1; }
	done
}

# file_refused MESSAGE CONTENT...
file_refused() {
	each_refused 'route --ports 8 -f file' "$@"
}

# trace_refused MESSAGE CONTENT...
trace_refused() {
	each_refused 'sim --ports 8 --trace file' "$@"
}
