# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# make            omegactl and libomega; omega.ko too if there are kernel headers
# make module     omega.ko, for the running kernel or for KDIR=
# make demo       route through the module in a throwaway guest
# make test       the quick tests, on the host and in guests
# make test-all   those, and the other kernels, 32-bit programs and sanitizers
# make lint       style and type checks; FILES=... checks the style of those alone
# make bench | fuzz | soak | coverage
# make install | uninstall | deb | version | clean
#
# Everything is written under BUILD. CC, CFLAGS, CPPFLAGS and LDFLAGS are yours.

BUILD ?= build
# The one place that holds the version is the first line of debian/changelog.
VERSION := $(patsubst (%),%,$(word 2,$(file <debian/changelog)))
KDIR ?= /lib/modules/$(shell uname -r)/build

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:

# V=1 shows commands in full, and V=0 not at all.
ifeq ($(V),1)
show =
else ifeq ($(V),0)
show = @
else
show = @printf '  %-7s %s\n' $(1) $@;
endif

.PHONY: all module version clean
all: tools
ifneq ($(wildcard $(KDIR)/Makefile)$(filter-out file,$(origin KDIR)),)
all: module
endif

module:
	+@tools/build-module '$(KDIR)' $(BUILD)/module
	@cp $(BUILD)/module/omega.ko $(BUILD)/omega.ko

version:
	@echo $(VERSION)

clean:
	rm -rf $(BUILD)

include tools/make/tools.mk
include tools/make/programs.mk
include tools/make/checks.mk
include tools/make/install.mk
