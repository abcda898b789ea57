// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the simulator refuses, and the sizes of items that it takes, on either engine. */
#include "simulator_checks.h"

/* Changes a good request, which must then fail with @error. */
#define REFUSE(error, ...)						\
	do {								\
		struct omega_sim sim = good;				\
									\
		__VA_ARGS__;						\
		CHECK_EQ(sim_call(engine, &sim, NULL), -(error));	\
	} while (0)

static void refuse_timed(enum omega_engine engine, struct omega_sim good)
{
	struct omega_fault fault = { OMEGA_FAULT_LINK, 4 * 8 };
	struct omega_sim_port ports[8];
	uint32_t dests[8] = {};
	uint64_t addend = 1;

	REFUSE(0, (void)0);
	REFUSE(EDOM, sim.network.ports = 12);
	REFUSE(EINVAL, sim.network.pad = 1);
	REFUSE(EINVAL, sim.pad = 1);
	REFUSE(EINVAL, sim.flags = 1U << 31);
	REFUSE(EINVAL, sim.flow = SIM_FLOWS, sim.buffer = 0);
	REFUSE(EINVAL, sim.length = 0);
	REFUSE(EINVAL, sim.buffer = 0);
	REFUSE(EINVAL, sim.load = 0);
	REFUSE(EINVAL, sim.cycles = 0, sim.warmup = 0);
	REFUSE(EINVAL, sim.quota = 1);
	REFUSE(EINVAL, sim.backoff = 1);
	REFUSE(EINVAL, sim.outstanding = 1);
	REFUSE(EINVAL, sim.memory_cycles = 1);
	REFUSE(EINVAL, sim.flags = OMEGA_SIM_MEMORY);
	REFUSE(EINVAL, sim.flags = OMEGA_SIM_COMBINING, sim.wait_buffer = 1);
	REFUSE(EINVAL, sim_use_memory(&sim, 0), sim.wait_buffer = 1);
	REFUSE(EINVAL, sim_use_memory(&sim, 1), sim.wait_buffer = 0);
	REFUSE(EINVAL, sim_use_memory(&sim, 0), sim.addends = SIM_ARRAY(&addend, 1));
	REFUSE(EINVAL, sim.dests = SIM_ARRAY(dests, 8), sim.bystanders = 1);
	REFUSE(EINVAL, sim.result = (struct omega_sim_array) {});
	REFUSE(EINVAL, sim.result.item_size = offsetof(struct omega_sim_result, work) - 8);
	REFUSE(EINVAL, sim.ports = SIM_ARRAY(ports, 7));
	REFUSE(EINVAL, sim.ports = SIM_ARRAY(ports, 0));
	REFUSE(EFAULT, sim.result.addr = 0);
	REFUSE(EFAULT, sim.ports = SIM_ARRAY(ports, 8), sim.ports.addr = 0);
	REFUSE(EFAULT, sim.dests = SIM_ARRAY(dests, 8), sim.dests.addr = 0);

	REFUSE(ERANGE, sim.load = OMEGA_SIM_ONE + 1);
	REFUSE(ERANGE, sim.hot_fraction = OMEGA_SIM_ONE + 1);
	REFUSE(ERANGE, sim.hot_port = 8);
	REFUSE(ERANGE, sim.sources = 9);
	REFUSE(ERANGE, sim.sources = 4, sim.bystanders = 5);
	REFUSE(ERANGE, sim.faults = SIM_ARRAY(&fault, 1));
	REFUSE(ERANGE, dests[7] = 8, sim.dests = SIM_ARRAY(dests, 8));
	REFUSE(EINVAL, memset(dests, 0xff, sizeof(dests)), sim.dests = SIM_ARRAY(dests, 8));

	REFUSE(E2BIG, sim.buffer = OMEGA_SIM_MAX_BUFFER + 1);
	REFUSE(E2BIG, sim.length = OMEGA_SIM_MAX_LENGTH + 1);
	REFUSE(E2BIG, sim.cycles = OMEGA_SIM_MAX_CYCLES + 1ULL);
	REFUSE(E2BIG, sim.warmup = -sim.cycles);
	REFUSE(E2BIG, sim.faults = SIM_ARRAY(&fault, OMEGA_MAX_FAULTS + 1));
	REFUSE(E2BIG, sim_use_quota(&sim, OMEGA_SIM_MAX_PACKETS / 8 + 1));
	REFUSE(E2BIG, sim_use_quota(&sim, 5), sim.load = 1);
	REFUSE(E2BIG, sim_use_memory(&sim, OMEGA_SIM_MAX_BUFFER + 1));
	REFUSE(E2BIG, sim_use_memory(&sim, 0), sim.outstanding = OMEGA_SIM_MAX_OUTSTANDING + 1);
	REFUSE(E2BIG, sim_use_memory(&sim, 0), sim.memory_cycles = OMEGA_SIM_MAX_MEMORY_CYCLES + 1);
}

static void refuse_shapes(enum omega_engine engine, struct omega_sim good)
{
	struct omega_sim_rate flows[] = { { 1, 2, OMEGA_SIM_ONE / 2, 0 }, { 1, 3, 1, 0 } };
	struct omega_sim_interval intervals[4];

	REFUSE(EINVAL, sim.lanes = 1);
	REFUSE(ERANGE, sim.planes = 9);
	REFUSE(ERANGE, sim.sources = 2, sim.planes = 3);
	REFUSE(E2BIG, sim.network.ports = 4096, sim.planes = OMEGA_SIM_MAX_PLANES + 1);
	REFUSE(ERANGE, sim.burst = OMEGA_SIM_ONE - 1);
	REFUSE(0, sim.burst = (uint64_t)OMEGA_SIM_MAX_BURST * OMEGA_SIM_ONE, sim.load = 1,
	       sim.length = OMEGA_SIM_MAX_LENGTH);
	REFUSE(E2BIG, sim.burst = (uint64_t)OMEGA_SIM_MAX_BURST * OMEGA_SIM_ONE + 1);
	REFUSE(EINVAL, sim.hot_from = 5, sim.hot_until = 5);
	REFUSE(E2BIG, sim.hot_from = 1ULL << 32);
	REFUSE(0, sim.interval = 3, sim.intervals = SIM_ARRAY(intervals, 4));
	REFUSE(0, sim.interval = UINT64_MAX, sim.intervals = SIM_ARRAY(intervals, 1));
	REFUSE(EINVAL, sim.interval = 3, sim.intervals = SIM_ARRAY(intervals, 3));
	REFUSE(EINVAL, sim.interval = 3);
	REFUSE(EINVAL, sim.intervals = SIM_ARRAY(intervals, 1));
	REFUSE(E2BIG, sim.interval = 1, sim.cycles = OMEGA_SIM_MAX_INTERVALS + 1,
	       sim.intervals = SIM_ARRAY(intervals, sim.cycles));

	good.flows = SIM_ARRAY(flows, 2);
	REFUSE(EINVAL, (void)0);
	good.load = 0;
	REFUSE(0, (void)0);
	REFUSE(EINVAL, sim.sources = 2);
	REFUSE(EINVAL, sim.bystanders = 1);
	REFUSE(EFAULT, sim.flows.addr = 0);
	REFUSE(E2BIG, sim.flows.count = OMEGA_SIM_MAX_FLOWS + 1);
	REFUSE(ERANGE, flows[1].rate = OMEGA_SIM_ONE / 2 + 1);
	REFUSE(EINVAL, flows[0].rate = 0, flows[1].rate = 0);
	REFUSE(EINVAL, flows[1].rate = 1, flows[1].src = 0);
	REFUSE(ERANGE, flows[1].src = 8);
	REFUSE(ERANGE, flows[0].dst = 8);
	REFUSE(EINVAL, flows[0].pad = 1);
}

static void refuse_unbuffered(enum omega_engine engine, struct omega_sim good)
{
	good.flow = OMEGA_SIM_RETRY;
	good.buffer = 0;
	REFUSE(0, sim.backoff = OMEGA_SIM_MAX_BACKOFF);
	REFUSE(E2BIG, sim.backoff = OMEGA_SIM_MAX_BACKOFF + 1);
	REFUSE(EINVAL, sim.buffer = 4);
	REFUSE(EINVAL, sim.flags = OMEGA_SIM_OUTPUT_QUEUES);
	REFUSE(EINVAL, sim.flags = OMEGA_SIM_INSTANT_CREDIT);
	REFUSE(EINVAL, sim_use_memory(&sim, 1));

	good.flow = OMEGA_SIM_DROP;
	REFUSE(0, (void)0);
	REFUSE(EINVAL, sim.backoff = 1);
	REFUSE(EINVAL, sim_use_memory(&sim, 0));
}

static void refuse_lanes_and_damq(enum omega_engine engine, struct omega_sim good)
{
	struct omega_sim_packet line = { .length = OMEGA_SIM_MAX_LENGTH };

	good.flags = OMEGA_SIM_DAMQ;
	REFUSE(0, (void)0);
	REFUSE(EINVAL, sim.flags |= OMEGA_SIM_OUTPUT_QUEUES);
	REFUSE(EINVAL, sim_use_memory(&sim, 0));
	REFUSE(EINVAL, sim.flow = OMEGA_SIM_RETRY, sim.buffer = 0);
	REFUSE(EINVAL, sim.flow = OMEGA_SIM_WORMHOLE, sim.lanes = 1);
	REFUSE(E2BIG, sim.network.ports = OMEGA_MAX_PORTS, sim.planes = OMEGA_SIM_MAX_PLANES);

	good.flags = 0;
	good.flow = OMEGA_SIM_WORMHOLE;
	good.lanes = OMEGA_SIM_MAX_LANES;
	REFUSE(0, sim.buffer = OMEGA_SIM_MAX_BUFFER);
	REFUSE(E2BIG, sim.lanes++);
	REFUSE(EINVAL, sim.lanes = 0);
	REFUSE(EINVAL, sim.buffer = 0);
	REFUSE(EINVAL, sim.backoff = 1);
	REFUSE(EINVAL, sim.flags = OMEGA_SIM_OUTPUT_QUEUES);
	REFUSE(EINVAL, sim_use_memory(&sim, 0));
	REFUSE(E2BIG, sim.network.ports = OMEGA_MAX_PORTS, sim.planes = OMEGA_SIM_MAX_PLANES);
	REFUSE(0, sim_use_trace(&sim, &line, 1));
	REFUSE(E2BIG, line.length++, sim_use_trace(&sim, &line, 1));
}

static void refuse_trace(enum omega_engine engine, struct omega_sim good)
{
	struct omega_sim_packet trace[] = { { 5, 1, 2, 0, 0 }, { 5, 7, 7, 0, 0 } };

	sim_use_trace(&good, trace, 2);
	REFUSE(0, (void)0);
	REFUSE(EINVAL, sim.load = 1);
	REFUSE(EINVAL, sim.warmup = 1);
	REFUSE(EINVAL, sim.cycles = 1);
	REFUSE(EINVAL, sim.hot_fraction = 1);
	REFUSE(EINVAL, sim.sources = 1);
	REFUSE(EINVAL, sim_use_memory(&sim, 0));
	REFUSE(EFAULT, sim.trace.addr = 0);
	REFUSE(E2BIG, sim.trace.count = OMEGA_SIM_MAX_PACKETS + 1);
	REFUSE(EINVAL, sim.burst = OMEGA_SIM_ONE);
	REFUSE(EINVAL, sim.hot_until = 1);
	REFUSE(EINVAL, trace[1].pad = 1);
	REFUSE(E2BIG, trace[1].pad = 0, trace[1].length = OMEGA_SIM_MAX_TRACE_LENGTH + 1);
	REFUSE(EINVAL, trace[1].length = 0, trace[1].cycle = 4);
	REFUSE(E2BIG, trace[1].cycle = OMEGA_SIM_MAX_TRACE_CYCLE + 1);
	REFUSE(ERANGE, trace[0].dst = 8);
	REFUSE(ERANGE, trace[0].dst = 0, trace[0].src = 8);
}

static void refuse_size(enum omega_engine engine, struct omega_sim sim)
{
	sim.network.ports = OMEGA_MAX_PORTS;
	sim.buffer = OMEGA_SIM_MAX_BUFFER;
	CHECK_EQ(sim_call(engine, &sim, NULL), -E2BIG);
	CHECK(sim.bytes_needed > 256 << 20);

	/* A dry run writes nothing, so it cannot notice the pointer. */
	sim.buffer = 4;
	sim.flags = OMEGA_SIM_DRY_RUN;
	sim.result.addr = 0;
	CHECK_EQ(sim_call(engine, &sim, NULL), 0);
	CHECK(sim.bytes_needed > OMEGA_MAX_PORTS && sim.bytes_needed < 128 << 20);
}

void check_refusals(enum omega_engine engine)
{
	struct omega_sim good = sim_request(OMEGA_SIM_BUFFERED, 8, 2, 0.3);
	struct omega_sim_result result;

	good.result = SIM_ARRAY(&result, 1);
	refuse_size(engine, good);
	good.warmup = 10;
	good.cycles = 10;
	refuse_timed(engine, good);
	refuse_shapes(engine, good);
	refuse_unbuffered(engine, good);
	refuse_lanes_and_damq(engine, good);
	refuse_trace(engine, good);
}

#define LINES		3
#define MOST_BYTES	128
#define UNTOUCHED	0xa5

/* Replays three lines, with items of the sizes given. */
static int replay_sized(enum omega_engine engine, uint32_t line_size, uint32_t port_size,
			unsigned char excess, unsigned char *ports)
{
	struct omega_sim sim = sim_request(OMEGA_SIM_BUFFERED, 2, 2, 1);
	unsigned char lines[LINES * MOST_BYTES];
	struct omega_sim_result result;

	memset(lines, excess, sizeof(lines));
	for (uint32_t i = 0; i < LINES; i++) {
		const struct omega_sim_packet line = { .cycle = i, .src = 1, .length = 5 };

		memcpy(&lines[i * line_size], &line,
		       line_size < sizeof(line) ? line_size : sizeof(line));
	}
	memset(ports, UNTOUCHED, 3 * MOST_BYTES);
	sim_use_trace(&sim, NULL, LINES);
	sim.trace = (struct omega_sim_array) { (uintptr_t)lines, LINES, line_size };
	sim.ports = (struct omega_sim_array) { (uintptr_t)ports, 2, port_size };
	return sim_call(engine, &sim, &result);
}

void check_item_sizes(enum omega_engine engine)
{
	const uint32_t first_line = 16, first_port = 40, port_bytes = sizeof(struct omega_sim_port);
	unsigned char ports[3 * MOST_BYTES];

	for (uint32_t line_size = first_line; line_size <= 40; line_size += 4) {
		for (uint32_t size = first_port; size <= MOST_BYTES; size += 11) {
			struct omega_sim_port port = {};

			CHECK_EQ(replay_sized(engine, line_size, size, 0, ports), 0);
			memcpy(&port, &ports[size], size < port_bytes ? size : port_bytes);
			CHECK_EQ(port.sent, LINES * (line_size == first_line ? 1 : 5));
			CHECK_EQ(port.flags, OMEGA_SIM_PORT_SOURCE);
			CHECK(size < port_bytes || port.sent_load > 0);
			for (uint32_t byte = port_bytes; byte < size; byte++)
				CHECK_EQ(ports[byte] | ports[size + byte], 0);
			CHECK_EQ(ports[2 * size], UNTOUCHED);
		}
	}
	CHECK_EQ(replay_sized(engine, 32, first_port, 1, ports), -E2BIG);
	CHECK_EQ(replay_sized(engine, first_line - 1, first_port, 0, ports), -EINVAL);
	CHECK_EQ(replay_sized(engine, first_line, first_port - 1, 0, ports), -EINVAL);
	CHECK_EQ(replay_sized(engine, first_line, 4097, 0, ports), -EINVAL);
}
