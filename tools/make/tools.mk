# SPDX-License-Identifier: GPL-2.0 OR MIT
# libomega and omegactl.

CFLAGS ?= -O2 -g
WERROR ?= -Werror
PKG_CONFIG ?= pkg-config

SONAME := libomega.so.$(firstword $(subst ., ,$(VERSION)))
TOOL_PACKAGES := gcc libc6-dev pkgconf libjansson-dev libcairo2-dev libpng-dev

PORTABLE_SRCS := $(filter-out omega_mod.c,$(wildcard omega_*.c core/*.c sim/*.c sim/*/*.c))
LIB_SRCS := $(PORTABLE_SRCS) $(wildcard tools/lib/*.c tools/lib/*/*.c)
CTL_SRCS := $(wildcard tools/omegactl/*.c tools/omegactl/*/*.c)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIB_OBJS := $(call objects,$(LIB_SRCS))
CTL_OBJS := $(call objects,$(CTL_SRCS))

BASE_FLAGS = -std=gnu23 -pthread -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DOMEGA_RELEASE='"$(VERSION)"' -Wall -Wextra $(WERROR) -Iuapi -Itools/lib/include
# What code needs to see the portable sources' own headers.
ENGINE_FLAGS := -I. -Itools/lib/compat -fno-strict-aliasing
# The kernel's dialect, in which the portable sources are written and tuned: each kernel
# builds them with its own compiler, which may be old.
KERNEL_FLAGS := -std=gnu11 -Wno-unused-parameter -Wno-sign-compare -fno-tree-vectorize
CTL_CFLAGS = $(shell $(PKG_CONFIG) --cflags jansson cairo libpng)
CTL_LIBS = $(shell $(PKG_CONFIG) --libs jansson cairo libpng)

$(LIB_OBJS): OWN_FLAGS += $(ENGINE_FLAGS) -Itools/lib
$(LIB_OBJS): OWN_FLAGS += -fPIC -fvisibility=hidden -fno-semantic-interposition
$(call objects,$(PORTABLE_SRCS)): OWN_FLAGS += $(KERNEL_FLAGS)
$(CTL_OBJS): OWN_FLAGS += -Itools/omegactl $(CTL_CFLAGS)

archive = $(call show,AR) rm -f $@ && $(AR) rcs $@ $^
link = $(call show,LD) mkdir -p $(@D) && $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ \
	$(filter %.o,$^) $(filter %.a,$^) -Wl,--as-needed $(1) -lm

.PHONY: tools tool-packages
tool-packages:
	@tools/need-packages $(TOOL_PACKAGES)

tools: $(BUILD)/libomega.a $(BUILD)/libomega.so $(if $(wildcard tools/omegactl/main.c),$(BUILD)/omegactl)

# Objects are remade when the compiler or its flags change.
SETTINGS := $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(VERSION)
ifneq ($(SETTINGS),$(file <$(BUILD)/settings))
.PHONY: $(BUILD)/settings
endif
$(BUILD)/settings:
	@$(CC) -fsyntax-only tools/make/compiler.h
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(SETTINGS))' >$@

$(BUILD)/obj/%.o: %.c $(BUILD)/settings
	$(call show,CC) mkdir -p $(@D) && \
		$(CC) $(BASE_FLAGS) $(OWN_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libomega.a: $(LIB_OBJS)
	$(archive)

$(BUILD)/libomega.so.$(VERSION): $(LIB_OBJS)
	$(call link,-shared -Xlinker -soname=$(SONAME))

$(BUILD)/libomega.so: $(BUILD)/libomega.so.$(VERSION)
	@ln -sf $(<F) $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

$(BUILD)/omegactl: $(CTL_OBJS) $(BUILD)/libomega.a
	$(call link,$(CTL_LIBS))

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
