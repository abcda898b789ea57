// SPDX-License-Identifier: GPL-2.0 OR MIT
/* omegactl top: a shared fabric's rates, queues, circuits, waiters and faults, again and again. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "hosts/traffic.h"
#include "output/damage.h"
#include "output/output.h"
#include "parse/arguments.h"
#include "system.h"

#define QUEUES_SHOWN	4
/* Of a terminal's lines, those that the table of hosts leaves for the rest. */
#define OTHER_LINES	20
#define FEWEST_HOSTS	4

static struct {
	uint64_t interval_ns;
	uint32_t count;		/* 0 for no end */
} config = { .interval_ns = NS_PER_SECOND };

struct sample {
	double seconds;
	struct traffic traffic;
	struct omega_totals messages;
};

struct rate {
	uint32_t port;
	double out;
	double in;
};

static void check_interval(const struct cli_option *, const char *text)
{
	if (!config.interval_ns || config.interval_ns == OMEGA_FOREVER)
		die("--interval %s: give the time between views, such as 1 or 200ms", text);
}

static void parse_options(int argc, char **argv)
{
	ADD_OPTIONS(GROUP_COMMAND,
		    { "--interval", "SECONDS", "The time between views (default 1)",
		      .ns = &config.interval_ns, .take = check_interval },
		    { "--count", "N", "Stop after this many views",
		      .count = &config.count, .max = UINT32_MAX });
	add_output_options();
	add_shared_options();
	parse_arguments(argc, argv, NULL,
			"Watch a shared fabric: each host's rate, the fullest queues, circuits, waiters and faults.\vOn a terminal each view replaces the last, and is cut to fit. Rates count the bytes of IP packets that were delivered in the interval.");
	if (out_format == FORMAT_CSV)
		die("CSV holds one table, and a view has several; use --json");
}

static void take_sample(struct sample *sample, const struct target *target)
{
	sample->traffic = traffic_read(target, "read the traffic");
	sample->seconds = clock_ns(CLOCK_MONOTONIC) / 1e9;
	sample->messages = (struct omega_totals) { .size = sizeof(sample->messages) };
	if (omega_call(target->session, OMEGA_IOC_TOTALS, &sample->messages))
		session_die("read the counters");
}

/* A port's counters start again when its fabric has been without hosts. */
static double mbps(uint64_t before, uint64_t after, double seconds)
{
	return (after < before ? after : after - before) * 8 / 1e6 / seconds;
}

static int by_port(const void *a, const void *b)
{
	return (int)(((const struct rate *)a)->port - ((const struct rate *)b)->port);
}

static int busiest_first(const void *a, const void *b)
{
	const struct rate *first = a, *second = b;
	const double more = second->out + second->in - (first->out + first->in);

	if (more)
		return more > 0 ? 1 : -1;
	return by_port(a, b);
}

/* The @most busiest hosts, by port, so that rows stay where they are. */
static void out_rates(const struct target *target, const struct sample *old,
		      const struct sample *new, uint32_t most)
{
	const struct omega_port_traffic *before = old->traffic.ports, *after = new->traffic.ports;
	const double seconds = new->seconds - old->seconds;
	struct rate *rates __autofree = xcalloc(target->wiring->network.ports, sizeof(*rates));
	uint32_t count = 0;

	for (uint32_t port = 0; port < target->wiring->network.ports; port++)
		if (traffic_shows(&new->traffic, port))
			rates[count++] = (struct rate) {
				port,
				mbps(before[port].from.bytes, after[port].from.bytes, seconds),
				mbps(before[port].received_bytes, after[port].received_bytes,
				     seconds),
			};
	if (count > most) {
		out_text("\nThe busiest %u of %u hosts", most, count);
		qsort(rates, count, sizeof(*rates), busiest_first);
		count = most;
		qsort(rates, count, sizeof(*rates), by_port);
	}

	out_titled_table("hosts", "\n");
	for (const struct rate *rate = rates; rate < rates + count; rate++)
		OUT_ROW(F_UINT("port", "Host", rate->port),
			F_REAL("out_mbps", "Out Mbit/s", rate->out, .decimals = 2),
			F_REAL("in_mbps", "In Mbit/s", rate->in, .decimals = 2),
			F_UINT("inside", "Inside", after[rate->port].from.inside),
			F_UINT("dropped", "Dropped", after[rate->port].from.dropped));
	out_close();
}

static void out_view(struct target *target, const struct sample *old, const struct sample *new,
		     uint32_t most_hosts)
{
	char *faults __autofree = NULL;
	const double seconds = new->seconds - old->seconds;
	const struct omega_traffic *totals = &new->traffic.totals;
	const double packets = mbps(old->traffic.totals.packets.bytes, totals->packets.bytes,
				    seconds);
	const double messages = mbps(old->messages.bytes, new->messages.bytes, seconds);

	target_read_faults(target);
	if (!users_read(&target->users, target))
		session_die("list the fabric's users");

	out_begin();
	out_target(target);
	out_text("Packets %.2f Mbit/s, messages %.2f Mbit/s; %llu dropped; lag up to %.1f ms\n",
		 packets, messages, (unsigned long long)totals->packets.dropped,
		 totals->max_lag_ns / 1e6);
	OUT_FIELDS(F_REAL("seconds", NULL, seconds), F_REAL("packet_mbps", NULL, packets),
		   F_REAL("message_mbps", NULL, messages));
	if (out_format == FORMAT_JSON)
		out_packets(&new->traffic);
	faults = out_fault_names(target);
	if (faults)
		out_text("Faults: %s\n", faults);
	out_rates(target, old, new, most_hosts);
	out_queues(target, &new->traffic, out_format == FORMAT_TEXT ? QUEUES_SHOWN : UINT32_MAX);
	out_circuit_holders(target);
	out_users(target);
	out_end();
}

/* Writes @text over what the terminal shows, as far as it fits. */
static void repaint(char *text, const struct winsize *size)
{
	fputs("\033[H", stdout);
	for (unsigned int row = 1; text && row < size->ws_row; row++)
		printf("%.*s\033[K\n", size->ws_col - 1, strsep(&text, "\n"));
	fputs("\033[J", stdout);
	out_flush();
}

static void show(struct target *target, const struct sample *old, const struct sample *new)
{
	FILE *const screen = stdout;
	struct winsize size;
	size_t length;
	char *text;

	if (out_format != FORMAT_TEXT || ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) || !size.ws_col) {
		out_view(target, old, new, UINT32_MAX);
		out_text("\n");
		out_flush();
		return;
	}

	stdout = open_memstream(&text, &length) ?: screen;
	if (stdout == screen)
		die_errno("cannot draw the view");
	out_view(target, old, new, size.ws_row > OTHER_LINES + FEWEST_HOSTS ?
				   size.ws_row - OTHER_LINES : FEWEST_HOSTS);
	fclose(stdout);
	stdout = screen;
	repaint(text, &size);
	free(text);
}

int cmd_top(int argc, char **argv)
{
	struct sample old, new;
	struct timespec interval;
	struct target target __cleanup(target_close) = {};

	parse_options(argc, argv);
	interval = timespec_of(config.interval_ns);
	target_open(&target, NULL, TARGET_SHARED);

	take_sample(&old, &target);
	for (uint32_t view = 0; !config.count || view < config.count; view++) {
		nanosleep(&interval, NULL);
		take_sample(&new, &target);
		show(&target, &old, &new);
		traffic_free(&old.traffic);
		old = new;
	}
	traffic_free(&old.traffic);
	return STATUS_DONE;
}
