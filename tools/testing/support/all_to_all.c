// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <libomega.h>

#include "all_to_all.h"

#define PORTS	16

struct node {
	_Atomic uint64_t *calls;
	const struct all_to_all *job;
	struct omega *session;
	uint32_t port;
	uint32_t sent;
	uint32_t received;
	uint32_t next_round[PORTS];
};

/* The first word of a message is its round. */
static uint32_t outgoing[OMEGA_MAX_MESSAGE / 4], incoming[OMEGA_MAX_MESSAGE / 4];

static uint32_t messages(const struct node *node)
{
	return node->job->rounds * (PORTS - 1);
}

/* Counts a call. Returns whether it succeeded, and exits unless it merely had to wait. */
static bool done(const struct node *node, int result, const char *what)
{
	++*node->calls;
	if (result < 0 && errno != EAGAIN)
		err(1, "port %u: %s", node->port, what);
	return result >= 0;
}

static struct omega_request prepare(const struct node *node)
{
	const uint32_t step = node->sent % (PORTS - 1);

	outgoing[0] = node->sent / (PORTS - 1);
	return (struct omega_request) {
		.src = node->port,
		.dst = node->job->same_order ? step + (step >= node->port) :
					       (node->port + 1 + step) % PORTS,
	};
}

static void *receive_all(void *argument)
{
	struct node *node = argument;
	struct omega_receive message;

	while (node->received < messages(node) &&
	       done(node, omega_receive(node->session, incoming, sizeof(incoming), &message),
		    "receive")) {
		if (message.length != node->job->length ||
		    incoming[0] != node->next_round[message.src]++)
			errx(1, "port %u: a wrong message from %u", node->port, message.src);
		node->received++;
	}
	return NULL;
}

static bool try_send(struct node *node)
{
	const struct omega_request request = prepare(node);
	struct omega_answer answer;
	bool sent;

	if (!done(node, omega_connect_poll(node->session, &request, 1, &answer), "connect"))
		return false;
	sent = done(node, omega_send(node->session, answer.handle, outgoing, node->job->length, 0),
		    "send");
	done(node, omega_release(node->session, answer.handle), "release");
	return sent;
}

static void run_event_loop(struct node *node)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLOUT | EPOLLET };
	const int fd = omega_fd(node->session), epoll = epoll_create1(0);

	if (fcntl(fd, F_SETFL, O_NONBLOCK) || epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event))
		err(1, "epoll");
	for (;;) {
		if (event.events & EPOLLIN)
			receive_all(node);
		while (event.events & EPOLLOUT && node->sent < messages(node) && try_send(node))
			node->sent++;
		if (node->sent == messages(node) && node->received == messages(node))
			return;
		done(node, epoll_wait(epoll, &event, 1, -1), "epoll_wait");
	}
}

static void run_threads(struct node *node)
{
	pthread_t reader;

	if (pthread_create(&reader, NULL, receive_all, node))
		errx(1, "cannot start a thread");
	for (; node->sent < messages(node); node->sent++) {
		const struct omega_request request = prepare(node);
		const uint32_t length = node->job->length;

		done(node, omega_deliver(node->session, &request, 1, outgoing, length, 0), "send");
	}
	pthread_join(reader, NULL);
}

static void start(struct node *node)
{
	const pid_t child = fork();

	if (child < 0)
		err(1, "fork");
	if (child)
		return;
	if (node->job->event_loop)
		run_event_loop(node);
	else
		run_threads(node);
	_exit(0);
}

double all_to_all(const struct all_to_all *job)
{
	const struct omega_network network = { .ports = PORTS, .radix = 2 };
	struct omega *fabric = omega_create(NULL, &network, job->mbps);
	_Atomic uint64_t *calls = mmap(NULL, sizeof(*calls), PROT_READ | PROT_WRITE,
				       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct node nodes[PORTS];
	double each;
	int status;

	if (!fabric || calls == MAP_FAILED)
		err(1, "cannot make the fabric");
	for (uint32_t port = 0; port < PORTS; port++) {
		struct omega *session = omega_join(omega_name(fabric));

		if (!session || omega_listen(session, port, 0))
			err(1, "cannot listen at port %u", port);
		nodes[port] = (struct node) { .calls = calls, job, session, port };
	}

	fflush(stdout);
	for (uint32_t port = 0; port < PORTS; port++)
		start(&nodes[port]);
	for (uint32_t port = 0; port < PORTS; port++)
		if (wait(&status) < 0 || status)
			errx(1, "a port's process failed");

	each = (double)*calls / (PORTS * messages(nodes));
	for (uint32_t port = 0; port < PORTS; port++)
		omega_close(nodes[port].session);
	munmap(calls, sizeof(*calls));
	omega_close(fabric);
	return each;
}
