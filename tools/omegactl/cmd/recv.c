// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl recv: streams that arrive at a port, to standard output. */
#include <errno.h>
#include <stdio.h>

#include <libomega_reach.h>

#include "fabric/target.h"
#include "parse/values.h"

struct config {
	const char *port;
	uint64_t streams;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct config *config = state->input;

	switch (key) {
	case 'n':
		config->streams = parse_count("--streams", arg, 1, UINT32_MAX);
		break;
	case ARGP_KEY_ARG:
		if (config->port)
			die("recv listens at one port, but got '%s' and '%s'", config->port, arg);
		config->port = arg;
		break;
	case ARGP_KEY_NO_ARGS:
		die("give the port to listen at, as in: omegactl recv 2 > file");
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]) {
		{ "streams", 'n', "N", 0, "Take this many senders, one after another (1)", 1 },
		{}
	},
	.parser = parse_option,
	.args_doc = "PORT",
	.doc =
		"Write what arrives at a port of the shared fabric to standard output.\vThe bytes of two senders never mix: the second waits. The exit status is 0 only if every byte arrived and was written.",
	.children = (const struct argp_child[]) { { .argp = &shared_argp }, {} },
};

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
	struct config config = { .streams = 1 };
	struct target target;
	uint32_t port;

	parse_arguments(&argp, argc, argv, &config);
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
	target_close(&target);
	return STATUS_DONE;
}
