/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The tools are C23. This is compiled first, for a plainer message than theirs would be. */
#if __GNUC__ < 16 && __clang_major__ < 22
#error "omega's tools need GCC 16 or Clang 22; name one, as in make CC=clang-22"
#endif
