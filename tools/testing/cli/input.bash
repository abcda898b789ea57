# SPDX-License-Identifier: GPL-2.0 OR MIT
# Helpers for the tests of omegactl's readers. Each CONTENT has printf's escapes.

# The requests that the arguments make, on 8 ports unless they say otherwise.
requests() {
	omegactl route --ports 8 --brief "$@" | grep '^[0-9]*:' | cut -d ' ' -f 1 | paste -sd ' '
}

# file_gives EXPECTED CONTENT...
file_gives() {
	local content

	for content in "${@:2}"; do
		printf '%b' "$content" >file
		is "$(requests -f file)" "$1" || { echo "from: $content" && return 1; }
	done
}

# each_refused OPTION COMMAND MESSAGE CONTENT...
each_refused() {
	local content

	for content in "${@:4}"; do
		printf '%b' "$content" >file
		refused "$3" "$2" --ports 8 "$1" file || { echo "from: $content" && return 1; }
	done
}

# file_refused MESSAGE CONTENT...
file_refused() {
	each_refused -f route "$@"
}
