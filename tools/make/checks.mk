# SPDX-License-Identifier: GPL-2.0 OR MIT
# The demonstration, tests, lint, fuzzing, coverage and benchmarks. Each target
# installs the packages it lacks, builds, and hands over to a script.

JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 1200
export BUILD JOBS

TEST_PACKAGES := $(TOOL_PACKAGES) bats jq gnuplot-nox parallel fonts-dejavu-core bsdutils scdoc \
	poppler-utils iproute2 iputils-ping iperf3 netbase tcpdump redis-tools mpich libmpich-dev
# Debian's cross compilers are too old for the tests, so Clang uses their libraries.
CROSS32_PACKAGES := clang-22 gcc-i686-linux-gnu libc6-dev-i386-cross
FUZZ_PACKAGES := clang-22 libclang-rt-22-dev

build = $(MAKE) -s V=0 $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: demo test test-all lint fuzz soak coverage bench
.PHONY: test-programs test-guest kunit-kernel fuzz-programs

# A newer compiler's warnings must not stop a first look.
demo:
	@WERROR= tools/vm/demo

fuzz-programs:
	@tools/need-packages $(TOOL_PACKAGES) $(FUZZ_PACKAGES)
	+@$(build) BUILD=$(BUILD)/fuzz CC=clang-22 fuzzers \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

# Debian's redis-server package would start a service. All that the tests need
# of it is this link: the program in redis-tools is the server under that name.
$(BUILD)/redis-server:
	@mkdir -p $(@D) && ln -sf /usr/bin/redis-check-rdb $@

test-programs: $(BUILD)/redis-server
	@tools/need-packages $(TEST_PACKAGES)
	@echo 'Building the tests'
	+@$(build) tools examples tests

test-guest: test-programs
	@tools/omega-vm --prepare

kunit-kernel:
	@tools/vm/kernel-dir uml >/dev/null

# SUITES='lib/* guest/distro' picks suites by shell pattern. In a first run of them
# all, the kernel for KUnit compiles while the rest is installed and built.
test:
	@$(if $(SUITES),,tools/vm/kernel-dir packages)
	+@$(build) $(if $(SUITES),test-programs,kunit-kernel test-guest)
	@set -f; TIERS=quick tools/testing/run $(SUITES)

# TIERS=slow leaves out what "make test" runs.
test-all: test-programs
	@tools/need-packages $(CROSS32_PACKAGES)
	+@$(build) fuzz-programs
	+@$(build) BUILD=$(BUILD)/32 CC='clang-22 --target=i686-linux-gnu' LDFLAGS=-static \
		device-tests
	+@$(build) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g -fsanitize=thread' \
		$(BUILD)/tsan/testing/lib/threads_test
	@set -f; tools/testing/run $(SUITES)

lint:
	@tools/testing/support/lint $(FILES)

fuzz: fuzz-programs
	@tools/testing/fuzz/run --seconds $(FUZZ_SECONDS)

soak: test-programs
	@set -f; tools/testing/soak/run $(SUITES)

# omega-vm must see the same flags, or it would build the tools again without them.
coverage: instrumented = BUILD=$(BUILD)/coverage CFLAGS='-O1 -g --coverage -fprofile-update=atomic'
coverage:
	+@$(build) $(instrumented) test-programs
	@$(instrumented) tools/testing/support/coverage

# ONLY='sim plan' picks benchmarks by name, and BESIDE=DIR compares with another checkout.
bench: $(BUILD)/redis-server
	@tools/need-packages $(TEST_PACKAGES)
	+@$(build) tools benches
	@tools/bench/run $(ONLY)
