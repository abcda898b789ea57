// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "hammer.h"
#include "harness.h"

/* Whatever geometry the module was loaded with, for TEST_ROUNDS a thread. */
TEST(processes_and_threads_on_the_shared_fabric)
{
	hammer(omega_open(NULL, OMEGA_ENGINE_KERNEL), 3, atoi(getenv("TEST_ROUNDS") ?: "500"));
}

TEST(threads_on_a_private_fabric_with_several_paths)
{
	hammer(omega_open(&(struct omega_network) { 16, 2, 2, 0 }, OMEGA_ENGINE_KERNEL), 1, 1000);
}
