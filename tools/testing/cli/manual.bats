#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The man page and the completion keep in step with --help.

load common

MAN_PAGE=$BATS_TEST_DIRNAME/../../../docs/man/omegactl.1.scd

commands() {
	omegactl --help | awk '/^  [a-z]/ { print $1 }'
}

options() {
	omegactl "$1" --usage | grep -oE -- '\[--[a-z-]+' | tr -d '[' | sort -u
}

# completions WORD...: of the last word
completions() {
	# shellcheck source=tools/install/completion.bash
	. "$BATS_TEST_DIRNAME/../../install/completion.bash"
	COMP_WORDS=(omegactl "$@") COMP_CWORD=$#
	_omegactl omegactl
	printf '%s\n' "${COMPREPLY[@]}"
}

@test "the man page has every command and option, and no others" {
	is "$(sed -nE 's/^## ([a-z]+).*/\1/p' "$MAN_PAGE")" "$(commands)"
	diff <(grep -oE -- '\*--[a-z-]+\*' "$MAN_PAGE" | tr -d '*' | sort -u) \
		<(for command in $(commands); do options "$command"; done | sed 's/^--usage$/--version/' | sort -u)
	has "$(scdoc <"$MAN_PAGE")" '.SH SYNOPSIS'
}

@test "the man page's examples that need no module run" {
	mapfile -t examples < <(grep '^omegactl .*--ports' "$MAN_PAGE")
	((${#examples[@]} >= 3))
	for example in "${examples[@]}"; do
		bash -c "$example"
	done
}

@test "completion offers every command and option" {
	is "$(completions '')" "$(commands)"
	for command in $(commands); do
		is "$(completions "$command" -- | sort -u)" "$(options "$command")"
	done
	is "$(completions fault c)" clear
	is "$(completions sim --flow = d)" drop
	has "$(completions hold 1:2 -- omegact)" omegactl
	has "$(completions run --hosts all -- omegact)" omegactl
}

@test "every value that completion offers is accepted" {
	for option in --radix --machine --pattern --flow --queueing --credit-delay; do
		values=$(completions sim "$option" '')
		[[ $values ]]
		for value in $values; do
			omegactl sim --ports 256 --cycles 10 "$option" "$value" >/dev/null
		done
	done
	values=$(completions info --topology '')
	[[ $values ]]
	for value in $values; do
		omegactl info --topology "$value" >/dev/null
	done
}
