// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A trace is replayed by the steps: advance to each line's cycle, and inject it. The
 * caller's array is read twice, first to check it and to size the pool of packets.
 */
#include <linux/errno.h>

#include "sim/arrays.h"
#include "sim/flow/flow.h"
#include "sim/run.h"

#define LINES_PER_READ	16

/* Injects a line that has been checked. */
static int replay(struct sim *sim, const struct omega_sim_packet *line)
{
	const u32 src = array_index_nospec(line->src, sim_ports(sim));
	const int err = line->cycle > sim_cycle(sim) ? omega_sim_advance(sim, line->cycle) : 0;

	sim->traffic.sources += !sim->traffic.roles[src];
	sim->traffic.roles[src] = OMEGA_SIM_PORT_SOURCE;
	sim->work++;
	return err ?: omega_sim_inject(sim, src, line->dst, line->length, 0);
}

/* Checks each line, takes its packets from those that are @left, and perhaps injects it. */
static __always_inline int read_trace(struct sim *sim, u64 *left, const bool inject)
{
	const struct omega_sim_array *trace = &sim->options.trace;
	struct omega_sim_packet lines[LINES_PER_READ];
	u64 cycle = 0;
	int err = 0;

	for (u32 done = 0, count; !err && done < trace->count; done += count) {
		count = min_t(u32, trace->count - done, LINES_PER_READ);
		err = omega_sim_read(sim, lines, sizeof(*lines), trace, done, count);
		for (const struct omega_sim_packet *line = lines; !err && line < lines + count;
		     line++) {
			const int packets = sim_message_packets(sim, line->src, line->dst,
								line->length);

			if (packets < 0)
				return packets;
			if (line->cycle > OMEGA_SIM_MAX_TRACE_CYCLE)
				return -E2BIG;
			if (line->cycle < cycle || line->pad || packets > *left)
				return -EINVAL;
			cycle = line->cycle;
			*left -= packets;
			err = inject ? replay(sim, line) : 0;
		}
	}
	return err;
}

/* Checks the whole trace, and counts its @packets. */
int omega_sim_trace_survey(struct sim *sim, u64 *packets)
{
	u64 left = U64_MAX;
	const int err = read_trace(sim, &left, false);

	*packets = U64_MAX - left;
	return err;
}

/* Injects the whole trace. It must still have the @packets that the survey found. */
int omega_sim_trace_inject(struct sim *sim, u64 packets)
{
	return read_trace(sim, &packets, true) ?: packets ? -EINVAL : 0;
}

/* Tells the caller, if it wants to know, what became of each line. */
int omega_sim_trace_take(struct sim *sim)
{
	const struct omega_sim_array *deliveries = &sim->options.deliveries;
	struct omega_sim_arrival arrival;
	int err = 0;

	while (!err && deliveries->count && omega_sim_take(sim, &arrival))
		err = omega_sim_write(sim, &arrival.delivery, sizeof(arrival.delivery), deliveries,
				      arrival.id, 1);
	return err;
}
