# SPDX-License-Identifier: GPL-2.0 OR MIT

release := $(patsubst (%),%,$(word 2,$(file <$(src)/debian/changelog)))
ccflags-y := -I$(src) -DOMEGA_RELEASE='"$(release)"'

obj-m := omega.o
omega-y := omega_mod.o omega_fabric.o
omega-y += $(addprefix core/,budget.o cmd.o geometry.o)
omega-y += $(addprefix dev/,events.o file.o sysfs.o)
omega-y += $(addprefix dev/message/,listener.o message.o sender.o)
include $(src)/sim/Kbuild

# The suites are linked in, so that nothing has to be exported for them.
omega-$(CONFIG_OMEGA_KUNIT_TEST) += \
	$(addprefix kunit/,fabric_test.o geometry_test.o naive.o naive_fabric.o)
