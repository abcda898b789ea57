/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The file operations of /dev/omega. */
#ifndef OMEGA_FOPS_H
#define OMEGA_FOPS_H

#include <linux/fs.h>

extern const struct file_operations omega_file_operations;

#endif /* OMEGA_FOPS_H */
