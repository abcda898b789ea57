// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Three clients each ask port 0 a question, and it answers each as it arrives. */
#include <err.h>
#include <stdio.h>

#include <libomega_step.h>

#define SERVER	0
#define ANSWER	0x100	/* in an id, beside the client's port */

int main(void)
{
	const struct omega_sim options = {
		.size = sizeof(options),
		.network = { .ports = 8, .radix = 2 },
		.flow = OMEGA_SIM_BUFFERED,
		.length = 1,
		.buffer = 4,
	};
	struct omega_step *net = omega_step_new(&options, 16);
	struct omega_sim_arrival arrival;

	if (!net)
		err(2, "cannot make the network");
	for (uint32_t client = 1; client <= 3; client++)
		if (omega_step_inject(net, client, SERVER, 1, client))
			err(2, "cannot ask");

	while (omega_step_next(net) != OMEGA_SIM_NEVER) {
		omega_step_advance(net, 1);
		while (omega_step_take(net, &arrival)) {
			const uint32_t client = arrival.id & ~ANSWER;

			if (arrival.id & ANSWER)
				printf("cycle %llu: client %u has its answer\n", arrival.cycle,
				       client);
			else if (omega_step_inject(net, SERVER, client, 4, ANSWER | client))
				err(2, "cannot answer");
		}
	}
	omega_step_free(net);
	return 0;
}
