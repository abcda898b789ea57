// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "job.h"

static char largest[OMEGA_MAX_MESSAGE];

struct omega *job_start(uint32_t ports, uint32_t mbps)
{
	const struct omega_network network = { .ports = ports, .radix = 2 };
	struct omega *session = omega_create(NULL, &network, mbps);

	CHECK(session);
	CHECK_EQ(setenv("OMEGA_FABRIC", omega_name(session), 1), 0);
	return session;
}

struct omega *job_session(void)
{
	struct omega *session = omega_open(NULL, OMEGA_ENGINE_KERNEL);

	CHECK(session);
	return session;
}

struct omega *job_listener(uint32_t port)
{
	struct omega *session = job_session();

	CHECK_EQ(omega_listen(session, port, 0), 0);
	return session;
}

uint64_t job_claim(struct omega *session, uint32_t src, uint32_t dst)
{
	struct omega_answer answer;

	CHECK_EQ(omega_connect(session, &REQUEST(src, dst), OMEGA_FOREVER, &answer), 0);
	CHECK_EQ(answer.status, OMEGA_GRANTED);
	return answer.handle;
}

int job_deliver(struct omega *session, uint32_t src, uint32_t dst)
{
	return omega_deliver(session, &REQUEST(src, dst), 1, largest, sizeof(largest), 0);
}

void job_fill(struct omega *session, uint32_t src, uint32_t dst)
{
	for (int i = 0; i < JOB_QUEUE; i++)
		CHECK_EQ(job_deliver(session, src, dst), 0);
}

void job_take(struct omega *listener)
{
	CHECK_EQ(read(omega_fd(listener), largest, sizeof(largest)), sizeof(largest));
}

static unsigned int count_kinds(struct omega *session, unsigned int kinds, uint32_t src)
{
	struct omega_users totals;
	struct omega_user *users = omega_get_users(session, &totals);
	unsigned int count = 0;

	CHECK(users);
	for (uint32_t i = 0; i < totals.total; i++)
		count += kinds & 1U << users[i].kind && (src == OMEGA_NONE || src == users[i].src);
	free(users);
	return count;
}

unsigned int job_count(struct omega *session, enum omega_user_kind kind, uint32_t src)
{
	return count_kinds(session, 1U << kind, src);
}

unsigned int job_waiting(struct omega *session, uint32_t src)
{
	return count_kinds(session, 1U << OMEGA_USER_WAITER | 1U << OMEGA_USER_SENDER, src);
}

void job_await(struct omega *session, unsigned int count)
{
	while (job_waiting(session, OMEGA_NONE) != count)
		usleep(1000);
}
