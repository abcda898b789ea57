// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Circuits, sets, multicasts and faults, through the device. */
#include "raw.h"

TEST(info_and_sysfs_describe_the_shared_fabric)
{
	const struct omega_info info = info_of(open_shared());

	CHECK_EQ(info.version, OMEGA_ABI_VERSION);
	CHECK_EQ(info.features, OMEGA_FEATURE_FABRIC | OMEGA_FEATURE_SIMULATE |
				 OMEGA_FEATURE_MESSAGES | OMEGA_FEATURE_JOBS | OMEGA_FEATURE_HOSTS);
	CHECK(info.network.ports == 8 && sysfs_read("ports") == 8);
	CHECK(info.network.radix == 2 && sysfs_read("radix") == 2);
	CHECK(info.stages == 3 && sysfs_read("stages") == 3);
	CHECK(info.paths == 1 && sysfs_read("extra_stages") == 0);
	CHECK_EQ(info.link_mbps, sysfs_read("link_mbps"));
	CHECK_EQ(info.state, 0);
	CHECK_EQ(info.file_bytes, 256 << 20);
	CHECK(info.module_bytes && info.module_bytes <= 1 << 30);
}

TEST(xor_tag_011_from_1_sets_A2_straight_B3_and_C2_crossed)
{
	const int fd = open_shared();
	const struct omega_answer answer = ask(fd, (struct omega_request) {
						1, 3, 0, OMEGA_REQUEST_XOR });
	struct omega_link_state links[32];

	CHECK(answer.status == OMEGA_GRANTED && answer.dst == 2);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_SNAPSHOT, ARG(snapshot, .links = (uintptr_t)links)), 0);
	CHECK(links[LINK('A', 2, 0)].holder == 1 && links[LINK('A', 2, 0)].input == 0);
	CHECK(links[LINK('B', 3, 1)].holder == 1 && links[LINK('B', 3, 1)].input == 0);
	CHECK(links[LINK('C', 2, 0)].holder == 1 && links[LINK('C', 2, 0)].input == 1);
}

TEST(a_refusal_names_the_link_and_moves_the_counters)
{
	const int fd = open_shared();
	const struct omega_counters before = counters_of(fd);
	const uint64_t blocked = sysfs_read("stage0/blocked");
	struct omega_release *done = ARG(release, .handle = hold(fd, 0, 3));
	const struct omega_answer answer = ask(open_shared(), REQUEST(4, 2));

	CHECK(answer.status == OMEGA_BLOCKED && !answer.handle);
	CHECK_EQ(answer.link, LINK('A', 1, 0));
	CHECK(answer.holder_src == 0 && answer.holder_dst == 3);
	CHECK_EQ(sysfs_read("statistics/requests"), before.requests + 2);
	CHECK_EQ(sysfs_read("statistics/granted"), before.granted + 1);
	CHECK_EQ(sysfs_read("statistics/blocked"), before.blocked + 1);
	CHECK_EQ(sysfs_read("statistics/active"), 1);
	CHECK_EQ(sysfs_read("stage0/blocked"), blocked + 1);
	CHECK_EQ(sysfs_read("stage2/busy_links"), 1);

	CHECK_EQ(ioctl(fd, OMEGA_IOC_RELEASE, done), 0);
	CHECK_EQ(done->refusals, 1);
	CHECK_EQ(sysfs_read("statistics/released"), before.released + 1);
	CHECK_EQ(sysfs_read("stage2/busy_links"), 0);
}

TEST(a_batch_is_answered_in_order)
{
	const struct omega_request requests[] = { REQUEST(0, 0), REQUEST(2, 1), REQUEST(6, 2) };
	const int fd = open_shared();
	struct omega_answer answers[3];
	uint64_t handles[4];
	struct omega_release_batch *batch = ARG(release_batch, .count = 4,
						.handles = (uintptr_t)handles);

	CHECK_EQ(ask_batch(fd, 0, requests, 3, answers), 0);
	for (int i = 0; i < 3; i++) {
		CHECK_EQ(answers[i].status, i == 1 ? OMEGA_BLOCKED : OMEGA_GRANTED);
		handles[i] = answers[i].handle;
	}

	handles[3] = handles[0];
	CHECK_ERRNO(ioctl(fd, OMEGA_IOC_RELEASE_BATCH, batch), ENOENT);
	CHECK_EQ(batch->done, 3);
	CHECK_EQ(counters_of(fd).active, 0);
}

TEST(a_new_pass_releases_the_circuits_of_this_file_alone)
{
	const struct omega_request requests[] = {
		REQUEST(0, 3), REQUEST(4, 2),
		{ 4, 6, 0, OMEGA_REQUEST_NEW_PASS | OMEGA_REQUEST_XOR },
		REQUEST(0, 3), REQUEST(6, 7),
	};
	const int fd = open_shared();
	struct omega_answer answers[5];

	hold(open_shared(), 7, 7);
	CHECK_EQ(ask_batch(fd, 0, requests, 5, answers), 0);
	for (int i = 0; i < 5; i++)
		CHECK_EQ(answers[i].status, i == 0 || i == 2 ? OMEGA_GRANTED : OMEGA_BLOCKED);
	CHECK(answers[3].holder_src == 4 && answers[4].holder_src == 7);
	CHECK_EQ(counters_of(fd).active, 2);
}

/* Each pass grants 0:3 and blocks 4:2. The same as a set is withdrawn, at 2^16 grants too. */
TEST(a_link_counts_past_sixteen_bits)
{
	static struct omega_request requests[2 * 0xffff];
	static struct omega_answer answers[ARRAY_LENGTH(requests)];
	const struct omega_request set[] = { REQUEST(0, 3), REQUEST(4, 2) };
	const int fd = open_private(8, 2, 0);
	struct omega_link_state links[32];

	for (size_t i = 0; i < ARRAY_LENGTH(requests); i++) {
		requests[i] = set[i % 2];
		requests[i].flags = i % 2 ? 0 : OMEGA_REQUEST_NEW_PASS;
	}
	for (uint64_t round = 1; round <= 3; round++) {
		CHECK_EQ(ask_batch(fd, 0, requests, ARRAY_LENGTH(requests), answers), 0);
		release(fd, answers[ARRAY_LENGTH(requests) - 2].handle);
		CHECK_EQ(ask_batch(fd, OMEGA_BATCH_ALL_OR_NONE, set, 2, answers), 0);
		CHECK(!ioctl(fd, OMEGA_IOC_SNAPSHOT, ARG(snapshot, .links = (uintptr_t)links)));
		CHECK_EQ(links[LINK('A', 1, 0)].granted, round * 0xffff);
		CHECK_EQ(links[LINK('A', 1, 0)].blocked, round * 0x10000);
	}
}

TEST(an_interrupted_batch_says_how_far_it_got)
{
	const uint32_t count = OMEGA_MAX_BATCH;
	const int fd = open_private(8, 2, 0);
	struct omega_answer *answers = calloc(count, sizeof(*answers));
	struct omega_connect_batch *batch = ARG(connect_batch, .count = count,
		.requests = (uintptr_t)calloc(count, sizeof(struct omega_request)),
		.answers = (uintptr_t)answers);

	interrupt_every(2000, SA_RESTART);
	CHECK_ERRNO(ioctl(fd, OMEGA_IOC_CONNECT_BATCH, batch), EINTR);
	interrupt_every(0, 0);
	CHECK(batch->done > 0 && batch->done < count);
	CHECK_EQ(counters_of(fd).requests, batch->done);
	CHECK_EQ(answers[batch->done - 1].status, OMEGA_BLOCKED);
	CHECK_EQ(answers[batch->done].status, 0);
}

TEST(the_last_close_releases)
{
	const int fd = open_shared(), copy = dup(fd), other = open_shared();
	pid_t child;

	hold(fd, 0, 3);
	hold(other, 7, 7);
	close(fd);
	child = spawn();
	if (!child)
		pause();
	close(copy);
	CHECK_EQ(sysfs_read("statistics/active"), 2);
	kill_and_reap(child);
	CHECK_EQ(sysfs_read("statistics/active"), 1);
	hold(other, 4, 2);
}

TEST(releasing_all_finds_circuits_however_they_are_spread)
{
	static struct omega_request requests[OMEGA_MAX_PORTS];
	static struct omega_answer answers[OMEGA_MAX_PORTS];
	const int fd = open_private(OMEGA_MAX_PORTS, 16, 0);

	for (uint32_t gap = 8; gap <= OMEGA_MAX_PORTS; gap *= 16) {
		uint32_t count = 0;

		/* Dense at first, then ever sparser, and always with the last port. */
		for (uint32_t port = 0; port < OMEGA_MAX_PORTS; port++)
			if (port < 200 || port == OMEGA_MAX_PORTS - 1 || !test_random_below(gap))
				requests[count++] = REQUEST(port, port);
		CHECK_EQ(ask_batch(fd, 0, requests, count, answers), 0);
		CHECK_EQ(counters_of(fd).active, count);
		CHECK_EQ(ioctl(fd, OMEGA_IOC_RELEASE_BATCH,
			       ARG(release_batch, .flags = OMEGA_RELEASE_ALL)), 0);
		CHECK_EQ(counters_of(fd).active, 0);
	}
}

TEST(a_private_fabric_comes_first_and_once_and_is_apart)
{
	const struct omega_private *private = ARG(private, .network = { 32, 4, 1, 0 });
	const int fd = open_shared(), late = open_shared();
	struct omega_info info;
	uint64_t requests;

	hold(late, 0, 3);
	requests = sysfs_read("statistics/requests");
	CHECK_ERRNO(ioctl(late, OMEGA_IOC_PRIVATE, private), EBUSY);

	info_of(fd);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_PRIVATE, private), 0);
	CHECK_ERRNO(ioctl(fd, OMEGA_IOC_PRIVATE, private), EBUSY);
	info = info_of(fd);
	CHECK(info.state == OMEGA_INFO_PRIVATE && info.stages == 4 && info.paths == 4);

	hold(fd, 0, 31);
	CHECK_EQ(sysfs_read("statistics/requests"), requests);
	CHECK_ERRNO(ioctl(fd, OMEGA_IOC_LISTEN, ARG(listen)), EOPNOTSUPP);
}

TEST(a_set_is_granted_whole_or_says_who_met_what)
{
	static const uint32_t one_pass[] = { 7, 3, 0, 1, 2, 5, 4, 6 };
	static const uint32_t two_passes[] = { 6, 5, 2, 0, 7, 1, 4, 3 };
	const int fd = open_private(8, 2, 0);
	struct omega_request requests[8];
	struct omega_answer answers[8];

	for (uint32_t src = 0; src < 8; src++)
		requests[src] = REQUEST(src, two_passes[src]);
	CHECK_EQ(ask_batch(fd, OMEGA_BATCH_ALL_OR_NONE, requests, 8, answers), 0);
	for (uint32_t src = 0; src < 8; src++) {
		CHECK_EQ(answers[src].status, src == 4 ? OMEGA_BLOCKED : OMEGA_WITHDRAWN);
		CHECK_EQ(answers[src].handle, 0);
	}
	CHECK(answers[4].link == LINK('A', 1, 1) && answers[4].holder_src == 0);
	CHECK(counters_of(fd).withdrawn == 7 && counters_of(fd).granted == 0);

	for (uint32_t src = 0; src < 8; src++)
		requests[src] = REQUEST(src, one_pass[src]);
	CHECK_EQ(ask_batch(fd, OMEGA_BATCH_ALL_OR_NONE, requests, 8, answers), 0);
	CHECK_EQ(counters_of(fd).active, 8);
}

TEST(a_broadcast_is_one_circuit_even_across_chunks)
{
	static struct omega_request requests[1 + 1024];
	static struct omega_answer answers[1 + 1024];
	struct omega_stage_state stages[10];
	const int fd = open_private(1024, 2, 0);

	requests[0] = REQUEST(5, 0);
	for (uint32_t dst = 1; dst < 1024; dst++)
		requests[dst] = BRANCH(5, dst);
	requests[1024] = REQUEST(6, 1023);
	CHECK_EQ(ask_batch(fd, 0, requests, 1025, answers), 0);
	CHECK(answers[1023].status == OMEGA_GRANTED && !answers[1023].handle);
	CHECK(answers[1024].status == OMEGA_BLOCKED && answers[1024].holder_src == 5);
	CHECK_EQ(counters_of(fd).requests, 2);

	for (int held = 1; held >= 0; held--) {
		CHECK_EQ(ioctl(fd, OMEGA_IOC_SNAPSHOT,
			       ARG(snapshot, .stages = (uintptr_t)stages)), 0);
		for (int stage = 0; stage < 10; stage++)
			CHECK_EQ(stages[stage].busy_links, held * (2 << stage));
		if (held)
			release(fd, answers[0].handle);
	}
}

TEST(a_fault_cuts_a_circuit_which_keeps_its_links)
{
	const int fd = open_private(8, 2, 1);
	struct omega_circuit_state circuits[8];
	struct omega_answer answer;

	/* Path 0 of 0:0 runs along the top; path 1 leaves it at once. */
	answer = ask(fd, REQUEST(0, 0));
	set_link(fd, LINK('B', 1, 0), true);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_SNAPSHOT, ARG(snapshot, .circuits = (uintptr_t)circuits)), 0);
	CHECK_EQ(circuits[0].flags, OMEGA_CIRCUIT_MINE | OMEGA_CIRCUIT_CUT);
	CHECK_EQ(ask(fd, REQUEST(1, 0)).status, OMEGA_BLOCKED);

	release(fd, answer.handle);
	answer = ask(fd, (struct omega_request) { 0, 0, 0, OMEGA_REQUEST_PATH });
	CHECK(answer.status == OMEGA_UNREACHABLE && answer.link == LINK('B', 1, 0));
	answer = ask(fd, REQUEST(0, 0));
	CHECK(answer.status == OMEGA_GRANTED && answer.path == 1);
}

TEST(faults_are_listed_once_each_in_order)
{
	const struct omega_fault given[] = {
		{ OMEGA_FAULT_LINK, 30 }, { OMEGA_FAULT_SWITCH, 8 + 2 }, { OMEGA_FAULT_LINK, 30 },
		{ OMEGA_FAULT_LINK, 5 },
	};
	struct omega_fault got[3] = {};
	struct omega_faults *set = ARG(faults, .count = 4, .faults = (uintptr_t)given);
	struct omega_faults *get = ARG(faults, .count = 2, .faults = (uintptr_t)got);
	const int fd = open_private(8, 2, 0);

	CHECK_EQ(ioctl(fd, OMEGA_IOC_SET_FAULTS, set), 0);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_GET_FAULTS, get), 0);
	CHECK(set->total == 3 && get->total == 3);
	CHECK(got[0].index == 5 && got[1].kind == OMEGA_FAULT_SWITCH && got[1].index == 10);
	CHECK_EQ(got[2].kind, 0);

	set->flags = OMEGA_FAULTS_REPLACE;
	set->count = 1;
	CHECK_EQ(ioctl(fd, OMEGA_IOC_SET_FAULTS, set), 0);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_GET_FAULTS, get), 0);
	CHECK(get->total == 1 && got[0].index == 30);
}
