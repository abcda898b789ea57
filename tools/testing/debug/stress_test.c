// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Eight processes make random calls of every kind, make hosts and send packets between
 * them, and are killed at random, for SOAK_STRESS_SECONDS. Half are an ordinary user's.
 * The guest then unloads the module and scans for leaks.
 */
#include <glob.h>
#include <poll.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "churn.h"
#include "random_call.h"
#include "raw.h"

#define WORKERS		8
#define NOBODY		65534

/* In memory that all processes share. */
static struct {
	atomic_ulong calls;
	atomic_ulong packets[2];	/* that hosts received: root's, and the user's */
	atomic_ulong successes[256];
} *score;

static glob_t sysfs_files;
static bool ordinary;

/* Each user has one, which comes and goes with that user's workers. */
static struct omega *open_named(void)
{
	static const struct omega_network network = { .ports = 8, .radix = 2, .extra_stages = 1 };
	const char *name = ordinary ? "stress-user" : "stress";
	struct omega *session = NULL;

	while (!session) {
		session = omega_join(name) ?: omega_create(name, &network, 100);
		CHECK(session || errno == EEXIST || errno == EINTR);
	}
	return session;
}

/* Mostly a shared fabric, and mostly listening, or few messages would get through. */
static void reopen(struct caller *caller)
{
	const struct omega_network network = caller_network(caller);

	omega_close(caller->session);
	if (test_random_below(2))
		caller->session = omega_open(test_random_below(4) ? NULL : &network,
					     OMEGA_ENGINE_KERNEL);
	else
		caller->session = open_named();
	CHECK(caller->session);
	for (int try = test_random_below(6); try; try--)
		omega_listen(caller->session, test_random_below(8), test_random_below(2));
}

static void make_one_call(struct caller *caller)
{
	struct call call;
	int err;

	random_call(caller, &call);
	err = run_call(caller, &call);
	CHECK(err != EIO && err != ENOMEM);
	score->calls++;
	score->successes[_IOC_NR(call.command)] += !err;
	free_call(&call);
}

static void use_sysfs(void)
{
	static const char *const rates[] = { "0", "32", "1000" };
	const char *path = sysfs_files.gl_pathv[test_random_below(sysfs_files.gl_pathc)];
	const int fd = open(path, O_RDONLY);
	char text[64];

	CHECK(fd >= 0);
	CHECK(read(fd, text, sizeof(text)) > 0 || errno == EISDIR || errno == EINVAL);
	close(fd);
	if (!ordinary)
		CHECK_EQ(sysfs_write("link_mbps", rates[test_random_below(3)]), 0);
}

static void use_copy(int fd)
{
	static char buffer[OMEGA_MAX_MESSAGE];
	struct pollfd copy = { .fd = dup(fd), .events = POLLIN | POLLOUT };

	fcntl(copy.fd, F_SETFL, test_random_below(4) ? O_NONBLOCK : 0);
	copy.events &= test_random();
	poll(&copy, 1, test_random_below(2));
	if (read(copy.fd, buffer, sizeof(buffer)) >= 0)
		score->successes[255]++;
	CHECK(*read_text(FORMAT("/proc/self/fdinfo/%d", copy.fd)));
	close(copy.fd);
}

/* Left to chance, a good handle would seldom meet a listener. */
static void use_circuit(const struct caller *caller)
{
	static char data[OMEGA_MAX_MESSAGE];
	const uint32_t src = test_random_below(8);
	const struct omega_request requests[] = {
		REQUEST(src, test_random_below(8)), BRANCH(src, test_random_below(8))
	};
	struct omega_answer answers[2];

	omega_release_all(caller->session);
	if (omega_connect_set(caller->session, requests, 1 + !test_random_below(4), 0, answers))
		return;
	for (int i = test_random_below(8); i; i--)
		if (!omega_send(caller->session, answers->handle, data,
				test_random_below(sizeof(data)) >> test_random_below(16),
				test_random_below(2) ? 0 : test_random_below(8)))
			score->successes[_IOC_NR(OMEGA_IOC_SEND)]++;
}

/* The child races with its parent on the same open file. */
static void use_fork(struct caller *caller)
{
	const pid_t child = spawn();

	if (!child) {
		test_seed(test_random());
		interrupt_every(30000, 0);
	}
	for (int i = 0; i < 20; i++)
		make_one_call(caller);
	if (!child)
		_exit(0);
	interrupt_every(0, 0);
	kill_and_reap(child);
	interrupt_every(30000, 0);
}

static void work(void)
{
	struct caller caller = { .byte = test_random_byte, .may_wait = true };

	if (ordinary) {
		CHECK(!setgid(NOBODY) && !setuid(NOBODY));
		/* A change of user has cleared both. */
		CHECK(!prctl(PR_SET_DUMPABLE, 1) && !prctl(PR_SET_PDEATHSIG, SIGKILL));
		CHECK(!unshare(CLONE_NEWUSER));
	}
	interrupt_every(30000, 0);
	reopen(&caller);
	for (;;) {
		const uint32_t draw = test_random_below(400);

		if (draw < 2)
			reopen(&caller);
		else if (draw < 3)
			use_fork(&caller);
		else if (draw < 8)
			use_sysfs();
		else if (draw < 30)
			use_copy(omega_fd(caller.session));
		else if (draw < 40)
			omega_set_faults(caller.session,
					 OMEGA_FAULTS_REPLACE | (draw % 2 ? OMEGA_FAULTS_OWN : 0),
					 NULL, 0);
		else if (draw < 100)
			use_circuit(&caller);
		else if (draw < 120)
			score->packets[ordinary] += churn_hosts(&caller);
		else
			make_one_call(&caller);
	}
}

static pid_t start_worker(int number)
{
	const uint64_t seed = test_random();
	const pid_t child = spawn();

	if (!child) {
		test_seed(seed);
		ordinary = number % 2;
		work();
	}
	return child;
}

static void check_at_rest(void)
{
	const int fd = open_shared();
	struct omega_traffic *traffic = ARG(traffic);
	struct omega_link_state links[32];

	CHECK_EQ(ioctl(fd, OMEGA_IOC_SET_FAULTS, ARG(faults, .flags = OMEGA_FAULTS_REPLACE)), 0);
	CHECK_EQ(sysfs_write("link_mbps", "32"), 0);
	CHECK_ERRNO(access("/sys/class/omega/stress", F_OK), ENOENT);
	CHECK_ERRNO(access("/sys/class/omega/stress-user", F_OK), ENOENT);
	CHECK_EQ(ioctl(fd, OMEGA_IOC_TRAFFIC, traffic), 0);
	CHECK(!traffic->hosts && !traffic->rules.cell);
	CHECK_EQ(traffic->packets.sent, traffic->packets.delivered + traffic->packets.dropped);
	await_no_circuit();
	CHECK_EQ(ioctl(fd, OMEGA_IOC_SNAPSHOT, ARG(snapshot, .links = (uintptr_t)links)), 0);
	for (int link = 0; link < 32; link++)
		CHECK_EQ(links[link].holder, OMEGA_NONE);
	for (int port = 0; port < 8; port++)
		close(open_listener(port, 0));
}

static bool seen_enough(void)
{
	return score->calls >= 5000 && score->packets[0] && score->packets[1];
}

SLOW_TEST(every_call_from_eight_processes, 7200)
{
	const double seconds = atof(getenv("SOAK_STRESS_SECONDS") ?: "8"), start = seconds_now();
	unsigned long kills = 0;
	pid_t workers[WORKERS];
	int status;

	score = shared_memory(sizeof(*score));
	CHECK_EQ(glob("/sys/class/omega/omega/{ports,radix,link_mbps,extra_stages,sta*s,sta*/*}",
		      GLOB_BRACE, NULL, &sysfs_files), 0);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	CHECK(!chmod(OMEGA_DEVICE, 0666));
	for (int i = 0; i < WORKERS; i++)
		workers[i] = start_worker(i);

	/* On a slow machine, go on until there has been something to see. */
	for (; seconds_now() - start < seconds || !seen_enough(); kills++) {
		const int victim = test_random_below(WORKERS);

		usleep(test_random_below(400000));
		kill_and_reap(workers[victim]);
		workers[victim] = start_worker(victim);
	}
	for (int i = 0; i < WORKERS; i++)
		kill_and_reap(workers[i]);
	while (wait(&status) > 0)
		CHECK(!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
	CHECK(!chmod(OMEGA_DEVICE, 0600));

	check_at_rest();
	test_note("%.0f s: %lu calls, %lu kills; %lu runs, %lu sent, %lu received, %lu read",
		  seconds_now() - start, score->calls, kills,
		  score->successes[_IOC_NR(OMEGA_IOC_SIMULATE)],
		  score->successes[_IOC_NR(OMEGA_IOC_SEND)],
		  score->successes[_IOC_NR(OMEGA_IOC_RECEIVE)], score->successes[255]);
	test_note("hosts received %lu packets for root and %lu for the user", score->packets[0],
		  score->packets[1]);
	CHECK(score->successes[_IOC_NR(OMEGA_IOC_SEND)]);
	CHECK(score->successes[_IOC_NR(OMEGA_IOC_RECEIVE)]);
	CHECK(score->successes[_IOC_NR(OMEGA_IOC_DELIVER)]);
}
