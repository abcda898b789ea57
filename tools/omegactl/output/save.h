/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Files that the user asked for. */
#ifndef OMEGACTL_SAVE_H
#define OMEGACTL_SAVE_H

#include <stddef.h>

/* Checks, before long work, that @file can be written. Changes nothing. */
void save_check(const char *file);
/* Makes @bytes the content of @file, or dies. Without room, all stays as it was. */
void save(const char *file, const void *bytes, size_t length);

#endif
