# SPDX-License-Identifier: GPL-2.0 OR MIT
# Bash completion for omegactl. Commands, options and machines come from the tool itself.

# _omegactl_values TOOL OPTION
_omegactl_values() {
	case $2 in
	--ports) echo 2 4 8 16 32 64 128 256 512 1024 2048 4096 8192 16384 32768 65536 ;;
	--radix) echo 2 4 8 16 ;;
	--engine) echo kernel embedded ;;
	--machine) "$1" machines --csv | sed '1d; s/,.*//' | uniq ;;
	--pattern) echo uniform identity bitcomp bitrev shuffle unshuffle butterfly exchange cube:0 \
		transpose randperm neighbor tornado shift:1 ;;
	--topology) echo omega cube flip baseline delta butterfly ;;
	--fabric) ls /sys/class/omega ;;
	--hosts) echo all ;;
	--flow) echo buffered wormhole drop retry ;;
	--queueing) echo input output damq ;;
	--combining) echo off on ;;
	--credit-delay) echo 0 1 ;;
	esac
}

# _omegactl_words TOOL COMMAND PREVIOUS CURRENT
_omegactl_words() {
	if [[ $4 == -* ]]; then
		"$1" ${2:+"$2"} --help | sed -nE 's/^ {2}(-., | {4})(--[a-z-]+).*/\2/p'
		[[ $2 ]] || echo --help --version
	elif [[ -z $2 || $2 == help ]]; then
		"$1" --help | sed -nE 's/^  ([a-z]+) .*/\1/p'
	elif [[ $3 == fault ]]; then
		echo add clear list
	elif [[ $2 == machines ]]; then
		_omegactl_values "$1" --machine
	else
		_omegactl_values "$1" "$3"
	fi
}

_omegactl() {
	local tool=${1/#\~\//$HOME/} current=${COMP_WORDS[COMP_CWORD]} command='' i
	local previous=${COMP_WORDS[COMP_CWORD - 1]}

	((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
	# Bash splits --option=value into three words.
	[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
	[[ $current == = ]] && current=''

	for ((i = 2; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == -- ]] && previous=-- && break
	done
	case $previous in
	--)
		((i + 1 == COMP_CWORD)) && mapfile -t COMPREPLY < <(compgen -c -- "$current") && return
		;&
	-f | --file | -o | --output | --trace | --flows | --plot | --merge)
		compopt -o default 2>/dev/null
		COMPREPLY=()
		;;
	*)
		mapfile -t COMPREPLY < <(compgen -W \
			"$(_omegactl_words "$tool" "$command" "$previous" "$current" 2>/dev/null)" -- "$current")
		;;
	esac
}

complete -F _omegactl omegactl
