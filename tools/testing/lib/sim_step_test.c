// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Networks that are stepped: through the library, and with paths as the module has them. */
#include <libomega_step.h>

#include <linux/err.h>

#include "core/budget.h"
#include "sim/step.h"
#include "simulator_checks.h"

static struct omega_sim stepped(struct omega_sim sim)
{
	sim_use_trace(&sim, NULL, 0);
	sim.trace = (struct omega_sim_array) {};
	return sim;
}

/* One cycle, a few, or straight past the next event; but not beyond @limit. */
static uint64_t random_stride(const struct omega_step *step, uint64_t limit)
{
	const uint64_t now = omega_step_now(step), next = omega_step_next(step);
	uint64_t until = now + 1 + test_random_below(2) * test_random_below(9);

	CHECK(next >= now);
	if (test_random_below(2))
		until = next == OMEGA_SIM_NEVER ? limit : next + 1;
	return (until < limit ? until : limit) - now;
}

static void step_by_hand(const struct random_run *run, const struct omega_sim_delivery *replayed)
{
	const struct omega_sim options = stepped(run->sim);
	const uint32_t count = run->sim.trace.count;
	struct omega_step *step = omega_step_new(&options, count);
	bool seen[RANDOM_MAX_LINES] = {};
	uint32_t injected = 0, taken = 0;

	CHECK(step);
	while (taken < count) {
		const struct omega_sim_packet *line = &run->trace[injected];
		uint64_t earliest = omega_step_next(step);
		struct omega_sim_arrival arrival;

		if (injected < count && line->cycle == omega_step_now(step)) {
			CHECK_EQ(omega_step_inject(step, line->src, line->dst, line->length,
						   ~(uint64_t)injected++), 0);
			continue;
		}
		CHECK(injected < count || earliest != OMEGA_SIM_NEVER);
		CHECK_EQ(omega_step_advance(step, random_stride(step, injected < count ?
								line->cycle : UINT64_MAX)), 0);

		for (; omega_step_take(step, &arrival); taken++) {
			const uint64_t i = ~arrival.id;

			CHECK(i < injected && !seen[i]);
			seen[i] = true;
			CHECK(arrival.cycle >= earliest && arrival.cycle < omega_step_now(step));
			earliest = arrival.cycle;
			CHECK_EQ(arrival.delivery.fate, replayed[i].fate);
			CHECK_EQ(arrival.delivery.latency, replayed[i].latency);
			CHECK_EQ(arrival.delivery.network_latency, replayed[i].network_latency);
			CHECK_EQ(arrival.delivery.path, replayed[i].path);
			if (replayed[i].fate == OMEGA_SIM_DELIVERED)
				CHECK_EQ(arrival.cycle, run->trace[i].cycle + replayed[i].latency);
		}
	}
	CHECK(omega_step_next(step) == OMEGA_SIM_NEVER);
	omega_step_free(step);
}

TEST(stepping_by_hand_gives_what_replaying_does)
{
	struct omega_sim_delivery deliveries[RANDOM_MAX_LINES];
	struct random_run run;

	for (int i = 0; i < 2000; i++) {
		struct omega_sim replay;

		random_any_network(&run);
		random_trace(&run);
		if (i % 2)
			random_lengths(&run);
		if (i % 5 == 0)
			random_planes(&run);
		if (i % 3 == 0)
			random_faults(&run);
		if (run.sim.flow == OMEGA_SIM_RETRY && i % 20 == 0)
			run.sim.backoff = 10000;
		replay = run.sim;
		replay.deliveries = SIM_ARRAY(deliveries, replay.trace.count);
		run_embedded(replay);
		step_by_hand(&run, deliveries);
	}
}

TEST(slots_backlogs_and_queues_can_be_watched)
{
	const struct omega_sim options = stepped(sim_request(OMEGA_SIM_BUFFERED, 2, 2, 1));
	struct omega_step *step = omega_step_new(&options, 3);
	struct omega_sim_arrival arrival;

	CHECK_EQ(omega_step_inject(step, 0, 1, 50, 0), 0);
	CHECK_EQ(omega_step_inject(step, 1, 1, 50, 1), 0);
	CHECK_EQ(omega_step_inject(step, 1, 0, 0, 2), 0);
	CHECK_ERRNO(omega_step_inject(step, 0, 0, 0, 3), EAGAIN);

	/* Each source gets every other cycle, so its queue of 4 has 4 and 3 by turns. */
	CHECK_EQ(omega_step_advance(step, 20), 0);
	CHECK_EQ(omega_step_waiting(step, 0), 1);
	CHECK_EQ(omega_step_waiting(step, 1), 2);
	CHECK_EQ(omega_step_occupancy(step, 0) + omega_step_occupancy(step, 1), 7);
	CHECK_EQ(omega_step_occupancy(step, 3), 0);
	CHECK(!omega_step_take(step, &arrival));

	CHECK_EQ(omega_step_advance(step, 1000), 0);
	CHECK_EQ(omega_step_waiting(step, 1), 0);
	CHECK_ERRNO(omega_step_inject(step, 0, 0, 0, 3), EAGAIN);
	for (uint32_t id = 0; id < 3; id++) {
		CHECK(omega_step_take(step, &arrival));
		CHECK_EQ(arrival.id, id);
		CHECK_EQ(arrival.cycle, 99 + id);
		CHECK_EQ(omega_step_inject(step, 0, 0, 0, 3), 0);
	}
	omega_step_free(step);
}

/*
 * Two sources send to one port, which gets a flit in every cycle. The packets of source 0
 * take both its lanes and stream through, while those of source 1 fill theirs.
 */
TEST(the_flits_in_the_lanes_can_be_watched)
{
	struct omega_sim options = stepped(sim_request(OMEGA_SIM_WORMHOLE, 2, 2, 1));
	struct omega_sim_arrival arrival;
	struct omega_step *step;

	options.lanes = 2;
	options.flags = OMEGA_SIM_INSTANT_CREDIT;
	step = omega_step_new(&options, 4);
	for (uint32_t id = 0; id < 4; id++)
		CHECK_EQ(omega_step_inject(step, id % 2, 0, 100, id), 0);
	CHECK_EQ(omega_step_advance(step, 50), 0);
	CHECK_EQ(omega_step_occupancy(step, 0), 1);
	CHECK_EQ(omega_step_occupancy(step, 1), 2 * options.buffer);

	CHECK_EQ(omega_step_advance(step, 1000), 0);
	CHECK_EQ(omega_step_occupancy(step, 0) + omega_step_occupancy(step, 1), 0);
	for (uint32_t taken = 0; taken < 4; taken++)
		CHECK(omega_step_take(step, &arrival));
	CHECK_EQ(arrival.cycle, 400);
	omega_step_free(step);
}

TEST(bad_steps_are_refused)
{
	struct omega_sim options = sim_request(OMEGA_SIM_DROP, 8, 2, 1);
	struct omega_step *step;

	CHECK(!omega_step_new(&options, 1) && errno == EINVAL);
	options = stepped(options);
	CHECK(!omega_step_new(&options, 0) && errno == EINVAL);
	CHECK(!omega_step_new(&options, OMEGA_SIM_MAX_PACKETS) && errno == E2BIG);
	step = omega_step_new(&options, 1);
	CHECK_ERRNO(omega_step_inject(step, 8, 0, 0, 0), ERANGE);
	CHECK_ERRNO(omega_step_inject(step, 0, 8, 0, 0), ERANGE);
	CHECK_ERRNO(omega_step_inject(step, 0, 0, OMEGA_SIM_MAX_TRACE_LENGTH + 1, 0), E2BIG);
	CHECK_ERRNO(omega_step_waiting(step, 8), ERANGE);
	CHECK_ERRNO(omega_step_occupancy(step, 4 * 8), ERANGE);
	CHECK_EQ(omega_step_advance(step, OMEGA_SIM_MAX_TRACE_CYCLE), 0);
	CHECK_ERRNO(omega_step_advance(step, 1), E2BIG);
	omega_step_free(step);
}

/* Source 0 always has two packets waiting, so its link is never idle. */
TEST(a_network_that_never_rests_outlives_32_bits)
{
	/* Wormhole would move 5 billion flits; it stores no time. The fourth round is DAMQ. */
	for (uint32_t round = 0; round < 4; round++) {
		const uint32_t flow = round % 3;
		struct omega_sim options = stepped(sim_request(flow, 4, 2, 1));
		const uint64_t length = OMEGA_SIM_MAX_LENGTH, packets = (5ULL << 30) / length;
		const uint64_t idle = length + (flow == OMEGA_SIM_BUFFERED);
		struct omega_sim_arrival arrival;
		struct omega_step *step;

		options.length = length;
		options.planes = 2;
		options.flags = round == 3 ? OMEGA_SIM_DAMQ : 0;
		step = omega_step_new(&options, 4);
		for (uint64_t id = 0; id < packets; id++) {
			CHECK_EQ(omega_step_inject(step, 0, 1, 0, id), 0);
			if (id < 2)
				continue;
			CHECK_EQ(omega_step_advance(step, length), 0);
			if (id == 2)
				continue;
			CHECK(omega_step_take(step, &arrival));
			CHECK_EQ(arrival.id, id - 3);
			CHECK_EQ(arrival.cycle, arrival.id * length + idle);
			CHECK_EQ(arrival.delivery.network_latency, idle);
			CHECK_EQ(arrival.delivery.latency, (id < 5 ? id - 3 : 2) * length + idle);
		}
		omega_step_free(step);
	}
}

/* The two paths of a network of 4 ports with an extra stage. */
struct paths {
	enum omega_path_state states[2];
	unsigned int asked;
};

static enum omega_path_state path_state(void *context, u64 route)
{
	struct paths *paths = context;

	paths->asked++;
	return paths->states[route >> 2 & 1];
}

static struct omega_sim_arrival next_arrival(struct sim *sim)
{
	struct omega_sim_arrival arrival;

	CHECK_EQ(omega_sim_advance_to_arrival(sim, OMEGA_SIM_MAX_TRACE_CYCLE), 0);
	CHECK(omega_sim_take(sim, &arrival));
	CHECK_EQ(arrival.cycle + 1, omega_sim_now(sim));
	return arrival;
}

static void check_paths(struct omega_sim options)
{
	struct paths paths = { { OMEGA_PATH_HELD, OMEGA_PATH_BROKEN }, 0 };
	const struct omega_sim_owner owner = { 2, path_state, &paths };
	struct omega_budget budget = { .limit = OMEGA_FILE_BYTES };
	struct sim *sim = omega_sim_create(&options, &owner, &budget);
	struct omega_sim_arrival arrival;

	CHECK(!IS_ERR(sim));
	CHECK_EQ(omega_sim_inject(sim, 1, 2, 3, 7), 0);
	CHECK_EQ(omega_sim_advance_to_arrival(sim, 100), 0);
	CHECK(omega_sim_now(sim) < 5 && omega_sim_next(sim) == OMEGA_SIM_NEVER);
	paths.asked = 0;
	CHECK_EQ(omega_sim_advance(sim, 1000000), 0);
	CHECK_EQ(paths.asked, 0);
	CHECK_EQ(omega_sim_waiting(sim, 1), 1);

	paths.states[1] = OMEGA_PATH_OPEN;
	omega_sim_paths_changed(sim);
	arrival = next_arrival(sim);
	CHECK_EQ(arrival.delivery.fate, OMEGA_SIM_DELIVERED);
	CHECK_EQ(arrival.delivery.path, 1);
	CHECK_EQ(arrival.delivery.latency, 1000000 + (options.buffer ? 5 : 3));

	paths.states[1] = OMEGA_PATH_HELD;
	CHECK_EQ(omega_sim_inject(sim, 1, 2, 3, 8), 0);
	CHECK_EQ(omega_sim_advance(sim, 1ULL << 36), 0);
	paths.states[0] = OMEGA_PATH_BROKEN;
	paths.states[1] = OMEGA_PATH_BROKEN;
	omega_sim_paths_changed(sim);
	arrival = next_arrival(sim);
	CHECK_EQ(arrival.delivery.fate, OMEGA_SIM_UNREACHABLE);
	CHECK(arrival.cycle >= 1ULL << 36 && arrival.cycle < (1ULL << 36) + 3);

	omega_sim_destroy(sim);
	CHECK_EQ(atomic_long_read(&budget.used), 0);
}

TEST(a_packet_waits_at_no_cost_for_a_held_path_and_gives_up_on_broken_ones)
{
	for (uint32_t flow = 0; flow < SIM_FLOWS; flow++) {
		struct omega_sim options = stepped(sim_request(flow, 4, 2, 1));

		options.network.extra_stages = 1;
		check_paths(options);
	}
}

TEST(a_packet_that_must_try_again_asks_again)
{
	const struct omega_sim options = stepped(sim_request(OMEGA_SIM_RETRY, 2, 2, 1));

	for (enum omega_path_state state = OMEGA_PATH_HELD; state <= OMEGA_PATH_BROKEN; state++) {
		struct paths paths = {};
		const struct omega_sim_owner owner = { 2, path_state, &paths };
		struct omega_budget budget = { .limit = OMEGA_FILE_BYTES };
		struct sim *sim = omega_sim_create(&options, &owner, &budget);
		const bool held = state == OMEGA_PATH_HELD;
		struct omega_sim_arrival first, second;

		CHECK_EQ(omega_sim_inject(sim, 0, 0, 0, 0) + omega_sim_inject(sim, 1, 0, 0, 1), 0);
		CHECK_EQ(omega_sim_advance(sim, 1), 0);
		paths.states[0] = state;
		CHECK_EQ(omega_sim_advance(sim, 50), 0);
		paths.states[0] = OMEGA_PATH_OPEN;
		omega_sim_paths_changed(sim);
		CHECK_EQ(omega_sim_advance(sim, 100), 0);

		CHECK(omega_sim_take(sim, &first) && omega_sim_take(sim, &second));
		CHECK_EQ(first.delivery.latency, 1);
		CHECK_EQ(second.delivery.fate, held ? OMEGA_SIM_DELIVERED : OMEGA_SIM_UNREACHABLE);
		CHECK_EQ(second.cycle, held ? 51 : 1);
		omega_sim_destroy(sim);
	}
}
