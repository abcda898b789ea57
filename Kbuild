# SPDX-License-Identifier: GPL-2.0 OR MIT

release := $(patsubst (%),%,$(word 2,$(file <$(src)/debian/changelog)))
ccflags-y := -I$(src) -DOMEGA_RELEASE='"$(release)"'

obj-m := omega.o
omega-y := omega_mod.o omega_fabric.o
omega-y += $(addprefix core/,budget.o circuit.o cmd.o connect.o faults.o gate.o geometry.o)
omega-y += $(addprefix core/,queue.o snapshot.o wait.o)
omega-y += $(addprefix dev/,account.o file.o fops.o host.o instance.o polled.o sysfs.o users.o)
omega-y += $(addprefix dev/message/,deliver.o flight.o listener.o message.o sender.o turn.o)
include $(src)/dev/net/Kbuild
include $(src)/sim/Kbuild

# The suites are linked in, so that nothing has to be exported for them.
omega-$(CONFIG_OMEGA_KUNIT_TEST) += \
	$(addprefix kunit/,fabric_test.o geometry_test.o naive.o naive_fabric.o)
