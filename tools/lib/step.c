// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The simulator's steps, with their arguments checked and the C library's manners. */
#include <stdlib.h>

#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/uaccess.h>

#include "core/budget.h"
#include "internal.h"
#include "libomega_step.h"
#include "sim/step.h"

struct omega_step {
	struct sim *sim;
	struct omega_geometry geo;
	struct omega_budget budget;
};

static int create(struct omega_step *step, const struct omega_sim *given, uint32_t slots)
{
	const struct omega_sim_owner owner = { .slots = slots };
	struct omega_sim options;
	int err;

	if (given->size < offsetofend(struct omega_sim, accesses))
		return -EINVAL;
	err = copy_struct_from_user(&options, sizeof(options), given, given->size) ?:
	      omega_geometry_init(&step->geo, &options.network);
	if (err)
		return err;

	step->budget.limit = OMEGA_FILE_BYTES;
	step->sim = omega_sim_create(&options, &owner, &step->budget);
	return IS_ERR(step->sim) ? PTR_ERR(step->sim) : 0;
}

struct omega_step *omega_step_new(const struct omega_sim *options, uint32_t slots)
{
	struct omega_step *step = calloc(1, sizeof(*step));

	if (step && omega_result(create(step, options, slots))) {
		free(step);
		return NULL;
	}
	return step;
}

void omega_step_free(struct omega_step *step)
{
	if (step)
		omega_sim_destroy(step->sim);
	free(step);
}

int omega_step_inject(struct omega_step *step, uint32_t src, uint32_t dst, uint32_t length,
		      uint64_t id)
{
	return omega_result(omega_sim_inject(step->sim, src, dst, length, id));
}

int omega_step_advance(struct omega_step *step, uint64_t cycles)
{
	const u64 now = omega_sim_now(step->sim);

	if (cycles > OMEGA_SIM_MAX_TRACE_CYCLE - now)
		return omega_result(-E2BIG);
	return omega_result(omega_sim_advance(step->sim, now + cycles));
}

bool omega_step_take(struct omega_step *step, struct omega_sim_arrival *arrival)
{
	return omega_sim_take(step->sim, arrival);
}

uint64_t omega_step_now(const struct omega_step *step)
{
	return omega_sim_now(step->sim);
}

uint64_t omega_step_next(const struct omega_step *step)
{
	return omega_sim_next(step->sim);
}

int omega_step_waiting(const struct omega_step *step, uint32_t src)
{
	return src < step->geo.network.ports ? (int)omega_sim_waiting(step->sim, src) :
					       omega_result(-ERANGE);
}

int omega_step_occupancy(const struct omega_step *step, uint32_t link)
{
	return link < step->geo.links ? (int)omega_sim_occupancy(step->sim, link) :
					omega_result(-ERANGE);
}
