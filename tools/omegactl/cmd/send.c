// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl send: standard input, as one stream across the shared fabric. */
#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "fabric/stall.h"
#include "parse/arguments.h"

/* How often to look for a listener that has not started yet. */
#define KNOCK_US	20000
/* How long to do so without --wait. */
#define LISTENER_NS	2000000000

static struct {
	struct request_options requests;
	bool waits;		/* --wait was given, and so holds for listeners and repairs too */
	uint64_t wait_ns;
} config = { .wait_ns = OMEGA_FOREVER };

struct stream {
	struct target target;
	struct request_list list;
	struct stall_watch watch;
	unsigned long long sent;
};

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND,
		    { .take = take_requests, .into = &config.requests, .id = FROM_ARGUMENT },
		    { "--wait", "SECONDS",
		      "Wait this long, or 'forever', for any one thing: a listener, a link, room or a repair",
		      .letter = 'w', .given = &config.waits, .ns = &config.wait_ns });
	add_shared_options();
	parse_arguments(argc, argv, "SRC:DST[+DST...]",
			"Send standard input across the shared fabric.\vFor each piece of up to 64 KiB it claims a circuit in its turn, sends and releases. After a second's wait it says what for. Without --wait it gives a listener 2 seconds to start, waits for links and room without limit, and fails at once if faults leave no path. The exit status is 0 only if every destination has read every byte.");
	if (!config.requests.count)
		die("give a source and a destination, as in: omegactl send 1:2 < file");
}

/* After ETIMEDOUT, @outcome is that of the delivery, or NULL if the drain timed out. */
static __noreturn void stream_die(struct stream *stream, const struct omega_deliver *outcome)
{
	const int err = errno;
	const struct name name = name_request(stream->list.items, stream->list.count);

	stall_watch_stop(&stream->watch);
	if (err == EHOSTUNREACH ||
	    (err == ETIMEDOUT && outcome && outcome->delay == OMEGA_DELAY_FAULT))
		die("%s is cut after %llu bytes: every path crosses a fault;\n"
		    "see 'omegactl fault list'", name.text, stream->sent);
	if (err == ETIMEDOUT)
		die("%s gave up waiting for %s, after %llu bytes;\n"
		    "give a longer --wait, or none", name.text,
		    stall_explain(&stream->watch, outcome).text, stream->sent);
	if (err == ECONNREFUSED && stream->watch.step == STEP_OPEN)
		die("%s: nobody listens at %s; start 'omegactl recv PORT' there first", name.text,
		    stream->list.count > 1 ? "one of its destinations" : "its destination");
	if (err == ECONNREFUSED || err == ECONNRESET)
		die("%s: the listener closed before it had read everything (%llu bytes sent)",
		    name.text, stream->sent);
	errno = err;
	session_die("send");
}

/* Even a prompt reader is behind at times, so however short --wait is, it gets a second. */
static uint64_t reader_ns(void)
{
	return config.wait_ns > STALL_NS ? config.wait_ns : STALL_NS;
}

static int deliver(const struct stream *stream, const void *data, uint32_t length, uint32_t flags,
		   struct omega_deliver *outcome)
{
	uint64_t timeout_ns = config.wait_ns, rest_ns = reader_ns() - timeout_ns;

	if (config.waits)
		flags |= OMEGA_DELIVER_OUTLAST;
	while (omega_deliver_timed(stream->target.session, stream->list.items, stream->list.count,
				   data, length, flags, timeout_ns, outcome)) {
		if (errno != ETIMEDOUT || outcome->delay != OMEGA_DELAY_ROOM || !rest_ns)
			return -1;
		timeout_ns = rest_ns;
		rest_ns = 0;
	}
	return 0;
}

/* Opening before there is input lets the listener notice if we die waiting for it. */
static void stream_open(struct stream *stream)
{
	struct omega_deliver outcome;

	stall_step_begin(&stream->watch, STEP_OPEN);
	while (deliver(stream, NULL, 0, OMEGA_MESSAGE_MORE, &outcome)) {
		if (errno != ECONNREFUSED ||
		    stall_step_ns(&stream->watch) >= (config.waits ? config.wait_ns : LISTENER_NS))
			stream_die(stream, &outcome);
		usleep(KNOCK_US);
	}
	stall_step_end(&stream->watch);
}

static void stream_put(struct stream *stream, const void *data, uint32_t length, uint32_t flags)
{
	struct omega_deliver outcome;

	stall_step_begin(&stream->watch, STEP_DELIVER);
	if (deliver(stream, data, length, flags | OMEGA_MESSAGE_CONTINUES, &outcome))
		stream_die(stream, &outcome);
	stall_step_end(&stream->watch);
	stream->sent += length;
}

static void ignore(int)
{
}

static void interrupt_every(uint64_t ns)
{
	const struct timeval period = { ns / 1000000000, ns % 1000000000 / 1000 };

	sigaction(SIGALRM, &(struct sigaction) { .sa_handler = ignore }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval) { period, period }, NULL);
}

static uint64_t count_unread(const struct stream *stream)
{
	struct omega_drain drain = { .size = sizeof(drain), .flags = OMEGA_MESSAGE_DONTWAIT };

	omega_call(stream->target.session, OMEGA_IOC_DRAIN, &drain);
	return drain.unread;
}

/* A drain has no time-out, so a timer interrupts it to see whether anything was read. */
static void stream_drain(struct stream *stream)
{
	uint64_t unread = count_unread(stream);

	stall_step_begin(&stream->watch, STEP_DRAIN);
	if (config.wait_ns != OMEGA_FOREVER)
		interrupt_every(reader_ns());
	while (omega_drain(stream->target.session)) {
		const uint64_t before = unread;

		if (errno != EINTR)
			stream_die(stream, NULL);
		unread = count_unread(stream);
		errno = ETIMEDOUT;
		if (unread && unread == before)
			stream_die(stream, NULL);
	}
}

int cmd_send(int argc, char **argv)
{
	static char piece[OMEGA_MAX_MESSAGE];
	static struct stream stream;
	ssize_t length;

	parse_options(argc, argv);
	target_open(&stream.target, NULL, TARGET_SHARED);
	requests_load(&stream.list, &config.requests, stream.target.wiring, true);
	if (request_length(&stream.list, 0) != stream.list.count)
		die("send takes one request; for several destinations write 1:2+3");

	stall_watch_start(&stream.watch, &stream.target, &stream.list);
	stream_open(&stream);
	while ((length = read(STDIN_FILENO, piece, sizeof(piece))) > 0)
		stream_put(&stream, piece, length, OMEGA_MESSAGE_MORE);
	if (length < 0)
		die_errno("cannot read standard input");

	/* recv takes this empty last message only once it has written all before it. */
	stream_put(&stream, NULL, 0, 0);
	stream_drain(&stream);

	stall_watch_stop(&stream.watch);
	target_close(&stream.target);
	return STATUS_DONE;
}
