// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl send: standard input, as one stream across the shared fabric. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "fabric/target.h"
#include "output/names.h"
#include "parse/requests.h"
#include "parse/values.h"

/* How often to look for a listener that has not started yet. */
#define KNOCK_NS	20000000

struct config {
	struct request_options requests;
	uint64_t wait_ns;
};

struct stream {
	struct target target;
	struct request_list list;
	unsigned long long sent;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct config *config = state->input;

	switch (key) {
	case 'w':
		config->wait_ns = parse_seconds("--wait", arg);
		break;
	case ARGP_KEY_ARG:
		requests_add(&config->requests, FROM_ARGUMENT, arg);
		break;
	case ARGP_KEY_NO_ARGS:
		die("give a source and a destination, as in: omegactl send 1:2 < file");
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]) {
		{ "wait", 'w', "SECONDS", 0,
		  "Wait this long, or 'forever', for a listener to start (2)", 1 },
		{}
	},
	.parser = parse_option,
	.args_doc = "SRC:DST[+DST...]",
	.doc =
		"Send standard input across the shared fabric.\vFor each piece of up to 64 KiB it claims a circuit, sends and releases, and when blocked it tries again. The exit status is 0 only if every destination has read every byte.",
	.children = (const struct argp_child[]) { { .argp = &shared_argp }, {} },
};

static __noreturn void stream_die(const struct stream *stream)
{
	const int err = errno;
	const struct name name = name_request(stream->list.items, stream->list.count);

	if (err == EHOSTUNREACH)
		die("%s is cut after %llu bytes: every path crosses a fault;\n"
		    "see 'omegactl fault list'", name.text, stream->sent);
	if (err == ECONNREFUSED || err == ECONNRESET)
		die("%s: the listener closed before it had read everything (%llu bytes sent)",
		    name.text, stream->sent);
	errno = err;
	session_die("send");
}

static int deliver(const struct stream *stream, const void *data, uint32_t length, uint32_t flags)
{
	return omega_deliver(stream->target.session, stream->list.items, stream->list.count, data,
			     length, flags);
}

/* Opening before there is input lets the listener notice if we die waiting for it. */
static void stream_open(const struct stream *stream, uint64_t wait_ns)
{
	for (uint64_t spent = 0; deliver(stream, NULL, 0, OMEGA_MESSAGE_MORE); spent += KNOCK_NS) {
		if (errno != ECONNREFUSED)
			stream_die(stream);
		if (spent >= wait_ns)
			die("%s: nobody listens at %s; start 'omegactl recv PORT' there first",
			    name_request(stream->list.items, stream->list.count).text,
			    stream->list.count > 1 ? "one of its destinations" : "its destination");
		usleep(KNOCK_NS / 1000);
	}
}

int cmd_send(int argc, char **argv)
{
	static char piece[OMEGA_MAX_MESSAGE];
	struct config config = { .wait_ns = 2000000000 };
	struct stream stream = {};
	ssize_t length;

	parse_arguments(&argp, argc, argv, &config);
	target_open(&stream.target, NULL, TARGET_SHARED);
	requests_load(&stream.list, &config.requests, stream.target.wiring, true);
	if (request_length(&stream.list, 0) != stream.list.count)
		die("send takes one request; for several destinations write 1:2+3");

	stream_open(&stream, config.wait_ns);
	while ((length = read(STDIN_FILENO, piece, sizeof(piece))) > 0) {
		if (deliver(&stream, piece, length, OMEGA_MESSAGE_CONTINUES | OMEGA_MESSAGE_MORE))
			stream_die(&stream);
		stream.sent += length;
	}
	if (length < 0)
		die_errno("cannot read standard input");

	/* recv takes this empty last message only once it has written all before it. */
	if (deliver(&stream, NULL, 0, OMEGA_MESSAGE_CONTINUES) ||
	    omega_drain(stream.target.session))
		stream_die(&stream);

	free(stream.list.items);
	target_close(&stream.target);
	return STATUS_DONE;
}
