// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Usage: omegactl run --ports 16 -- alltoall
 *
 * Every port of the shared fabric sends a message to every other. One thread
 * serves all the ports with epoll, and sleeps nowhere else.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <libomega.h>

struct node {
	struct omega *session;
	uint32_t port;
	uint32_t next;		/* the destination that it has got to */
};

static char message[4000];	/* a millisecond at 32 Mbit/s */

/* EAGAIN means that the call has its place in a queue, and that EPOLLOUT will come. */
static bool must_wait(int result, const char *call)
{
	if (result < 0 && errno != EAGAIN)
		err(1, "%s", call);
	return result < 0;
}

static bool try_send(const struct node *node)
{
	const struct omega_request request = { .src = node->port, .dst = node->next };
	struct omega_answer answer;
	bool full;

	if (must_wait(omega_connect_poll(node->session, &request, 1, &answer), "connect"))
		return false;
	if (answer.status != OMEGA_GRANTED)
		errx(1, "a fault has cut %u:%u", request.src, request.dst);
	full = must_wait(omega_send(node->session, answer.handle, message, sizeof(message), 0),
			 "send");
	/* A message that is on its way keeps the links until it arrives. */
	omega_release(node->session, answer.handle);
	return !full;
}

static void join(struct node *node, uint32_t port, int epoll)
{
	struct epoll_event event = { EPOLLIN | EPOLLOUT | EPOLLET, { .ptr = node } };

	*node = (struct node) { omega_open(NULL, OMEGA_ENGINE_KERNEL), port, 0 };
	if (!node->session || omega_listen(node->session, port, 0) ||
	    fcntl(omega_fd(node->session), F_SETFL, O_NONBLOCK) ||
	    epoll_ctl(epoll, EPOLL_CTL_ADD, omega_fd(node->session), &event))
		err(1, "cannot listen at port %u", port);
}

int main(void)
{
	struct omega *fabric = omega_open(NULL, OMEGA_ENGINE_KERNEL);
	const int epoll = epoll_create1(0);
	unsigned long received = 0, ports;
	struct omega_info info;
	struct node *nodes;

	if (!fabric || omega_info(fabric, &info))
		err(1, "cannot open the shared fabric");
	ports = info.network.ports;
	nodes = calloc(ports, sizeof(*nodes));
	if (!nodes)
		err(1, "calloc");
	for (uint32_t port = 0; port < ports; port++)
		join(&nodes[port], port, epoll);

	while (received < ports * (ports - 1)) {
		struct epoll_event event;
		struct node *node;

		if (epoll_wait(epoll, &event, 1, -1) < 1)
			continue;
		node = event.data.ptr;
		while (event.events & EPOLLIN &&
		       !must_wait(read(omega_fd(node->session), message, sizeof(message)), "read"))
			received++;
		while (event.events & EPOLLOUT && node->next < ports &&
		       (node->next == node->port || try_send(node)))
			node->next++;
	}
	printf("%lu messages between %lu ports\n", received, ports);
	return 0;
}
