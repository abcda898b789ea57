// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl recv: streams that arrive at a port, to standard output. */
#include <errno.h>
#include <stdio.h>

#include <libomega_reach.h>

#include "fabric/target.h"
#include "parse/arguments.h"
#include "parse/values.h"

static struct {
	const char *port;
	uint32_t streams;
} config = { .streams = 1 };

static void take_port(const struct cli_option *, const char *text)
{
	if (config.port)
		die("recv listens at one port, but got '%s' and '%s'", config.port, text);
	config.port = text;
}

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND, { .take = take_port },
		    { "--streams", "N", "Take this many senders, one after another (1)",
		      .letter = 'n', .count = &config.streams, .max = UINT32_MAX });
	add_shared_options();
	parse_arguments(argc, argv, "PORT",
			"Write what arrives at a port of the shared fabric to standard output.\vThe bytes of two senders never mix: the second waits. The exit status is 0 only if every byte arrived and was written.");
	if (!config.port)
		die("give the port to listen at, as in: omegactl recv 2 > file");
}

static int covers(void *context, uint32_t src, uint32_t first, uint32_t last)
{
	const struct omega_request *pair = context;

	return src == pair->src && first <= pair->dst && pair->dst <= last;
}

/* The sender has closed in mid-stream. If faults have cut it off, that is why. */
static __noreturn void broken_stream(struct target *target, struct omega_request pair,
				     unsigned long long received)
{
	target_read_faults(target);
	if (omega_cut_list(target->wiring, target->faults, target->fault_count, covers, &pair) > 0)
		die("%u:%u is cut after %llu bytes: every path crosses a fault;\n"
		    "see 'omegactl fault list'", pair.src, pair.dst, received);
	die("the sender at port %u died or gave up after %llu bytes; the output is incomplete",
	    pair.src, received);
}

static void receive_stream(struct target *target, uint32_t port)
{
	static char piece[OMEGA_MAX_MESSAGE];
	unsigned long long received = 0;
	struct omega_receive message;

	do {
		if (omega_receive(target->session, piece, sizeof(piece), &message)) {
			if (errno != ECONNRESET)
				session_die("receive");
			broken_stream(target, (struct omega_request) { message.src, port, 0, 0 },
				      received);
		}
		/* To take the next message tells the sender that this one is safe. */
		if (fwrite(piece, 1, message.length, stdout) != message.length)
			die_errno("cannot write the output");
		received += message.length;
	} while (message.stream & OMEGA_MESSAGE_MORE);
}

int cmd_recv(int argc, char **argv)
{
	struct target target __cleanup(target_close) = {};
	uint32_t port;

	parse_options(argc, argv);
	target_open(&target, NULL, TARGET_SHARED);
	port = parse_port("recv", config.port, target.wiring);
	if (omega_listen(target.session, port, OMEGA_LISTEN_STREAMS)) {
		if (errno == EADDRINUSE) {
			users_read(&target.users, &target);
			die("port %u already has a listener%s; end it, or choose another port",
			    port, name_process(users_listener(&target.users, port)).text);
		}
		session_die("listen");
	}

	setvbuf(stdout, NULL, _IONBF, 0);
	while (config.streams--)
		receive_stream(&target, port);
	return STATUS_DONE;
}
