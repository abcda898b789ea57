// SPDX-License-Identifier: GPL-2.0 OR MIT
/* In a guest of 256 MiB: what is past a limit is refused, and nobody is killed for it. */
#include <sys/stat.h>

#include "job.h"

#define GROUP	"/sys/fs/cgroup/omega"

static const struct omega_network largest = { .ports = OMEGA_MAX_PORTS, .radix = 2 };

static long oom_kills(void)
{
	FILE *file = fopen("/proc/vmstat", "r");
	char name[64];
	long value = -1;

	while (fscanf(file, "%63s %ld", name, &value) == 2 && strcmp(name, "oom_kill"))
		value = -1;
	fclose(file);
	CHECK(value >= 0);
	return value;
}

static void join_group(const char *limit)
{
	CHECK_EQ(write_text("/sys/fs/cgroup/cgroup.subtree_control", "+memory"), 0);
	CHECK(!mkdir(GROUP, 0700) || errno == EEXIST);
	CHECK_EQ(write_text(GROUP "/memory.max", limit), 0);
	CHECK_EQ(write_text(GROUP "/cgroup.procs", "0"), 0);
}

static uint64_t module_bytes(void)
{
	const uint64_t bytes = info_of(open_shared()).module_bytes;

	CHECK(bytes <= (256 << 20) / 4);
	return bytes;
}

/* Makes the largest fabrics until one is refused, then gives them back. */
static int fabrics_that_fit(void)
{
	int fds[16], count = -1;

	do {
		CHECK(++count < 16);
		fds[count] = open_shared();
	} while (!ioctl(fds[count], OMEGA_IOC_PRIVATE, ARG(private, .network = largest)));
	CHECK_EQ(errno, ENOMEM);

	for (int i = 0; i <= count; i++)
		close(fds[i]);
	return count;
}

/* Returns the errno of a short run with these buffers, and what it needed. */
static int run(uint32_t ports, uint32_t buffer, uint64_t *bytes)
{
	struct omega_sim_result result;
	struct omega_sim *sim = ARG(sim, .network = { .ports = ports, .radix = 2 }, .length = 1,
				    .buffer = buffer, .cycles = 20000, .load = 1000,
				    .result = { (uintptr_t)&result, 1, sizeof(result) });
	const int err = ioctl(open_shared(), OMEGA_IOC_SIMULATE, sim) ? errno : 0;

	*bytes = sim->bytes_needed;
	return err;
}

TEST(the_module_takes_at_most_a_quarter_of_memory)
{
	const long kills = oom_kills();
	const int count = fabrics_that_fit();
	uint64_t bytes;

	/* Each has over a million links, with two 64-bit counters apiece. */
	CHECK(count >= 1 && count * (16ULL << 20) < module_bytes());
	CHECK_EQ(fabrics_that_fit(), count);

	CHECK_EQ(run(OMEGA_MAX_PORTS, 1024, &bytes), E2BIG);
	CHECK(bytes > 256 << 20);
	CHECK_EQ(run(1024, 1024, &bytes), ENOMEM);
	CHECK(bytes > module_bytes());
	CHECK_EQ(run(1024, 4, &bytes), 0);
	CHECK_EQ(oom_kills(), kills);
}

TEST(a_cgroup_pays_for_what_its_members_ask)
{
	const long kills = oom_kills();
	const pid_t child = spawn();
	uint64_t bytes;

	if (!child) {
		join_group("12M");
		CHECK_EQ(fabrics_that_fit(), 0);
		CHECK_EQ(run(1024, 128, &bytes), ENOMEM);
		CHECK_EQ(run(1024, 4, &bytes), 0);
		_exit(0);
	}
	reap(child);
	CHECK_EQ(run(1024, 128, &bytes), 0);
	CHECK_EQ(oom_kills(), kills);
}

/* Makes fabrics of every size until none fits. Returns their ports in all. */
static long take_fabrics(void)
{
	long total = 0;

	for (uint32_t ports = OMEGA_MAX_PORTS; ports >= 256; ports /= 2) {
		const struct omega_network network = { .ports = ports, .radix = 2 };

		while (omega_open(&network, OMEGA_ENGINE_KERNEL))
			total += ports;
		CHECK_EQ(errno, ENOMEM);
	}
	return total;
}

/* Fills the queues of a job's listeners until memory runs out. Returns the bytes in them. */
static long take_messages(void)
{
	struct omega *sender = job_start(512, 0);
	long bytes = 0;

	for (uint32_t port = 0; port < 512; port++) {
		struct omega *listener = omega_open(NULL, OMEGA_ENGINE_KERNEL);
		int err = !listener || omega_listen(listener, port, 0);

		for (int i = 0; !err && i < JOB_QUEUE; i++, bytes += OMEGA_MAX_MESSAGE)
			err = job_deliver(sender, 0, port);
		if (err) {
			CHECK_EQ(errno, ENOMEM);
			return bytes;
		}
	}
	FAIL("%ld bytes of messages fit", bytes);
}

struct hog {
	pid_t pid;
	long taken;
};

/* A process of user @uid that keeps all that it can take, until it is killed. */
static struct hog hog(uid_t uid, long (*take)(void))
{
	long *taken = shared_memory(sizeof(*taken));
	pid_t child;
	int status;

	CHECK_EQ(chmod(OMEGA_DEVICE, 0666), 0);
	child = spawn();
	if (!child) {
		CHECK_EQ(setresuid(uid, uid, uid), 0);
		*taken = take();
		raise(SIGSTOP);
	}
	CHECK_EQ(waitpid(child, &status, WUNTRACED), child);
	CHECK_EQ(chmod(OMEGA_DEVICE, 0600), 0);
	CHECK(WIFSTOPPED(status));
	return (struct hog) { child, *taken };
}

/* Fills a queue and empties it, as a transfer to a slow reader does. */
static void transfer(struct omega *sender, struct omega *listener)
{
	job_fill(sender, 1, 2);
	for (int i = 0; i < JOB_QUEUE; i++)
		job_take(listener);
}

TEST(a_transfer_goes_on_however_many_fabrics_others_hold)
{
	struct omega *sender = job_session(), *listener = job_listener(2);
	struct hog first;

	transfer(sender, listener);
	first = hog(1000, take_fabrics);
	transfer(sender, listener);

	/* The first took three quarters, so there is a quarter as much for the second. */
	CHECK_NEAR((double)hog(1001, take_fabrics).taken / first.taken, 0.25, 0.1);
	for (uid_t uid = 1002; uid < 1008; uid++)
		hog(uid, take_fabrics);
	transfer(sender, listener);
}

TEST(a_transfer_goes_on_however_many_messages_another_leaves_unread)
{
	struct omega *sender = job_session(), *listener = job_listener(2);
	const struct hog messages = hog(1000, take_messages);

	CHECK_NEAR((double)messages.taken / module_bytes(), 0.7, 0.06);
	transfer(sender, listener);
}

TEST(a_killed_job_gives_all_its_memory_back)
{
	const struct hog before = hog(1000, take_fabrics);

	kill_and_reap(before.pid);
	kill_and_reap(hog(1000, take_messages).pid);
	CHECK_EQ(hog(1000, take_fabrics).taken, before.taken);
}

TEST(a_private_fabric_with_no_room_in_the_kernel_is_embedded)
{
	struct omega *session;

	CHECK(take_fabrics() >= OMEGA_MAX_PORTS);
	session = omega_open(&largest, OMEGA_ENGINE_AUTO);
	CHECK(session);
	CHECK_EQ(omega_engine(session), OMEGA_ENGINE_EMBEDDED);
}
