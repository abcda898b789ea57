/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* /sys/class/omega: a directory for each shared fabric, one value a file. */
#ifndef OMEGA_SYSFS_H
#define OMEGA_SYSFS_H

#include "dev/instance.h"

int omega_sysfs_init(void);
void omega_sysfs_exit(void);
int omega_sysfs_add(struct omega_instance *instance, dev_t devt);
void omega_sysfs_remove(struct omega_instance *instance);

#endif /* OMEGA_SYSFS_H */
