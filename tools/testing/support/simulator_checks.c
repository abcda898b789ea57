// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "simulator_checks.h"

static bool one_in(uint32_t odds)
{
	return !test_random_below(odds);
}

static uint32_t from_to(uint32_t least, uint32_t most)
{
	return least + test_random_below(most - least + 1);
}

void random_network(struct random_run *run, enum omega_sim_flow flow)
{
	const uint32_t port_bits = from_to(1, 6);
	const uint32_t radix_bits = from_to(1, port_bits < 4 ? port_bits : 4);
	struct omega_sim *sim = &run->sim;

	*sim = sim_request(flow, 1U << port_bits, 1U << radix_bits, 1);
	sim->seed = test_random();
	sim->length = one_in(2) ? 1 : from_to(2, 5);
	if (one_in(3))
		sim->network.extra_stages = from_to(0, (port_bits - 1) / radix_bits);
	if (flow == OMEGA_SIM_RETRY && one_in(2))
		sim->backoff = from_to(1, 8);
	if (flow == OMEGA_SIM_BUFFERED) {
		sim->buffer = from_to(1, 5);
		sim->flags |= one_in(2) ? OMEGA_SIM_OUTPUT_QUEUES : 0;
		sim->flags |= one_in(2) ? OMEGA_SIM_INSTANT_CREDIT : 0;
	}
	if (flow == OMEGA_SIM_WORMHOLE) {
		sim->buffer = from_to(1, 5);
		sim->lanes = from_to(1, one_in(3) ? OMEGA_SIM_MAX_LANES : 3);
		sim->flags |= one_in(2) ? OMEGA_SIM_INSTANT_CREDIT : 0;
	}
}

void random_damq(struct random_run *run)
{
	random_network(run, OMEGA_SIM_BUFFERED);
	run->sim.flags = (run->sim.flags & ~OMEGA_SIM_OUTPUT_QUEUES) | OMEGA_SIM_DAMQ;
	if (one_in(4))
		run->sim.buffer = from_to(6, 20);
}

void random_any_network(struct random_run *run)
{
	if (one_in(6))
		random_damq(run);
	else
		random_network(run, one_in(3) ? OMEGA_SIM_BUFFERED : test_random_below(SIM_FLOWS));
}

void random_faults(struct random_run *run)
{
	const uint32_t count = from_to(1, RANDOM_MAX_FAULTS);

	for (uint32_t i = 0; i < count; i++)
		run->faults[i] = walk_random_fault(walk_network(&run->sim.network));
	run->sim.faults = SIM_ARRAY(run->faults, count);
}

/* Bursts and lulls, often with a favourite destination. */
void random_trace(struct random_run *run)
{
	const uint32_t ports = run->sim.network.ports, count = from_to(1, RANDOM_MAX_LINES);
	const uint32_t per_cycle = from_to(1, ports), favourite = test_random_below(ports);
	const uint32_t favour = from_to(1, 10);
	uint64_t cycle = test_random_below(3);

	for (uint32_t i = 0; i < count; i++) {
		cycle += one_in(50) ? test_random_below(60) : one_in(per_cycle);
		run->trace[i] = (struct omega_sim_packet) {
			.cycle = cycle,
			.src = test_random_below(ports),
			.dst = one_in(favour) ? favourite : test_random_below(ports),
		};
	}
	sim_use_trace(&run->sim, run->trace, count);
}

/* For the lines of a trace: mostly short, and some none. */
void random_lengths(struct random_run *run)
{
	for (uint32_t i = 0; i < run->sim.trace.count; i++)
		run->trace[i].length = test_random_below(one_in(20) ? 30 : 8);
}

/* Once the sources are known. */
void random_planes(struct random_run *run)
{
	const uint32_t sources = run->sim.sources ?: run->sim.network.ports;

	run->sim.planes = from_to(1, sources < 5 || one_in(4) ? sources : 5);
}

/* The first port always sends. */
static void random_flows(struct random_run *run)
{
	struct omega_sim *sim = &run->sim;
	uint32_t count = 0;

	for (uint32_t port = 0; port < sim->network.ports; port++)
		for (uint32_t left = from_to(!port, 3); left; left--)
			run->flows[count++] = (struct omega_sim_rate) {
				.src = port,
				.dst = test_random_below(sim->network.ports),
				.rate = from_to(OMEGA_SIM_ONE / 100, OMEGA_SIM_ONE / 3),
			};
	sim->flows = SIM_ARRAY(run->flows, count);
	sim->load = 0;
}

void random_traffic(struct random_run *run)
{
	struct omega_sim *sim = &run->sim;
	const uint32_t ports = sim->network.ports;

	sim->warmup = test_random_below(50);
	sim->cycles = from_to(1, 250);
	if (one_in(4))
		sim_use_quota(sim, from_to(1, 10));
	sim->load = one_in(4) ? OMEGA_SIM_ONE : from_to(OMEGA_SIM_ONE / 100, OMEGA_SIM_ONE);
	if (one_in(2)) {
		sim->hot_fraction = from_to(0, OMEGA_SIM_ONE);
		sim->hot_port = test_random_below(ports);
	}
	if (one_in(6)) {
		sim->hot_from = test_random_below(100);
		sim->hot_until = one_in(2) ? 0 : sim->hot_from + from_to(1, 100);
	}
	if (one_in(5))
		sim->burst = from_to(OMEGA_SIM_ONE, 4 * OMEGA_SIM_ONE);
	if (one_in(6)) {
		random_flows(run);
		return;
	}
	if (one_in(4))
		sim->sources = from_to(1, ports);

	if (one_in(4)) {
		sim->bystanders = from_to(1, sim->sources ?: ports);
	} else if (one_in(4)) {
		for (uint32_t port = 0; port < ports; port++)
			run->dests[port] = port && one_in(4) ? OMEGA_SIM_SILENT :
							       test_random_below(ports);
		sim->dests = SIM_ARRAY(run->dests, ports);
	}
}

void random_memory(struct random_run *run)
{
	struct omega_sim *sim = &run->sim;

	sim_use_memory(sim, sim->flow == OMEGA_SIM_BUFFERED && !one_in(4) ? from_to(1, 4) : 0);
	sim->memory_cycles = from_to(1, 4);
	sim->outstanding = one_in(2) ? 0 : from_to(1, 6);
}

void random_anything(struct random_run *run)
{
	random_any_network(run);
	if (one_in(4))
		random_faults(run);
	if (one_in(5)) {
		random_trace(run);
		if (one_in(2))
			random_lengths(run);
	} else {
		random_traffic(run);
	}
	if (one_in(4))
		random_planes(run);
	if (run->sim.trace.count)
		return;
	if (run->sim.flow != OMEGA_SIM_DROP && !run->sim.lanes &&
	    !(run->sim.flags & OMEGA_SIM_DAMQ) && one_in(2))
		random_memory(run);
}

static struct omega_sim_result run_on(enum omega_engine engine, struct omega_sim sim)
{
	struct omega_sim_result result;

	CHECK_EQ(sim_call(engine, &sim, &result), 0);
	CHECK_EQ(result.generated, result.delivered + result.dropped + result.unreachable +
				   result.queued + result.in_flight);
	CHECK(result.queued <= result.generated);
	return result;
}

struct omega_sim_result run_embedded(struct omega_sim sim)
{
	return run_on(OMEGA_ENGINE_EMBEDDED, sim);
}

/* One word's fetch-and-adds. */
struct step {
	uint64_t word, before, addend;
};

static int compare_steps(const void *left, const void *right)
{
	const struct step *a = left, *b = right;

	if (a->word != b->word)
		return a->word < b->word ? -1 : 1;
	return a->before < b->before ? -1 : a->before > b->before;
}

/*
 * Addends are positive and their sum is small, so the values returned give the
 * one serial order that is possible: each must be the sum of those before it.
 * Returns how many pairs were combined.
 */
static uint64_t check_serial(enum omega_engine engine, struct omega_sim sim, uint64_t most_addend)
{
	const uint32_t ports = sim.network.ports, count = ports * sim.quota;
	struct omega_sim_access *accesses = calloc(count, sizeof(*accesses));
	uint64_t *addends = calloc(count, sizeof(*addends)), words[RANDOM_MAX_PORTS + 1] = {};
	struct step *steps = calloc(count, sizeof(*steps));
	struct omega_sim_port port_results[RANDOM_MAX_PORTS];
	struct omega_sim_result result;
	uint32_t answered = 0;

	for (uint32_t i = 0; i < count; i++)
		addends[i] = 1 + test_random() % most_addend;
	if (most_addend > 1)
		sim.addends = SIM_ARRAY(addends, count);
	sim.accesses = SIM_ARRAY(accesses, count);
	sim.ports = SIM_ARRAY(port_results, ports);
	result = run_on(engine, sim);

	for (uint32_t i = 0; i < count; i++) {
		const struct omega_sim_access *access = &accesses[i];

		CHECK_EQ(!!access->fate, port_results[i / sim.quota].flags & OMEGA_SIM_PORT_SOURCE);
		CHECK(!access->hot || access->dst == sim.hot_port);
		if (access->fate == OMEGA_SIM_DELIVERED)
			steps[answered++] = (struct step) {
				access->hot ? ports : access->dst, access->value, addends[i]
			};
	}
	CHECK_EQ(answered, result.delivered);
	CHECK_EQ(answered + result.unreachable, result.all.sources * sim.quota);
	CHECK(sim.faults.count || !result.unreachable);

	qsort(steps, answered, sizeof(*steps), compare_steps);
	for (uint32_t i = 0; i < answered; i++) {
		CHECK_EQ(steps[i].before, words[steps[i].word]);
		words[steps[i].word] += steps[i].addend;
	}
	CHECK_EQ(result.hot_word, words[ports]);
	for (uint32_t port = 0; port < ports; port++)
		CHECK_EQ(port_results[port].word, words[port]);
	if (most_addend == 1 && sim.hot_fraction == OMEGA_SIM_ONE)
		CHECK_EQ(result.hot_word, count);

	free(accesses);
	free(addends);
	free(steps);
	return result.combined;
}

/* Every processor adds 1 to the hot word @quota times, at full speed. */
void check_counting(enum omega_engine engine, uint32_t quota)
{
	static const struct { uint32_t buffer, wait_buffer; } sizes[] = {
		{ 1, 0 }, { 4, 0 }, { 1, 1 }, { 2, 1 }, { 4, 6 },
	};
	const uint32_t both_flags = OMEGA_SIM_OUTPUT_QUEUES | OMEGA_SIM_INSTANT_CREDIT;
	struct omega_sim sim = sim_request(OMEGA_SIM_RETRY, 64, 2, 1);

	sim_use_quota(&sim, quota);
	sim_use_memory(&sim, 0);
	sim.hot_fraction = OMEGA_SIM_ONE;
	sim.hot_port = 37;
	check_serial(engine, sim, 1);

	sim.flow = OMEGA_SIM_BUFFERED;
	for (uint32_t flags = 0; flags <= both_flags; flags++) {
		for (size_t i = 0; i < ARRAY_LENGTH(sizes); i++) {
			sim.flags = flags;
			sim.buffer = sizes[i].buffer;
			sim_use_memory(&sim, sizes[i].wait_buffer);
			/* A request needs a free slot, so a queue of one combines nothing. */
			CHECK_EQ(check_serial(engine, sim, 1) > 0,
				 sim.wait_buffer && sim.buffer > 1);
		}
	}
}

void check_random_addends(enum omega_engine engine, unsigned int runs)
{
	uint64_t combined = 0;
	struct random_run run;

	while (runs--) {
		random_network(&run, one_in(5) ? OMEGA_SIM_RETRY : OMEGA_SIM_BUFFERED);
		random_traffic(&run);
		random_memory(&run);
		if (one_in(3))
			random_planes(&run);
		if (one_in(5))
			random_faults(&run);
		sim_use_quota(&run.sim, from_to(1, 20));
		run.sim.hot_fraction = from_to(0, OMEGA_SIM_ONE);
		combined += check_serial(engine, run.sim, 1ULL << 50);
	}
	CHECK(combined > 0);
}
