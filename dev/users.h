/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Who uses a fabric, and who is in the way. */
#ifndef OMEGA_USERS_H
#define OMEGA_USERS_H

#include <linux/seq_file.h>

void omega_show_fdinfo(struct seq_file *seq, struct file *filp);

#endif /* OMEGA_USERS_H */
