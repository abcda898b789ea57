// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Fuzzes omegactl's parsers. The first byte picks the network and --header, and the
 * second the parser; the rest is its text.
 * Whatever is accepted must be valid, and requests
 * must read back the same from their printed names.
 */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli.h"
#include "output/names.h"
#include "parse/requests.h"
#include "parse/values.h"
#include "parse/words.h"

static const struct omega_network networks[] = {
	{ 8, 2, 0, 0 }, { 2, 2, 0, 0 }, { 16, 2, 1, 0 }, { 32, 4, 2, 0 }, { 1024, 16, 1, 0 },
	{ 4, 2, 0, 0 },
};

static const char *const headers[] = { NULL, NULL, NULL, "dst,-,src,cycle,rate,length,request" };
static const char *header;

static void require(bool condition)
{
	if (!condition)
		abort();
}

/*
 * These take the place of errors.c. An error comes back here, where it would end
 * the tool, so what the parser had allocated is tracked and freed.
 */
static jmp_buf refused;
static __thread void *live[256];

/* The sanitizer calls this from free() and realloc(). */
void __sanitizer_free_hook(const void *memory)
{
	for (size_t i = 0; i < ARRAY_SIZE(live); i++)
		if (live[i] == memory)
			live[i] = NULL;
}

static void *track(void *memory)
{
	size_t slot = 0;

	while (live[slot])
		require(++slot < ARRAY_SIZE(live));
	live[slot] = memory;
	return memory;
}

static __printf(2, 0) void format_message(const struct place *place, const char *format,
					  va_list args)
{
	char message[1024];
	const int used = place ? place_name(message, place) : 0;

	require(vsnprintf(message + used, sizeof(message) - used, format, args) > 0);
}

void place_note(const struct place *place, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	format_message(place, format, args);
	va_end(args);
}

void place_die(const struct place *place, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	format_message(place, format, args);
	va_end(args);
	longjmp(refused, 1);
}

/* No text should make a system call or the library fail. */
void die_errno(const char *format, ...)
{
	perror(format);
	abort();
}

void *xcalloc(size_t count, size_t size)
{
	return track(calloc(count ?: 1, size));
}

void *xreallocarray(void *array, size_t count, size_t size)
{
	return track(reallocarray(array, count ?: 1, size));
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	require(vasprintf(&text, format, args) >= 0);
	va_end(args);
	return track(text);
}

static struct request_list load(enum request_origin origin, const char *text,
				const struct omega_wiring *wiring)
{
	struct request_options options = { .header = origin == FROM_FILE ? header : NULL };
	struct request_list list;

	requests_add(&options, origin, text);
	requests_load(&list, &options, wiring, false);
	return list;
}

static bool must_accept;

static void check_requests(enum request_origin origin, const char *text,
			   const struct omega_wiring *wiring)
{
	struct request_list list = load(origin, text, wiring);

	must_accept = true;
	for (uint32_t i = 0; i < list.count; i++) {
		struct omega_request request = list.items[i];

		require(!omega_wiring_resolve(wiring, &request));
		if (request.flags & OMEGA_REQUEST_BRANCH)
			require(i && request.src == list.items[i - 1].src);
	}
	for (uint32_t i = 0, length; i < list.count && i < 32; i += length) {
		struct request_list again;
		struct name name;

		length = request_length(&list, i);
		name = name_request(&list.items[i], length);
		if (strstr(name.text, "..."))
			continue;
		again = load(FROM_ARGUMENT, name.text, wiring);
		require(again.count == length &&
			!memcmp(again.items, &list.items[i], length * sizeof(*again.items)));
		requests_free(&again);
	}
	requests_free(&list);
}

static void check_trace(const struct omega_wiring *wiring)
{
	uint32_t longest;
	const struct omega_sim_array trace = trace_load("-", header, wiring, &longest);

	require(longest <= OMEGA_SIM_MAX_TRACE_LENGTH);
	for (size_t i = 0; i < trace.count; i++) {
		const struct omega_sim_packet packet = trace_packet(&trace, i);

		require((packet.src | packet.dst) < wiring->network.ports);
		require(packet.cycle < OMEGA_SIM_MAX_TRACE_CYCLE);
		require(packet.length <= longest && !packet.pad);
		require(!i || trace_packet(&trace, i - 1).cycle <= packet.cycle);
	}
	free((void *)(uintptr_t)trace.addr);
}

static void check_flows(const struct omega_wiring *wiring)
{
	const uint32_t ports = wiring->network.ports;
	size_t count;
	struct flow *flows = flows_load("-", header, wiring, &count);

	require(count);
	for (const struct flow *flow = flows; flow < flows + count; flow++) {
		require((flow->src | flow->dst) < ports && flow->rate > 0 && isfinite(flow->rate));
		require(flow == flows ||
			flow[-1].src * ports + flow[-1].dst < flow->src * ports + flow->dst);
	}
	free(flows);
}

static void check_faults(const char *text, const struct omega_wiring *wiring)
{
	uint32_t count, first, links;
	struct omega_fault *faults = parse_faults("--fault", &text, 1, wiring, &count);

	must_accept = true;
	for (uint32_t i = 0; i < count; i++) {
		const struct name name = name_fault(wiring, &faults[i]);
		const struct omega_fault again = parse_fault("--fault", name.text, wiring);

		require(!omega_wiring_fault_links(wiring, &faults[i], &first, &links));
		require(again.kind == faults[i].kind && again.index == faults[i].index);
	}
	free(faults);
}

static void check_fraction(const char *text)
{
	const double share = parse_fraction("--load", text);

	require(share >= 0 && share <= 1);
}

static void run_parser(uint8_t choice, const char *text, const struct omega_wiring *wiring)
{
	switch (choice % 10) {
	case 0:
		check_requests(FROM_FILE, "-", wiring);
		break;
	case 1:
		check_trace(wiring);
		break;
	case 2:
		check_requests(FROM_ARGUMENT, text, wiring);
		break;
	case 3:
		/* Never a file that the text names. */
		check_requests(FROM_DESTS, strchr(text, '@') ? "@-" : text, wiring);
		break;
	case 4:
		check_faults(text, wiring);
		break;
	case 5:
		check_fraction(text);
		break;
	case 6:
		parse_seconds("--wait", text);
		break;
	case 7:
		check_flows(wiring);
		break;
	case 8:
		check_requests(FROM_SWITCHES, strchr(text, '@') ? "@-" : text, wiring);
		break;
	default:
		require(parse_count("--cycles", text, 1, 1000) - 1 < 1000);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct omega_wiring *wirings[ARRAY_SIZE(networks)];
	char *text;

	if (!wirings[0]) {
		for (size_t i = 0; i < ARRAY_SIZE(networks); i++)
			wirings[i] = omega_wiring_new(&networks[i]);
		require(dup2(memfd_create("input", 0), STDIN_FILENO) == STDIN_FILENO);
	}
	if (size < 2)
		return 0;
	require(!ftruncate(STDIN_FILENO, 0) && !lseek(STDIN_FILENO, 0, SEEK_SET));
	require(pwrite(STDIN_FILENO, data + 2, size - 2, 0) == (ssize_t)size - 2);
	text = strndup((const char *)data + 2, size - 2);

	header = headers[data[0] / ARRAY_SIZE(networks) % ARRAY_SIZE(headers)];
	must_accept = false;
	if (setjmp(refused)) {
		require(!must_accept);
		for (size_t i = 0; i < ARRAY_SIZE(live); i++)
			free(live[i]);
	} else {
		run_parser(data[1], text, wirings[data[0] % ARRAY_SIZE(networks)]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(live); i++)
		require(!live[i]);
	free(text);
	return 0;
}
