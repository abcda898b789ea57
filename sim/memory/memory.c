// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Processors that wait for answers, and the memory modules that give them. */
#include "sim/arrays.h"
#include "sim/memory/memory.h"

void omega_sim_memory_layout(struct sim *sim, struct sim_arena *arena)
{
	const u32 ports = sim_ports(sim), outstanding = sim->options.outstanding;
	struct sim_memory *memory = &sim->memory;

	sim_arena_array(arena, memory->processors, ports);
	sim_arena_array(arena, memory->modules, ports);
	sim_arena_array(arena, memory->mirrored, ports);
	sim_arena_array(arena, memory->addends, sim->options.addends.count);
	sim_arena_array(arena, memory->accesses, sim->options.accesses.count);
	if (outstanding) {
		memory->ring_bits = fls(outstanding - 1);
		sim_arena_array(arena, memory->answer_times, ports << memory->ring_bits);
	}

	for (u32 index = 0; index <= sim_last_level(sim); index++) {
		struct sim_level *level = &sim->forward.levels[index];

		level->split = sim_last_level(sim) - index;
		if (sim_has(sim, OMEGA_SIM_COMBINING) && sim_has_queues(sim, index))
			sim_arena_array(arena, level->combiners, sim->lines);
	}
}

int omega_sim_memory_init(struct sim *sim)
{
	const struct omega_sim_array *addends = &sim->options.addends;

	omega_geometry_mirror_ports(sim_geo(sim), sim->memory.mirrored);
	return omega_sim_read(sim, sim->memory.addends, sizeof(*sim->memory.addends), addends, 0,
			      addends->count);
}

static u32 *answer_time(const struct sim *sim, u32 port, u32 number)
{
	const struct sim_memory *memory = &sim->memory;

	return &memory->answer_times[port << memory->ring_bits |
				     omega_low_bits(number, memory->ring_bits)];
}

/* The first cycle from @from on in which request @number is within the limit. */
static u32 unstalled(const struct sim *sim, u32 port, u32 number, u32 from)
{
	const u32 limit = sim->options.outstanding;

	return limit && number >= limit ? max(from, *answer_time(sim, port, number - limit)) : from;
}

/* sim_source_draw() under a limit: cycles spent at the limit make no requests. */
void omega_sim_memory_draw(struct sim *sim, u32 port, u32 from)
{
	struct sim_processor *processor = &sim->memory.processors[port];
	struct sim_source *source = &sim->forward.sources[port];

	if (source->made - processor->answered < sim->options.outstanding) {
		processor->stalled_from = 0;
		sim_source_draw(sim, port, source, unstalled(sim, port, source->made, from));
	} else {
		processor->stalled_from = from;
		source->birth = SIM_NEVER;
	}
}

/* Makes a request its reply, which goes back the way that it came. */
void omega_sim_memory_turn_round(struct sim *sim, u32 id)
{
	const u32 line = sim_entry_line(sim, sim->memory.requests[id].src);
	struct sim_packet *packet = &sim->pool[id];

	packet->tag = (packet->tag & ~SIM_TAG_OUTPUTS) |
		      omega_mirror_tag(sim_geo(sim), sim->memory.mirrored,
				       line & (sim_ports(sim) - 1), packet->tag & SIM_TAG_OUTPUTS);
}

/* Gives the module at @port of the mirror a reply to send from @birth on. */
static void add_reply(struct sim *sim, u32 port, u32 id, u32 birth)
{
	struct sim_source *source = &sim->mirror.sources[port];

	sim_fifo_push(&source->backlog, &sim->pool[source->backlog.tail].next, id);
	source->birth = min(source->birth, birth);
	sim_source_wake(&sim->mirror, port);
}

/* A request's tail reaches its module, which has a slot for it, in cycle @when. */
void omega_sim_memory_serve(struct sim *sim, u32 id, u32 when)
{
	struct sim_memory *memory = &sim->memory;
	struct sim_request *request = &memory->requests[id];
	struct sim_module *module = &memory->modules[request->dst];
	u64 *word = sim_class(&sim->pool[id]) == SIM_HOT ? &memory->hot_word : &module->word;
	const u32 start = max(when, module->free_at), done = start + sim->options.memory_cycles;
	const u64 old = *word;

	*word += request->value;
	request->value = old;
	request->served = done;

	module->held++;
	module->free_at = done;
	module->busy += clamp(done, sim->warmup, sim->end) - clamp(start, sim->warmup, sim->end);

	omega_sim_memory_turn_round(sim, id);
	add_reply(sim, memory->mirrored[request->dst], id, done);
}

/* Takes the next reply from the module at @port of the mirror. */
u32 omega_sim_memory_take(struct sim *sim, u32 port)
{
	struct sim_source *source = &sim->mirror.sources[port];
	const struct sim_request *requests = sim->memory.requests;
	const u32 id = source->backlog.head;

	sim_fifo_pop(&source->backlog, sim->pool[id].next);
	source->birth = source->backlog.tail ? requests[source->backlog.head].served : SIM_NEVER;
	sim->memory.modules[requests[id].dst].held--;
	return id;
}

void omega_sim_memory_answer(struct sim *sim, u32 id, enum omega_sim_fate fate, u32 when)
{
	const struct sim_request *request = &sim->memory.requests[id];
	const u32 port = request->src;
	struct sim_processor *processor = &sim->memory.processors[port];

	if (sim->memory.accesses)
		sim->memory.accesses[port * sim->options.quota + request->number] =
			(struct omega_sim_access) {
				.value = fate == OMEGA_SIM_DELIVERED ? request->value : 0,
				.dst = request->dst,
				.hot = sim_class(&sim->pool[id]) == SIM_HOT,
				.fate = fate,
			};

	/* To give up takes as long as an answer, so that faults are no speed-up. */
	if (fate == OMEGA_SIM_UNREACHABLE)
		when += sim->idle_latency;
	processor->last_answer = max(processor->last_answer, when);
	if (sim->options.outstanding)
		*answer_time(sim, port, processor->answered) = processor->last_answer;
	processor->answered++;

	if (processor->stalled_from) {
		omega_sim_memory_draw(sim, port, processor->stalled_from);
		sim_source_wake(&sim->forward, port);
	}
}

/*
 * When a processor's latest answer would have come in an empty network. This
 * draws its gaps again from the start, and overwrites its answer times.
 */
static u32 ideal_time(struct sim *sim, u32 port)
{
	struct sim_source source = { .random = sim_random_stream(sim->options.seed, port) };
	u32 from = 0, link_free = 0, answer = 0;

	for (u32 i = 0; i < sim->memory.processors[port].answered && !sim_spend(sim, 1); i++) {
		u32 sent;

		sim_source_draw(sim, port, &source, unstalled(sim, port, i, from));
		source.made++;
		from = source.birth + 1;
		sent = max(source.birth, link_free);
		link_free = sent + sim->options.length;
		answer = sent + sim->idle_latency;
		if (sim->options.outstanding)
			*answer_time(sim, port, i) = answer;
	}
	return answer;
}

/* Counts the packets that are in the modules and the wait buffers, by looking. */
u64 omega_sim_memory_count(const struct sim *sim)
{
	u64 count = 0;

	for (u32 port = 0; port < sim_ports(sim); port++)
		count += sim->memory.modules[port].held;
	for (u32 index = 0; index <= sim_last_level(sim); index++) {
		const struct sim_combiner *combiners = sim->forward.levels[index].combiners;

		for (u32 line = 0; combiners && line < sim->lines; line++)
			count += combiners[line].waiting;
	}
	return count;
}

int omega_sim_memory_report(struct sim *sim)
{
	struct omega_sim_result *result = &sim->result;
	u64 actual = 0, ideal = 0, busy = 0;
	u32 busiest = 0;

	for (u32 port = 0; port < sim_ports(sim) && !sim->err; port++) {
		actual += sim->memory.processors[port].last_answer;
		ideal += ideal_time(sim, port);
		busy += sim->memory.modules[port].busy;
		busiest = max(busiest, sim->memory.modules[port].busy);
	}
	result->slowdown = omega_sim_stats_ratio(actual, ideal);
	result->memory_use = omega_sim_stats_load(busy, result->cycles, sim_ports(sim));
	result->memory_use_max = omega_sim_stats_ratio(busiest, result->cycles);
	result->hot_word = sim->memory.hot_word;
	return sim->err;
}
