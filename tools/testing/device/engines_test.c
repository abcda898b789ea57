// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The kernel and the embedded engine answer random calls with the same bytes. That
 * also shows that no output holds a stray byte of the kernel's stack or heap.
 */
#include "harness.h"
#include "random_call.h"

static void swap_bytes(char *a, char *b, size_t bytes)
{
	char *spare = memcpy(malloc(bytes), a, bytes);

	memcpy(a, b, bytes);
	memcpy(b, spare, bytes);
	free(spare);
}

/* Blanks what describes the engine itself. */
static void forget_the_host(const struct call *call)
{
	struct omega_info *info = call->blocks[0].data;
	struct omega_sim *sim = call->blocks[0].data;

	/* Only the module has messages and a limit for all files together. */
	if (call->command == OMEGA_IOC_INFO) {
		info->features &= OMEGA_FEATURE_FABRIC | OMEGA_FEATURE_SIMULATE;
		info->link_mbps = 0;
		info->max_message = 0;
		info->queue_bytes = 0;
		info->module_bytes = 0;
	}
	/* An engine with 32-bit pointers needs less memory than the 64-bit kernel. */
	if (call->command == OMEGA_IOC_SIMULATE && sizeof(void *) == 4)
		sim->bytes_needed = 0;
}

/* Both engines get the same blocks, so that pointers in the argument match too. */
static int run_on_both(struct caller *kernel, struct caller *embedded, struct call *call)
{
	void *other[CALL_BLOCKS];
	int err;

	for (unsigned int i = 0; i < call->count; i++)
		other[i] = memcpy(malloc(call->blocks[i].bytes), call->blocks[i].data,
				  call->blocks[i].bytes);
	err = run_call(kernel, call);
	forget_the_host(call);

	for (unsigned int i = 0; i < call->count; i++)
		swap_bytes(other[i], call->blocks[i].data, call->blocks[i].bytes);
	CHECK_EQ(run_call(embedded, call), err);
	forget_the_host(call);
	for (unsigned int i = 0; i < call->count; i++) {
		if (memcmp(other[i], call->blocks[i].data, call->blocks[i].bytes))
			FAIL("block %u of ioctl %#lx differs", i, call->command);
		free(other[i]);
	}
	return err;
}

TEST(random_calls_get_the_same_bytes)
{
	unsigned int successes[OMEGA_MAX_PATHS] = {};
	struct call call;

	for (int session = 0; session < 30; session++) {
		struct caller kernel = { .byte = test_random_byte }, embedded = {};
		const struct omega_network network = caller_network(&kernel);

		kernel.session = omega_open(&network, OMEGA_ENGINE_KERNEL);
		embedded.session = omega_open(&network, OMEGA_ENGINE_EMBEDDED);
		CHECK(kernel.session && embedded.session);
		for (int i = 0; i < 100; i++) {
			random_call(&kernel, &call);
			if (!run_on_both(&kernel, &embedded, &call))
				successes[_IOC_NR(call.command)]++;
			free_call(&call);
		}
		omega_close(kernel.session);
		omega_close(embedded.session);
	}

	for (int nr = _IOC_NR(OMEGA_IOC_CONNECT); nr <= (int)_IOC_NR(OMEGA_IOC_GET_FAULTS); nr++)
		CHECK(successes[nr] >= 10);
	CHECK(successes[_IOC_NR(OMEGA_IOC_SIMULATE)] >= 50);
}
