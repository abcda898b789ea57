/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * How a DAMQ switch chooses the packets that cross it.
 *
 * A switch's bids say which of its inputs can send. If its wants fit in one word, they
 * are that word, less what cannot move. A wide switch has just a bit for each input.
 */
#ifndef OMEGA_SIM_DAMQ_CHOOSE_H
#define OMEGA_SIM_DAMQ_CHOOSE_H

#include "sim/flow/damq.h"

/* A 1 in each input's part of a word. */
#define SIM_EACH_INPUT	0x0001000100010001ULL

/**
 * struct sweep - what the loops need of a stage, copied so that it can live in registers
 * @sim: the run
 * @damq: its state
 * @pool: the run's packets
 * @block: as in @damq
 * @cycle: the low bits of the owner's
 * @last: it is the last stage. The loops are compiled for each value of this and the rest,
 *	and the compiler leaves out what a copy need not do.
 * @wide: a switch's wants take several words
 * @tails: the stage has a ring of them
 * @links: it may have counters for links
 * @shared: it is the last, and shares its outputs with other planes
 */
struct sweep {
	struct sim *sim;
	struct sim_damq *damq;
	const struct sim_packet *pool;
	u8 *block;
	u32 cycle;
	bool last;
	bool wide;
	bool tails;
	bool links;
	bool shared;
};

static __always_inline struct sweep sweep_of(struct sim *sim)
{
	struct sim_damq *damq = sim->forward.state;

	return (struct sweep) { sim, damq, sim->pool, damq->block, .cycle = sim_cycle(sim) };
}

/* The switch that knows which outputs of @own are busy. */
static __always_inline struct sim_switch *keeper_of(const struct sweep *sweep,
						    struct sim_switch *own)
{
	return sweep->shared ? sim_damq_at(sweep, switch, own->keeper) : own;
}

static __always_inline u32 words_of(const struct sweep *sweep, const struct sim_column *column)
{
	return sweep->wide ? column->words : 1;
}

/* With tails, this follows the wants: all bits are set for an input that is sending. */
static __always_inline u16 *sending(struct sim_switch *own, u32 words)
{
	return &own->wants[words * SIM_WANTS_PER_WORD];
}

/* @outputs in each input's part of a word. One product is quicker than the compiler's shifts. */
static __always_inline u64 for_all_inputs(u16 outputs)
{
	u64 each = SIM_EACH_INPUT;

	OPTIMIZER_HIDE_VAR(each);
	return outputs * each;
}

/* In one @word of the @words of wants of @own, those of idle inputs for @open outputs. */
static __always_inline u64 able(const struct sweep *sweep, struct sim_switch *own, u32 word,
				u32 words, u16 open)
{
	const u64 wants = ((u64 *)own->wants)[word] & for_all_inputs(open);

	return sweep->tails ? wants & ~((u64 *)sending(own, words))[word] : wants;
}

/* A 1 in each part of @word that is not 0. The sum carries what it has to its top bit. */
static __always_inline u64 nonzero_parts(u64 word)
{
	const u64 low = 0x7fff * SIM_EACH_INPUT;

	return (((word & low) + low) | word) >> 15 & SIM_EACH_INPUT;
}

static __always_inline u64 bids_of(const struct sweep *sweep, struct sim_switch *own, u32 words,
				   u16 open)
{
	u64 inputs;

	if (!sweep->wide)
		return able(sweep, own, 0, 1, open);

	inputs = nonzero_parts(able(sweep, own, 0, words, open)) |
		 nonzero_parts(able(sweep, own, 1, words, open)) << 4;
	if (words > 2)
		inputs |= nonzero_parts(able(sweep, own, 2, words, open)) << 8 |
			  nonzero_parts(able(sweep, own, 3, words, open)) << 12;
	/* The product adds up the four parts, each moved on by its place. */
	return inputs * 0x0001000200040008ULL >> 48;
}

/* The bits that an input has in its switch's bids. */
static __always_inline u32 bid_bits(const struct sweep *sweep)
{
	return sweep->wide ? 1 : 16;
}

/*
 * Whether @own, which @sends or not, must be looked at in the next cycle even if no packet,
 * credit or tail wakes it. It cannot know when another plane frees an output.
 */
static __always_inline u32 stays_awake(const struct sweep *sweep, const struct sim_switch *own,
				       u32 sends)
{
	if (sweep->shared)
		return own->held > 0;
	return sweep->tails ? 0 : sends & (own->held > 1);
}

/*
 * Lists as choosers the switches on @agenda that can send, and returns the end of that list.
 * Those that stay awake are added to the agenda of their @column.
 */
static __always_inline struct sim_chooser *list_choosers(const struct sweep *sweep,
							 struct sim_column *column,
							 const struct sim_agenda agenda)
{
	struct sim_chooser *end = sweep->damq->choosers;
	const u32 words = words_of(sweep, column);
	u32 *awake = column->agenda.end;

	for (const u32 *next = agenda.first; next != agenda.end; next++) {
		const u32 offset = *next;
		struct sim_switch *own = sim_damq_at(sweep, switch, offset);
		const u16 open = ~(own->full | (sweep->tails ? keeper_of(sweep, own)->busy : 0));
		const u64 bids = bids_of(sweep, own, words, open);
		u32 sends = !!bids, stays;

		/* A branch on this would be a coin toss. */
		OPTIMIZER_HIDE_VAR(sends);
		stays = stays_awake(sweep, own, sends);
		end->bids = bids;
		end->own = offset;
		if (sweep->wide)
			end->open = open;
		end += sends;
		own->asleep = !stays;
		*awake = offset;
		awake += stays;
	}
	column->agenda.end = awake;
	return end;
}

/* Of outputs @a and @b, the one whose queue has the older first packet. */
static __always_inline u32 older(const struct sweep *sweep, const struct sim_input *input, u32 a,
				 u32 b)
{
	return sim_select(sweep->cycle - input->queues[a].first.arrived >
			  sweep->cycle - input->queues[b].first.arrived, a, b);
}

/* The same for one or more @outputs. There are seldom more than two, which take no branch. */
static __always_inline u32 oldest(const struct sweep *sweep, const struct sim_input *input,
				  u32 outputs)
{
	u32 best = older(sweep, input, __ffs(outputs), __fls(outputs));

	for (outputs &= outputs - 1; unlikely(outputs & (outputs - 1)); outputs &= outputs - 1)
		best = older(sweep, input, best, __ffs(outputs));
	return best;
}

/**
 * struct choice - a packet that is to cross a switch
 * @own: the switch
 * @input: that has the packet
 * @number: of that input
 * @output: whose queue it is first in
 */
struct choice {
	struct sim_switch *own;
	struct sim_input *input;
	u32 number;
	u32 output;
};

/* Of the inputs that bid at @chooser, the one whose turn comes first chooses. */
static __always_inline struct choice choose(const struct sweep *sweep,
					    const struct sim_column *column,
					    const struct sim_chooser *chooser)
{
	const u64 from_first = U64_MAX << (sweep->cycle & column->stage.outputs) * bid_bits(sweep);
	const u64 bids = chooser->bids;
	const u32 number = __ffs64((bids & from_first) ?: bids) / bid_bits(sweep);
	struct sim_switch *own = sim_damq_at(sweep, switch, chooser->own);
	struct sim_input *input = (void *)own + column->inputs + number * column->input_bytes;
	const u16 outputs = sweep->wide ? own->wants[sim_wants_index(number)] & chooser->open :
					  bids >> number * 16;

	return (struct choice) { own, input, number, oldest(sweep, input, outputs) };
}

/*
 * After its @choice, @chooser goes to the @end of the list if another input still bids: a loop
 * over the inputs of one switch would end by a coin toss. Returns the new end.
 */
static __always_inline struct sim_chooser *choose_again(const struct sweep *sweep,
							const struct sim_column *column,
							const struct sim_chooser *chooser,
							struct choice choice,
							struct sim_chooser *end)
{
	u64 bids = chooser->bids;

	if (sweep->wide) {
		const u16 open = chooser->open ^ BIT(choice.output);

		bids &= ~BIT(choice.number) & bids_of(sweep, choice.own, column->words, open);
		end->open = open;
	} else {
		bids &= ~(0xffffULL << choice.number * 16 | SIM_EACH_INPUT << choice.output);
	}
	end->own = chooser->own;
	end->bids = bids;
	return end + !!bids;
}

#endif /* OMEGA_SIM_DAMQ_CHOOSE_H */
