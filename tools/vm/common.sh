# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034
# Messages, the tools, and the cache that all checkouts share.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
CACHE=${OMEGA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/omega}
BUILD=$(cd "$TOP" && realpath -m "${BUILD:-build}")
JOBS=${JOBS:-$(nproc)}
PATH=$PATH:/usr/sbin:/sbin

# A make that calls these scripts must not pass its settings on to a kernel's.
unset MAKEFLAGS MFLAGS MAKELEVEL

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 125
}

need() {
	"$TOP/tools/need-packages" "$@" || exit 125
}

# has_option KDIR NAME: whether that kernel has CONFIG_NAME
has_option() {
	grep -q "^CONFIG_$2=" "$1/.config"
}

# A short name for what is on standard input
digest() {
	sha256sum | cut -c1-12
}

# cached NAME MAKER [ARG...]
# Prints the path of the cache entry NAME. If there is none yet, MAKER fills it,
# from inside it, while other callers wait. Kernel trees record their own path,
# so an entry is made in place and marked once it is whole.
cached() {
	local dir=$CACHE/$1

	shift
	if [[ ! -e $dir/.complete ]]; then
		mkdir -p "$CACHE"
		(
			if ! flock -n 9; then
				say "waiting for another process to make $dir"
				flock 9
			fi
			[[ -e $dir/.complete ]] && exit
			rm -rf "$dir"
			mkdir "$dir"
			cd "$dir" || exit
			"$@" >&2
			touch .complete
		) 9>"$dir.lock"
	fi
	echo "$dir"
}

# quietly COMMAND...: shows the output only if the command fails
quietly() {
	local output

	output=$("$@" 2>&1) && return
	tail -n 60 <<<"$output" >&2
	die "failed: $*"
}

build_tools() {
	local make=(make -sC "$TOP" BUILD="$(realpath -m --relative-base="$TOP" "$BUILD")")

	"${make[@]}" -q tools &>/dev/null && return
	"${make[@]}" tool-packages >&2 || exit 125
	say "building the tools"
	mkdir -p "$BUILD"
	quietly flock "$BUILD/.lock" "${make[@]}" -j"$JOBS" tools
}
