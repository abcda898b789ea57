#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# A fresh clone of the last commit builds, runs and installs with no other set-up.

bats_require_minimum_version 1.5.0

setup_file() {
	local top=$BATS_TEST_DIRNAME/../../..

	unset BUILD OMEGA_BUILD MAKEFLAGS MAKELEVEL
	export CLONE="$BATS_FILE_TMPDIR/a clone" PREFIX=$BATS_FILE_TMPDIR/prefix
	export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig LD_LIBRARY_PATH=$PREFIX/lib
	git clone -q "file://$(realpath "$top")" "$CLONE"
	make -C "$CLONE" -j"$(nproc)" tools
	make -C "$CLONE" install PREFIX="$PREFIX"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "make demo works, from a path with a space, and leaves the tree clean" {
	run -0 make -C "$CLONE" demo
	[[ $output == *'This is a guest'*A2*B3*C2*blocked*A1.0*granted*'2 received'*receiver* ]]
	[[ -z $(git -C "$CLONE" status --porcelain) ]]
}

@test "with no apt and no emulator, make demo says so and routes on the embedded engine" {
	mkdir bin
	ln -s /usr/bin/* bin
	rm bin/{apt-get,qemu-system-x86_64}
	PATH=$PWD/bin run -0 make -C "$CLONE" demo
	[[ $output == *'no apt'*qemu-system-x86*'No guest'*embedded*A2*B3*C2*'blocked at A1.0'* ]]
}

@test "the installed tool routes with no module" {
	run -0 "$PREFIX/bin/omegactl" route --ports 8 1:2
	[[ $output == *A2*B3*C2* ]]
}

@test "the man page, completion and udev rule are installed" {
	grep -q '^\.TH' "$PREFIX/share/man/man1/omegactl.1"
	bash -c '. "$0" && complete -p omegactl' "$PREFIX/share/bash-completion/completions/omegactl"
	grep -q 'GROUP="omega"' "$PREFIX/lib/udev/rules.d/60-omega.rules"
}

@test "every example builds outside the tree with pkg-config alone" {
	local flags example

	read -ra flags < <(pkg-config --cflags --libs libomega)
	cp "$CLONE"/tools/examples/*.c .
	for example in *.c; do
		cc -Wall -Werror "$example" "${flags[@]}" -o "${example%.c}"
	done
}

@test "the program in the page on installing runs, shared and static" {
	local flags

	# shellcheck disable=SC2016
	sed -n '/^```c$/,/^```$/{/^```/!p}' "$CLONE/docs/install.md" >route.c
	read -ra flags < <(pkg-config --cflags --libs libomega)
	cc route.c "${flags[@]}" -o shared
	read -ra flags < <(pkg-config --static --cflags --libs libomega)
	cc -static route.c "${flags[@]}" -o static
	[[ $(./shared) == granted && $(./static) == granted ]]
	[[ $(readelf -d shared) == *libomega.so.1* ]]
}

@test "each header stands alone, in C and in C++" {
	local header

	for header in "$PREFIX"/include/*.h; do
		# The parts of omega.h are compiled with it.
		grep -qF "#include \"${header##*/}\"" "$PREFIX/include/omega.h" && continue
		echo "#include <${header##*/}>" >use.c
		cc -std=c11 -Wall -Wextra -Werror -I"$PREFIX/include" -fsyntax-only use.c
		c++ -x c++ -Wall -Wextra -Werror -I"$PREFIX/include" -fsyntax-only use.c
	done
}

@test "the library exports only what its headers declare, and needs only libc" {
	local symbols symbol

	symbols=$(nm -Dj --defined-only "$PREFIX/lib/libomega.so")
	[[ $symbols == *omega_open* ]]
	for symbol in $symbols; do
		grep -qw "$symbol" "$PREFIX"/include/libomega*.h
	done
	readelf -d "$PREFIX/lib/libomega.so" | grep NEEDED >needed
	run -1 grep -vE '\[(libc|libm|ld-linux.*)\.so' needed
}

@test "DESTDIR stages the same files, and uninstall removes them all" {
	make -C "$CLONE" install PREFIX=/opt/omega DESTDIR="$PWD/a stage"
	diff <(cd "$PREFIX" && find . | sort) <(cd "a stage/opt/omega" && find . | sort)
	grep -qx prefix=/opt/omega "a stage/opt/omega/lib/pkgconfig/libomega.pc"
	make -C "$CLONE" uninstall PREFIX=/opt/omega DESTDIR="$PWD/a stage"
	[[ -z $(find "a stage" ! -type d) ]]
}
