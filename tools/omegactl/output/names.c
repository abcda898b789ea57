// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What people call the parts of a network. A million routes have 16 million hops: no printf(). */
#include <stdio.h>
#include <string.h>

#include <libomega_topology.h>

#include "cli.h"
#include "output/names.h"

char *put_decimal(char *at, uint64_t value)
{
	char *end = at + 1;

	for (uint64_t power = 1; power <= value / 10; power *= 10)
		end++;
	*end = '\0';
	for (char *digit = end; digit > at; value /= 10)
		*--digit = '0' + value % 10;
	return end;
}

static char *put_marked(char *at, char mark, uint32_t value)
{
	*at = mark;
	return put_decimal(at + 1, value);
}

static char *put_switch(char *at, uint32_t stage, uint32_t row)
{
	return put_marked(at, name_stage(stage), row + 1);
}

struct name name_binary(uint32_t value, uint32_t bits)
{
	struct name name = {};

	for (uint32_t i = 0; i < bits; i++)
		name.text[i] = '0' + (value >> (bits - 1 - i) & 1);
	return name;
}

struct name name_switch(uint32_t stage, uint32_t row)
{
	struct name name;

	put_switch(name.text, stage, row);
	return name;
}

struct name name_link(const struct omega_wiring *wiring, uint32_t link)
{
	const uint32_t level = link >> wiring->port_bits, line = link & (wiring->network.ports - 1);
	struct name name;

	if (level) {
		const uint32_t size = wiring->switch_size[level - 1];

		put_marked(put_switch(name.text, level - 1, line / size), '.', line % size);
	} else {
		put_decimal(stpcpy(name.text, "in"), line);
	}
	return name;
}

struct name name_fault(const struct omega_wiring *wiring, const struct omega_fault *fault)
{
	const uint32_t ports = wiring->network.ports;

	if (fault->kind == OMEGA_FAULT_LINK)
		return name_link(wiring, fault->index);
	return name_switch(fault->index / ports, fault->index % ports);
}

struct name name_network(const struct omega_wiring *wiring)
{
	const enum omega_topology topology = omega_wiring_topology(wiring);
	const struct omega_network *network = &wiring->network;
	struct name name;

	sprintf(name.text, "%u ports, radix %u, %u stage%s", network->ports, network->radix,
		wiring->stages, plural(wiring->stages));
	if (network->extra_stages)
		sprintf(strchr(name.text, '\0'), " (%u extra)", network->extra_stages);
	if (topology != OMEGA_TOPOLOGY_OMEGA)
		sprintf(strchr(name.text, '\0'), ", %s wiring", omega_topology_name(topology));
	return name;
}

struct name name_request(const struct omega_request *request, uint32_t count)
{
	struct name name;
	char *at = put_marked(put_decimal(name.text, request->src), ':', request->dst);

	for (uint32_t i = 1; i < count; i++) {
		if (at + sizeof("+65535+...@255") > name.text + sizeof(name.text)) {
			at = stpcpy(at, "+...");
			break;
		}
		at = put_marked(at, '+', request[i].dst);
	}
	if (request->flags & OMEGA_REQUEST_PATH)
		put_marked(at, '@', request->path);
	return name;
}

void print_request(const struct omega_request *request, uint32_t count)
{
	if (count == 1) {
		fputs_unlocked(name_request(request, 1).text, stdout);
		return;
	}
	printf("%u", request->src);
	for (uint32_t i = 0; i < count; i++)
		printf("%c%u", i ? '+' : ':', request[i].dst);
	if (request->flags & OMEGA_REQUEST_PATH)
		printf("@%u", request->path);
}

const char *name_status(enum omega_status status)
{
	static const char *const names[] = {
		[OMEGA_GRANTED] = "granted",
		[OMEGA_BLOCKED] = "blocked",
		[OMEGA_UNREACHABLE] = "unreachable",
		[OMEGA_WITHDRAWN] = "withdrawn",
	};

	return status < ARRAY_SIZE(names) && names[status] ? names[status] : "unknown";
}

const char *name_engine(enum omega_engine engine)
{
	return engine == OMEGA_ENGINE_KERNEL ? "kernel" : "embedded";
}

const char *name_switch_state(uint32_t size, uint32_t in, uint32_t outputs)
{
	if (!(outputs & (outputs - 1)))
		return outputs == 1U << in ? "straight" : "crossed";
	if (size > 2)
		return "broadcast";
	return in ? "lower_broadcast" : "upper_broadcast";
}
