#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# The test machinery notices failures.
# shellcheck disable=SC2016

load ../cli/common

TESTING=$BATS_TEST_DIRNAME/..

# page LINE...: of one console block
page() {
	printf '%s\n' '```console' "$@" '```' >page.md
}

@test "each check of the harness can fail, as can a crash or a hang" {
	cat >t.c <<-'EOF'
		#include <stdlib.h>
		#include <unistd.h>
		#include "harness.h"
		TEST(good) { CHECK(1); CHECK_EQ(2, 2); CHECK_ERRNO(close(-1), EBADF); }
		TEST(check) { CHECK(0); }
		TEST(eq) { CHECK_EQ(1ULL << 40, 0); }
		TEST(str) { CHECK_STR("a", "b"); }
		TEST(near) { CHECK_NEAR(1, 2, 0.5); }
		TEST(nan) { CHECK_NEAR(__builtin_nan(""), 2, 0.5); }
		TEST(other_errno) { CHECK_ERRNO(close(-1), EPERM); }
		TEST(no_errno) { CHECK_ERRNO(0, EPERM); }
		TEST(crash) { abort(); }
		SLOW_TEST(hang, 1) { pause(); }
	EOF
	cc -I"$TESTING/support" t.c "$TESTING/support/harness.c" -lm -o t
	ulimit -c 0
	run -1 ./t
	[[ $(grep -c '^not ok' <<<"$output") == 9 && $output == *$'\nok 1 good'* ]]
	run -0 ./t good
	run -1 ./t nonesuch
}

@test "a program that runs nothing, stops early or exits badly is a failure" {
	for body in true 'echo 1..2; echo ok 1' 'echo 1..1; echo ok 1; exit 3'; do
		printf '#!/bin/sh\n%s\n' "$body" >program
		chmod +x program
		run "$TESTING/support/run-programs" ./program
		[[ $output == *$'\nnot ok'* ]]
	done
}

@test "a suite that runs nothing or exits badly is counted as a failure" {
	BUILD=$PWD run -1 bash -c '. "$0"; suite good echo ok; suite empty true
		suite bad sh -c "echo ok; exit 1"; summarise' "$TESTING/support/suites.sh"
	[[ ${lines[-1]} == '2 passed, 2 failed' ]]
}

@test "commands in a page share a shell, and dots stand for lines" {
	page '$ x=5; false' '$ echo $?' 1 "\$ seq \\" '  $x' 1 ... 4 5 ... '$ wc -l <<EOF' '$ a' EOF 1
	run -0 "$TESTING/support/doc-commands" page.md
	[[ ${lines[0]} == 1..4 ]]
}

@test "a page with wrong, missing or extra output fails" {
	for wrong in $'1\n3' 1 $'1\n2\n3' $'...\n1' ''; do
		page '$ seq 2' "$wrong"
		run -1 "$TESTING/support/doc-commands" page.md
	done
}
