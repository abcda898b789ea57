// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "random_call.h"

/* Arrays longer than this are given as NULL. */
#define MOST_ITEMS	8192

struct maker {
	struct caller *caller;
	struct call *call;
	struct omega_info info;
};

static uint32_t below(struct caller *caller, uint32_t bound)
{
	uint32_t value = caller->byte();

	for (uint32_t left = (bound - 1) >> 8; left; left >>= 8)
		value = value << 8 | caller->byte();
	return bound ? value % bound : 0;
}

static bool one_in(struct maker *m, uint32_t n)
{
	return below(m->caller, n) == n - 1;
}

/* Below @bound, and now and then far beyond it. */
static uint32_t number(struct maker *m, uint32_t bound)
{
	if (!one_in(m, 200))
		return below(m->caller, bound);
	return one_in(m, 2) ? bound : UINT32_MAX >> below(m->caller, 8);
}

static uint64_t block(struct maker *m, uint64_t count, size_t size)
{
	struct call *call = m->call;

	if (count > (size == 1 ? OMEGA_MAX_MESSAGE : MOST_ITEMS))
		return 0;
	call->blocks[call->count].bytes = count * size;
	call->blocks[call->count].data = calloc(count, size);
	return (uintptr_t)call->blocks[call->count++].data;
}

static void *argument(struct maker *m, unsigned long command, uint32_t flags)
{
	uint32_t *words = (void *)(uintptr_t)block(m, 1, _IOC_SIZE(command));

	m->call->command = command;
	words[0] = _IOC_SIZE(command) - one_in(m, 250);
	words[1] = flags ^ (one_in(m, 250) ? 1U << below(m->caller, 32) : 0);
	return words;
}

struct omega_network caller_network(struct caller *caller)
{
	const uint32_t port_bits = 1 + below(caller, 8);
	const uint32_t radix_bits = 1 + below(caller, port_bits < 4 ? port_bits : 4);
	const uint32_t extra = below(caller, (port_bits + radix_bits - 1) / radix_bits);

	return (struct omega_network) { 1U << port_bits, 1U << radix_bits,
					below(caller, 2) ? extra : 0, 0 };
}

static uint64_t handle(struct maker *m)
{
	return m->caller->handles[below(m->caller, CALL_HANDLES)] ^
	       (one_in(m, 30) ? number(m, 9) : 0);
}

static uint64_t timeout(struct maker *m)
{
	if (!one_in(m, 10))
		return 0;
	return m->caller->may_wait ? 1000000 : 1;
}

static uint32_t maybe(struct maker *m, uint32_t n, uint32_t flag)
{
	return one_in(m, n) ? flag : 0;
}

static struct omega_request request(struct maker *m, const struct omega_request *previous)
{
	const uint32_t ports = m->info.network.ports, kind = below(m->caller, 8);
	struct omega_request r = { .src = below(m->caller, ports) };

	r.dst = below(m->caller, kind == 7 ? ports * m->info.paths : ports);
	if (kind == 7) {
		r.flags = OMEGA_REQUEST_XOR;
	} else if (kind == 6) {
		r.flags = OMEGA_REQUEST_PATH;
		r.path = below(m->caller, m->info.paths);
	} else if (kind >= 4 && previous) {
		r.flags = OMEGA_REQUEST_BRANCH;
		r.src = previous->src;
	} else if (previous && one_in(m, 30)) {
		r.flags = OMEGA_REQUEST_NEW_PASS;
	}
	return r;
}

/* Now and then, overwrites one 32-bit word of an array. */
static void spoil(struct maker *m, uint64_t address, size_t bytes)
{
	uint32_t *word;

	if (!address || !bytes || !one_in(m, 20))
		return;
	word = (uint32_t *)(uintptr_t)address + below(m->caller, bytes / 4);
	*word = one_in(m, 2) ? below(m->caller, 300) : UINT32_MAX >> below(m->caller, 32);
}

static void make_connect(struct maker *m)
{
	struct omega_connect *arg = argument(m, OMEGA_IOC_CONNECT, maybe(m, 5, OMEGA_CONNECT_POLL));

	arg->request = request(m, NULL);
	spoil(m, (uintptr_t)&arg->request, sizeof(arg->request));
	arg->timeout_ns = arg->flags ? 0 : timeout(m);
}

static void make_connect_batch(struct maker *m)
{
	struct omega_connect_batch *arg = argument(m, OMEGA_IOC_CONNECT_BATCH, one_in(m, 2));
	struct omega_request *requests;

	arg->count = number(m, one_in(m, 30) ? 600 : 8);
	arg->requests = block(m, arg->count, sizeof(*requests));
	arg->answers = one_in(m, 100) ? 0 : block(m, arg->count, sizeof(struct omega_answer));
	arg->timeout_ns = arg->flags ? timeout(m) : 0;
	arg->flags |= arg->flags ? maybe(m, 5, OMEGA_BATCH_POLL) : 0;
	requests = (void *)(uintptr_t)arg->requests;
	for (uint32_t i = 0; requests && i < arg->count; i++)
		requests[i] = request(m, i ? &requests[i - 1] : NULL);
	spoil(m, arg->requests, arg->count * sizeof(*requests));
}

static void make_release(struct maker *m)
{
	struct omega_release *arg = argument(m, OMEGA_IOC_RELEASE,
					     maybe(m, 2, OMEGA_RELEASE_DONTWAIT));

	arg->handle = handle(m);
}

static void make_release_batch(struct maker *m)
{
	struct omega_release_batch *arg = argument(m, OMEGA_IOC_RELEASE_BATCH, one_in(m, 2));

	if (arg->flags)
		return;
	arg->count = number(m, 5);
	arg->handles = block(m, arg->count, sizeof(uint64_t));
	for (uint32_t i = 0; arg->handles && i < arg->count; i++)
		((uint64_t *)(uintptr_t)arg->handles)[i] = handle(m);
}

static void make_snapshot(struct maker *m)
{
	struct omega_snapshot *arg = argument(m, OMEGA_IOC_SNAPSHOT, 0);
	const uint32_t ports = m->info.network.ports, stages = m->info.stages;

	arg->stages = one_in(m, 2) ? 0 : block(m, stages, sizeof(struct omega_stage_state));
	arg->circuits = one_in(m, 2) ? 0 : block(m, ports, sizeof(struct omega_circuit_state));
	arg->links = one_in(m, 2) ? 0 : block(m, (stages + 1) * ports,
					      sizeof(struct omega_link_state));
}

static uint64_t faults(struct maker *m, uint32_t count, const struct omega_network *network,
		       uint32_t stages)
{
	struct omega_fault *list = (void *)(uintptr_t)block(m, count, sizeof(*list));

	for (uint32_t i = 0; list && i < count; i++) {
		list[i].kind = one_in(m, 3) ? OMEGA_FAULT_SWITCH : OMEGA_FAULT_LINK;
		list[i].index = below(m->caller, stages + (list[i].kind == OMEGA_FAULT_LINK)) *
				network->ports;
		list[i].index += below(m->caller, list[i].kind == OMEGA_FAULT_LINK ?
						  network->ports : network->ports / network->radix);
	}
	spoil(m, (uintptr_t)list, count * sizeof(*list));
	return (uintptr_t)list;
}

static void make_set_faults(struct maker *m)
{
	struct omega_faults *arg = argument(m, OMEGA_IOC_SET_FAULTS, below(m->caller, 3));

	arg->flags |= maybe(m, 3, OMEGA_FAULTS_OWN);
	arg->count = number(m, 3);
	arg->faults = faults(m, arg->count, &m->info.network, m->info.stages);
}

static void make_get_faults(struct maker *m)
{
	struct omega_faults *arg = argument(m, OMEGA_IOC_GET_FAULTS, 0);

	arg->count = number(m, 5);
	arg->faults = block(m, arg->count, sizeof(struct omega_fault));
}

static struct omega_sim_array array(struct maker *m, uint32_t count, uint32_t size)
{
	return (struct omega_sim_array) { block(m, count, size), count, size };
}

static struct omega_sim_array maybe_array(struct maker *m, uint32_t count, uint32_t size)
{
	return count && count <= MOST_ITEMS && one_in(m, 2) ? array(m, count, size) :
							      (struct omega_sim_array) {};
}

static void make_trace(struct maker *m, struct omega_sim *sim)
{
	struct omega_sim_packet *packets;
	uint64_t cycle = 0;

	sim->trace = array(m, 1 + below(m->caller, 60), sizeof(*packets));
	packets = (void *)(uintptr_t)sim->trace.addr;
	for (uint32_t i = 0; i < sim->trace.count; i++) {
		cycle += one_in(m, 20) ? 1ULL << below(m->caller, 50) : one_in(m, 3);
		packets[i].cycle = cycle;
		packets[i].src = below(m->caller, sim->network.ports);
		packets[i].dst = below(m->caller, sim->network.ports);
		packets[i].length = one_in(m, 4) ? below(m->caller, 20) : 0;
	}
	spoil(m, sim->trace.addr, sim->trace.count * sizeof(*packets));
	sim->deliveries = maybe_array(m, sim->trace.count, sizeof(struct omega_sim_delivery));
}

static void make_flows(struct maker *m, struct omega_sim *sim)
{
	struct omega_sim_rate *rates;
	uint32_t src = 0;

	sim->load = 0;
	sim->sources = 0;
	sim->flows = array(m, 1 + below(m->caller, 10), sizeof(*rates));
	rates = (void *)(uintptr_t)sim->flows.addr;
	for (uint32_t i = 0; i < sim->flows.count; i++) {
		src += src + 1 < sim->network.ports && one_in(m, 2);
		rates[i].src = src;
		rates[i].dst = below(m->caller, sim->network.ports);
		rates[i].rate = OMEGA_SIM_ONE / (4 + below(m->caller, 20));
	}
	spoil(m, sim->flows.addr, sim->flows.count * sizeof(*rates));
}

static void make_times(struct maker *m, struct omega_sim *sim)
{
	sim->cycles = 1 + below(m->caller, 100);
	sim->warmup = below(m->caller, 20);
	sim->marks = maybe_array(m, OMEGA_SIM_PERIODS + 1, sizeof(struct omega_sim_mark));
	if (sim->hot_fraction && one_in(m, 4)) {
		sim->hot_from = number(m, 50);
		sim->hot_until = one_in(m, 2) ? sim->hot_from + number(m, 50) : 0;
	}
	if (one_in(m, 4)) {
		sim->interval = 1 + below(m->caller, 30);
		sim->intervals = array(m, (sim->cycles - 1) / sim->interval + 1,
				       sizeof(struct omega_sim_interval));
	}
}

static void make_load(struct maker *m, struct omega_sim *sim)
{
	const uint32_t ports = sim->network.ports;

	sim->load = OMEGA_SIM_ONE / (1 + below(m->caller, 20));
	sim->hot_fraction = one_in(m, 2) ? OMEGA_SIM_ONE / (1 + below(m->caller, 20)) : 0;
	sim->hot_port = number(m, ports);
	sim->sources = one_in(m, 4) ? number(m, ports + 1) : 0;
	sim->burst = one_in(m, 5) ? (uint64_t)OMEGA_SIM_ONE / 2 * number(m, 20) : 0;
	if (one_in(m, 4))
		sim->quota = 1 + below(m->caller, 4);
	else
		make_times(m, sim);

	if (one_in(m, 6)) {
		make_flows(m, sim);
	} else if (one_in(m, 4)) {
		uint32_t *dests;

		sim->dests = array(m, ports, sizeof(*dests));
		dests = (void *)(uintptr_t)sim->dests.addr;
		for (uint32_t i = 0; i < ports; i++)
			dests[i] = below(m->caller, ports + 1) - 1;
		spoil(m, sim->dests.addr, ports * sizeof(uint32_t));
	} else if (one_in(m, 4)) {
		sim->bystanders = number(m, ports + 1);
	}

	if (sim->flow == OMEGA_SIM_DROP || sim->planes || !one_in(m, 2))
		return;
	sim->flags |= OMEGA_SIM_MEMORY;
	sim->memory_cycles = 1 + below(m->caller, 3);
	sim->outstanding = below(m->caller, 4);
	if (sim->flow == OMEGA_SIM_BUFFERED && one_in(m, 2)) {
		sim->flags |= OMEGA_SIM_COMBINING;
		sim->wait_buffer = 1 + below(m->caller, 4);
	}
	sim->addends = maybe_array(m, ports * sim->quota, sizeof(uint64_t));
	sim->accesses = maybe_array(m, ports * sim->quota, sizeof(struct omega_sim_access));
}

static void make_simulate(struct maker *m)
{
	struct omega_sim *sim = argument(m, OMEGA_IOC_SIMULATE, 0);
	const struct omega_wiring *wiring;

	sim->network = caller_network(m->caller);
	wiring = omega_wiring_new(&sim->network);
	sim->flow = number(m, 4);
	sim->planes = one_in(m, 5) ? number(m, 5) : 0;
	sim->length = one_in(m, 2) ? number(m, 6) : 1;
	sim->seed = below(m->caller, 256);
	if (sim->flow == OMEGA_SIM_BUFFERED) {
		sim->buffer = number(m, 10);
		sim->flags |= maybe(m, 2, OMEGA_SIM_INSTANT_CREDIT);
		sim->flags |= maybe(m, 2, one_in(m, 2) ? OMEGA_SIM_DAMQ : OMEGA_SIM_OUTPUT_QUEUES);
	} else if (sim->flow == OMEGA_SIM_WORMHOLE) {
		sim->buffer = number(m, 5);
		sim->lanes = number(m, OMEGA_SIM_MAX_LANES + 1);
		sim->flags |= maybe(m, 2, OMEGA_SIM_INSTANT_CREDIT);
	} else if (sim->flow == OMEGA_SIM_RETRY) {
		sim->backoff = number(m, 5);
	}
	if (one_in(m, 3)) {
		sim->faults = (struct omega_sim_array) {
			faults(m, 2, &sim->network, wiring->stages), 2, sizeof(struct omega_fault)
		};
	}
	if (one_in(m, 3))
		make_trace(m, sim);
	else
		make_load(m, sim);

	sim->result = array(m, 1, sizeof(struct omega_sim_result));
	sim->ports = maybe_array(m, sim->network.ports, sizeof(struct omega_sim_port));
	sim->stages = maybe_array(m, wiring->stages, sizeof(struct omega_sim_stage));
	sim->links = maybe_array(m, wiring->links, sizeof(struct omega_sim_link));
	omega_wiring_free(wiring);
}

static uint32_t wait_flag(struct maker *m)
{
	return m->caller->may_wait && one_in(m, 20) ? 0 : OMEGA_MESSAGE_DONTWAIT;
}

static uint32_t message_length(struct maker *m)
{
	return number(m, one_in(m, 4) ? OMEGA_MAX_MESSAGE + 1 : 2000);
}

static void make_listen(struct maker *m)
{
	struct omega_listen *arg = argument(m, OMEGA_IOC_LISTEN, one_in(m, 3));

	arg->port = number(m, m->info.network.ports);
}

static void make_send(struct maker *m)
{
	const uint32_t stream = one_in(m, 2) ? 2 * below(m->caller, 4) : 0;
	struct omega_send *arg = argument(m, OMEGA_IOC_SEND, stream | wait_flag(m));

	arg->handle = handle(m);
	arg->length = message_length(m);
	arg->data = one_in(m, 50) ? 0 : block(m, arg->length, 1);
}

static void make_receive(struct maker *m)
{
	struct omega_receive *arg = argument(m, OMEGA_IOC_RECEIVE, wait_flag(m));

	arg->capacity = one_in(m, 2) ? OMEGA_MAX_MESSAGE : message_length(m);
	arg->data = one_in(m, 50) ? 0 : block(m, arg->capacity, 1);
}

static void make_deliver(struct maker *m)
{
	const uint32_t stream = one_in(m, 4) ? 2 * below(m->caller, 4) : 0;
	struct omega_deliver *arg = argument(m, OMEGA_IOC_DELIVER,
					     stream | maybe(m, 4, OMEGA_DELIVER_OUTLAST));
	struct omega_request *requests;

	arg->count = 1 + (one_in(m, 3) ? below(m->caller, 4) : 0);
	arg->requests = block(m, arg->count, sizeof(*requests));
	requests = (void *)(uintptr_t)arg->requests;
	requests[0] = request(m, NULL);
	for (uint32_t i = 1; i < arg->count; i++)
		requests[i] = (struct omega_request) {
			requests->src, number(m, m->info.network.ports), 0, OMEGA_REQUEST_BRANCH
		};
	spoil(m, arg->requests, arg->count * sizeof(*requests));
	arg->length = message_length(m);
	arg->data = one_in(m, 50) ? 0 : block(m, arg->length, 1);
	arg->timeout_ns = m->caller->may_wait ? 10000000 : 0;
}

static void make_users(struct maker *m)
{
	struct omega_users *arg = argument(m, OMEGA_IOC_USERS, 0);

	arg->count = number(m, 20);
	arg->users = block(m, arg->count, sizeof(struct omega_user));
}

/* Only the module has names, and the engines are compared on private fabrics. */
static void make_named(struct maker *m)
{
	struct omega_create *create;
	struct omega_join *join;
	char *name;

	if (m->info.state & OMEGA_INFO_PRIVATE) {
		make_users(m);
		return;
	}
	if (one_in(m, 2)) {
		create = argument(m, OMEGA_IOC_CREATE, 0);
		create->network = caller_network(m->caller);
		create->link_mbps = number(m, 100);
		name = create->name;
	} else {
		join = argument(m, OMEGA_IOC_JOIN, 0);
		name = join->name;
	}
	name[0] = "\0ab."[below(m->caller, 4)];
	spoil(m, (uintptr_t)name, OMEGA_NAME_BYTES);
}

struct omega_rules caller_rules(struct caller *caller)
{
	static const uint32_t queueing[] = { 0, OMEGA_SIM_OUTPUT_QUEUES, OMEGA_SIM_DAMQ };
	struct omega_rules rules = { .cell = OMEGA_MIN_CELL << below(caller, 8) };

	rules.flow = below(caller, 4);
	rules.planes = 1 + below(caller, 2);
	if (rules.flow == OMEGA_SIM_BUFFERED)
		rules.flags = queueing[below(caller, 3)];
	if (rules.flow == OMEGA_SIM_WORMHOLE)
		rules.lanes = 1 + below(caller, 4);
	if (rules.flow == OMEGA_SIM_BUFFERED || rules.flow == OMEGA_SIM_WORMHOLE)
		rules.buffer = 1 + below(caller, 4);
	if (rules.flow == OMEGA_SIM_RETRY)
		rules.backoff = below(caller, 4);
	return rules;
}

static void make_attach(struct maker *m)
{
	struct omega_attach *arg = argument(m, OMEGA_IOC_ATTACH, maybe(m, 2, OMEGA_ATTACH_KEEP));

	arg->port = number(m, m->info.network.ports);
	if (one_in(m, 2))
		arg->rules = caller_rules(m->caller);
	spoil(m, (uintptr_t)arg->name, sizeof(arg->name) + sizeof(arg->rules));
}

static void make_locate(struct maker *m)
{
	struct omega_locate *arg = argument(m, OMEGA_IOC_LOCATE, 0);

	arg->port = number(m, m->info.network.ports);
}

static void make_traffic(struct maker *m)
{
	struct omega_traffic *arg = argument(m, OMEGA_IOC_TRAFFIC, 0);
	const uint32_t ports = m->info.network.ports;

	arg->ports = one_in(m, 2) ? 0 : block(m, ports, sizeof(struct omega_port_traffic));
	arg->queues = one_in(m, 2) ? 0 : block(m, (m->info.stages + 1) * ports, sizeof(uint32_t));
}

/* Interfaces are slow to make and to end, so these share one turn. */
static void make_for_hosts(struct maker *m)
{
	if (one_in(m, 4))
		make_attach(m);
	else if (one_in(m, 2))
		make_locate(m);
	else
		make_traffic(m);
}

static void make_private(struct maker *m)
{
	struct omega_private *arg = argument(m, OMEGA_IOC_PRIVATE, 0);

	arg->network = caller_network(m->caller);
	spoil(m, (uintptr_t)&arg->network.radix, 3 * sizeof(uint32_t));
}

static void make_plain(struct maker *m)
{
	static const unsigned long commands[] = {
		OMEGA_IOC_INFO, OMEGA_IOC_TOTALS, OMEGA_IOC_DRAIN,
		_IOW(OMEGA_IOC_MAGIC, 0x1f, __u64)
	};
	const unsigned long command = commands[below(m->caller, 4)];

	argument(m, command, command == OMEGA_IOC_DRAIN ? wait_flag(m) : 0);
}

void random_call(struct caller *caller, struct call *call)
{
	static void (*const makers[])(struct maker *m) = {
		make_connect, make_connect, make_connect_batch, make_connect_batch, make_release,
		make_release_batch, make_snapshot, make_set_faults, make_get_faults, make_simulate,
		make_listen, make_send, make_send, make_receive, make_private, make_plain,
		make_deliver, make_users, make_named, make_for_hosts,
	};
	struct maker maker = { .caller = caller, .call = call };

	*call = (struct call) {};
	if (omega_info(caller->session, &maker.info))
		abort();
	makers[below(caller, sizeof(makers) / sizeof(*makers))](&maker);
}

static void note_handle(struct caller *caller, uint64_t handle)
{
	if (handle)
		caller->handles[handle % CALL_HANDLES] = handle;
}

int run_call(struct caller *caller, struct call *call)
{
	void *argument = call->blocks[0].data;
	const struct omega_connect *connect = argument;
	const struct omega_connect_batch *batch = argument;
	const int err = omega_call(caller->session, call->command, argument) ? errno : 0;

	if (call->command == OMEGA_IOC_LOCATE && !err)
		close(((struct omega_locate *)argument)->netns);
	if (call->command == OMEGA_IOC_CONNECT)
		note_handle(caller, connect->answer.handle);
	for (uint32_t i = 0; call->command == OMEGA_IOC_CONNECT_BATCH && i < batch->done; i++)
		note_handle(caller, ((struct omega_answer *)(uintptr_t)batch->answers)[i].handle);
	return err;
}

void free_call(struct call *call)
{
	while (call->count)
		free(call->blocks[--call->count].data);
}
