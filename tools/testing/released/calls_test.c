// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Every call of release 1.0, built against a frozen copy of its header. Each struct
 * and array ends where memory does, so the module faults if it takes one for longer.
 */
/* This comes first, so that its guard keeps today's header out. */
#include "include/uapi/omega.h"
#include "raw.h"

#ifdef OMEGA_FEATURE_JOBS
#error "This must be built against the released header"
#endif

#define ROOM(type, count)	edge_memory((count) * sizeof(type), PROT_READ | PROT_WRITE)
#define TIGHT(name, ...)	tight(ARG(name, __VA_ARGS__), sizeof(struct omega_##name))

static struct omega_sim_array array(const void *items, uint32_t count, uint32_t size)
{
	return (struct omega_sim_array) { (uintptr_t)items, count, size };
}

static void *tight(const void *original, size_t bytes)
{
	return memcpy(ROOM(char, bytes), original, bytes);
}

TEST(circuits)
{
	static const struct omega_request wanted[] = { { 4, 2, 0, 0 }, { 1, 7, 0, 0 } };
	struct omega_connect *connect = TIGHT(connect, .request = REQUEST(0, 3));
	struct omega_answer *answers = ROOM(struct omega_answer, 2);
	struct omega_info *info = TIGHT(info);
	struct omega_release *release;
	const int fd = open_shared();

	CHECK_EQ(ioctl(fd, OMEGA_IOC_INFO, info), 0);
	CHECK(info->version == OMEGA_ABI_VERSION && info->network.ports == 8);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_CONNECT, connect), 0);
	CHECK_EQ(connect->answer.status, OMEGA_GRANTED);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_CONNECT_BATCH,
		       TIGHT(connect_batch, .count = 2, .answers = (uintptr_t)answers,
			     .requests = (uintptr_t)tight(wanted, sizeof(wanted)))), 0);
	CHECK(answers[0].status == OMEGA_BLOCKED && answers[0].link == LINK('A', 1, 0));
	CHECK_EQ(answers[1].status, OMEGA_GRANTED);

	release = TIGHT(release, .handle = connect->answer.handle);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_RELEASE, release), 0);
	CHECK_EQ(release->refusals, 1);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_RELEASE_BATCH,
		       TIGHT(release_batch, .count = 1,
			     .handles = (uintptr_t)&answers[1].handle)), 0);
	CHECK_EQ(counters_of(fd).active, 0);
}

TEST(a_private_fabric_its_faults_and_a_snapshot)
{
	const struct omega_fault fault = { OMEGA_FAULT_SWITCH, 16 + 3 };
	struct omega_stage_state *stages = ROOM(struct omega_stage_state, 2);
	struct omega_circuit_state *circuits = ROOM(struct omega_circuit_state, 16);
	struct omega_link_state *links = ROOM(struct omega_link_state, 3 * 16);
	struct omega_snapshot *snapshot = TIGHT(snapshot, .stages = (uintptr_t)stages,
						.circuits = (uintptr_t)circuits,
						.links = (uintptr_t)links);
	struct omega_fault *listed = ROOM(struct omega_fault, 1);
	const int fd = open_shared();

	CHECK_EQ(ioctl(fd, OMEGA_IOC_PRIVATE, TIGHT(private, .network = { 16, 4, 0, 0 })), 0);
	hold(fd, 15, 15);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_SET_FAULTS,
		       TIGHT(faults, .count = 1, .faults = (uintptr_t)&fault)), 0);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_GET_FAULTS,
		       TIGHT(faults, .count = 1, .faults = (uintptr_t)listed)), 0);
	CHECK(listed->kind == fault.kind && listed->index == fault.index);

	CHECK_EQ(ioctl(fd, OMEGA_IOC_SNAPSHOT, snapshot), 0);
	CHECK(snapshot->counters.active == 1 && stages[1].busy_links == 1);
	CHECK_EQ(circuits[15].flags, OMEGA_CIRCUIT_MINE | OMEGA_CIRCUIT_CUT);
	CHECK(links[47].holder == 15 && links[47].faults == OMEGA_FAULT_SWITCH);
}

TEST(messages)
{
	char *got = ROOM(char, 5);
	struct omega_receive *receive = TIGHT(receive, .data = (uintptr_t)got, .capacity = 5);
	struct omega_totals *before = TIGHT(totals), *after = TIGHT(totals);
	const int from = open_shared(), to = open_shared();

	CHECK_EQ(ioctl(to, OMEGA_IOC_TOTALS, before), 0);
	CHECK_EQ(ioctl(to, OMEGA_IOC_LISTEN, TIGHT(listen, .port = 2)), 0);
	for (int round = 0; round < 2; round++) {
		const uint64_t handle = hold(from, 1, 2);

		/* Once the release returns, the message is there and the links are free. */
		CHECK_EQ(ioctl(from, OMEGA_IOC_SEND,
			       TIGHT(send, .flags = OMEGA_MESSAGE_DONTWAIT, .handle = handle,
				     .data = (uintptr_t)"hello", .length = 5)), 0);
		release(from, handle);
		CHECK_EQ(counters_of(from).active, 0);
		CHECK_EQ(ioctl(to, OMEGA_IOC_RECEIVE, receive), 0);
		CHECK(receive->src == 1 && !memcmp(got, "hello", 5));
	}
	CHECK_EQ(ioctl(from, OMEGA_IOC_DRAIN, TIGHT(drain)), 0);
	CHECK_EQ(ioctl(to, OMEGA_IOC_TOTALS, after), 0);
	CHECK_EQ(after->bytes, before->bytes + 10);
}

TEST(a_trace_with_items_of_their_first_size)
{
	static const struct omega_sim_packet lines[] = { { 0, 0, 3 }, { 10, 4, 2 }, { 20, 7, 7 } };
	const struct omega_sim_packet *trace = tight(lines, sizeof(lines));
	struct omega_sim_delivery *deliveries = ROOM(struct omega_sim_delivery, 3);
	struct omega_sim_result *result = ROOM(struct omega_sim_result, 1);
	struct omega_sim_port *ports = ROOM(struct omega_sim_port, 8);
	struct omega_sim_stage *stages = ROOM(struct omega_sim_stage, 3);
	struct omega_sim_link *links = ROOM(struct omega_sim_link, 4 * 8);

	CHECK_EQ(ioctl(open_shared(), OMEGA_IOC_SIMULATE,
		       TIGHT(sim, .network = { 8, 2, 0, 0 }, .length = 1, .buffer = 4,
			     .trace = array(trace, 3, sizeof(*trace)),
			     .deliveries = array(deliveries, 3, sizeof(*deliveries)),
			     .result = array(result, 1, sizeof(*result)),
			     .ports = array(ports, 8, sizeof(*ports)),
			     .stages = array(stages, 3, sizeof(*stages)),
			     .links = array(links, 4 * 8, sizeof(*links)))), 0);
	CHECK(result->delivered == 3 && result->hops == 9 && stages[2].packets == 3);
	for (int i = 0; i < 3; i++) {
		CHECK(deliveries[i].fate == OMEGA_SIM_DELIVERED && deliveries[i].latency == 3);
		CHECK(ports[lines[i].src].sent == 1 && ports[lines[i].dst].received == 1);
		CHECK(links[lines[i].src].packets == 1 && links[24 + lines[i].dst].packets == 1);
	}
}

TEST(fetch_and_adds)
{
	struct omega_sim_access *accesses = ROOM(struct omega_sim_access, 8);
	struct omega_sim_result *result = ROOM(struct omega_sim_result, 1);
	uint64_t *addends = ROOM(uint64_t, 8), seen = 0;

	for (int i = 0; i < 8; i++)
		addends[i] = 1;
	CHECK_EQ(ioctl(open_shared(), OMEGA_IOC_SIMULATE,
		       TIGHT(sim, .flags = OMEGA_SIM_MEMORY, .network = { 8, 2, 0, 0 }, .length = 1,
			     .buffer = 4, .quota = 1, .load = OMEGA_SIM_ONE, .memory_cycles = 1,
			     .hot_fraction = OMEGA_SIM_ONE,
			     .addends = array(addends, 8, sizeof(*addends)),
			     .result = array(result, 1, sizeof(*result)),
			     .accesses = array(accesses, 8, sizeof(*accesses)))), 0);
	for (int i = 0; i < 8; i++)
		seen |= 1 << accesses[i].value;
	CHECK(result->hot_word == 8 && seen == 0xff);
}
