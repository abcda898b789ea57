// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The names of columns. A name may be part of a longer one, and of the cells that
 * name a column, the one that does so most plainly has it: "src" before "blocked_by_src".
 */
#include <ctype.h>
#include <string.h>

#include "parse/header.h"

#define MAX_WIDTH 256

static const struct {
	const char *nouns;
	const char *particles;	/* too common to mean much in a longer text */
	const char *jargon;	/* it gives way to any other name */
} names[COLUMNS] = {
	[COLUMN_CYCLE] = { "cycle cycles time timestamp timestamps tick ticks clock", "t",
			   "ts clk" },
	[COLUMN_SRC] = { "src srcs source sources input inputs sender senders origin origins",
			 "from in s", "tx send ingress initiator sport saddr iport" },
	[COLUMN_DST] = {
		"dst dsts dest dests destination destinations output outputs receiver receivers target targets sink sinks",
		"to out d", "rx recv egress dport daddr oport"
	},
	[COLUMN_RATE] = { "rate rates load share", "", "" },
	[COLUMN_LENGTH] = { "length len", "", "" },
	[COLUMN_PATH] = { "path", "", "" },
	[COLUMN_REQUEST] = { "request", "", "" },
};

/* Words that leave a name as plain as it is alone. */
#define QUALIFIERS		"port ports node id number no address addr injection"
#define LENGTH_QUALIFIERS	"packet pkt message msg in cycles flits"
/* Words that join two others, and head no column between them. */
#define LINKS			"and by for in is of on per the with"

enum plainness {
	UNNAMED,
	JARGON,		/* tx */
	PARTICLE,	/* from_rank */
	RUN_ON,		/* srcrank */
	PART,		/* src_rank */
	WHOLE,		/* src, or Source port */
};

struct naming {
	enum column column;
	enum plainness plainness;
};

static const struct naming unnamed = { COLUMNS, UNNAMED };

/* Takes the next word off @text. A capital starts one, as in srcRank and CPUSource. */
static struct word take_word(struct word *text)
{
	const char *const end = text->text + text->length;
	const char *first = text->text, *last;

	while (first < end && !is_letter(*first))
		first++;
	for (last = first; last < end && is_letter(*last); last++)
		if (last > first && isupper(*last) &&
		    (islower(last[-1]) || (last + 1 < end && islower((unsigned char)last[1]))))
			break;
	*text = (struct word){ last, end - last };
	return (struct word){ first, last - first };
}

/* How plainly @word, which is none of @list, has one of them run together with another word. */
static enum plainness run_on(const char *list, struct word word)
{
	struct word rest = whole_word(list), name;
	enum plainness best = UNNAMED;

	while ((name = take_letters(&rest)).length) {
		struct word other = { word.text, word.length - name.length };

		if (name.length < 2 || name.length >= word.length)
			continue;
		if (!strncasecmp(word.text, name.text, name.length))
			other.text += name.length;
		else if (strncasecmp(word.text + other.length, name.text, name.length))
			continue;
		if (listed(QUALIFIERS, other))
			return PART;
		/* Two letters are a prefix or an ending, as in "resource". */
		if (other.length > 2)
			best = RUN_ON;
	}
	return best;
}

static struct naming name_word(const struct schema *schema, struct word word)
{
	struct naming best = unnamed;

	for (enum column column = schema->first; column <= schema->last; column++) {
		enum plainness plainness = listed(names[column].nouns, word) ? PART :
					   run_on(names[column].nouns, word);

		if (!plainness && (listed(names[column].particles, word) ||
				   run_on(names[column].particles, word) == PART))
			plainness = PARTICLE;
		if (!plainness && listed(names[column].jargon, word))
			plainness = JARGON;
		if (plainness > best.plainness)
			best = (struct naming){ column, plainness };
	}
	return best;
}

/* A text that names two columns equally, as "src_time" does, names neither. */
static struct naming name_words(const struct schema *schema, struct word text)
{
	struct naming best = unnamed;
	unsigned int columns = 0;
	bool tied = false;
	struct word word;

	for (enum column column = schema->first; column <= schema->last; column++)
		if (listed(names[column].nouns, text))
			return (struct naming){ column, WHOLE };

	while ((word = take_word(&text)).length) {
		struct naming naming;

		if (listed(QUALIFIERS, word))
			continue;
		naming = name_word(schema, word);
		columns |= COLUMN_BIT(naming.plainness == RUN_ON ? COLUMNS : naming.column);
		if (naming.plainness > best.plainness) {
			best = naming;
			tied = false;
		}
		tied |= naming.plainness == best.plainness && naming.column != best.column;
	}
	if (tied || !best.plainness)
		return unnamed;
	if (columns == COLUMN_BIT(best.column) && best.plainness != JARGON)
		best.plainness = WHOLE;
	return best;
}

/* A file is right without an optional column, so "path_length" and "length_bytes" are none. */
static bool names_optional(enum column column, struct word cell)
{
	const char *const qualifiers = column == COLUMN_LENGTH ? LENGTH_QUALIFIERS :
				       column == COLUMN_PATH ? QUALIFIERS : "";
	bool named = false;
	struct word word;

	while ((word = take_word(&cell)).length) {
		if (listed(names[column].nouns, word))
			named = true;
		else if (!listed(qualifiers, word))
			return false;
	}
	return named;
}

/* @cell without the remark in "Source (CPU)". */
static struct word before_remark(struct word cell)
{
	for (size_t length = 1; length < cell.length; length++)
		if (is_opening(cell.text[length]) && !is_opening(cell.text[length - 1]))
			return (struct word){ cell.text, length };
	return cell;
}

/* The words of @text that blanks set apart, but for qualifiers. */
static unsigned int count_words(struct word text)
{
	const char *const start = text.text;
	unsigned int count = 0;
	struct word word;

	while ((word = take_letters(&text)).length)
		count += (word.text == start || is_blank(word.text[-1])) &&
			 !listed(QUALIFIERS, word);
	return count;
}

/* Whether @cell ends in a number of its own, as "cpu1", "src=0" and "src[0]" do. */
static bool ends_in_number(struct word cell)
{
	const struct word name = before_remark(cell);
	size_t last = cell.length, first;

	while (last && (is_closing(cell.text[last - 1]) || is_blank(cell.text[last - 1])))
		last--;
	for (first = last; first && is_digit(cell.text[first - 1]);)
		first--;
	return first < last && first <= name.length + 1;
}

static struct naming name_cell(struct header *header, const struct schema *schema,
			       struct word cell)
{
	const struct word name = before_remark(cell);
	const unsigned int words = count_words(name);
	struct naming naming;

	for (enum column column = 0; column < COLUMNS; column++)
		if (schema->optional & COLUMN_BIT(column) && names_optional(column, cell))
			return (struct naming){ column, WHOLE };

	naming = name_words(schema, name);
	if (!naming.plainness)
		naming = name_words(schema, cell);
	if (naming.plainness <= PARTICLE && words > 2)
		naming = unnamed;
	header->wordy |= naming.plainness && words > (naming.plainness <= PARTICLE ? 1 : 2);
	return naming;
}

bool says_percent(struct word cell)
{
	struct word word;

	if (memchr(cell.text, '%', cell.length))
		return true;
	while ((word = take_word(&cell)).length)
		if (listed("percent percentage pct", word))
			return true;
	return false;
}

struct header header_usual(const struct schema *schema)
{
	struct header header = {};

	for (enum column column = 0; column < COLUMNS; column++)
		header.cell[column] = column < schema->first || column > schema->last ? NO_CELL :
				      (int)header.width++;
	return header;
}

static struct header name_cells(const struct schema *schema, const struct cells *cells,
				char separator)
{
	const struct header usual = header_usual(schema);
	struct header header = { .width = cells->used, .separator = separator, .understood = true };
	enum plainness best[COLUMNS + 1] = {};
	unsigned int named = 0, tied = 0;

	memset(header.cell, NO_CELL, sizeof(header.cell));
	for (unsigned int i = 0; i < header.width; i++) {
		const struct word cell = cells->word[i];
		const struct naming naming = name_cell(&header, schema, cell);
		uint64_t number;

		header.numbered |= word_to_decimal(cell, &number);
		header.linked |= !separator && i && i + 1 < header.width && listed(LINKS, cell);
		header.ignored += cell.length && !listed("- _", cell);
		if (naming.plainness > best[naming.column]) {
			best[naming.column] = naming.plainness;
			header.cell[naming.column] = i;
			tied &= ~COLUMN_BIT(naming.column);
		} else if (naming.plainness && naming.plainness == best[naming.column]) {
			tied |= COLUMN_BIT(naming.column);
		}
	}

	for (enum column column = 0; column < COLUMNS; column++) {
		struct word cell;

		header.rearranged |= header.cell[column] != usual.cell[column];
		if (header.cell[column] == NO_CELL) {
			header.understood &= usual.cell[column] == NO_CELL;
			continue;
		}
		cell = cells->word[header.cell[column]];
		header.numbered |= ends_in_number(cell);
		header.percent |= column == COLUMN_RATE && says_percent(cell);
		header.ignored--;
		/* One particle alone is no sign of a header. */
		named += best[column] <= PARTICLE ||
			 listed(names[column].particles, cell) ? 1 : 2;
	}
	header.understood &= !tied;
	header.rearranged |= header.width != usual.width;
	header.names_some = named >= 2;
	return header;
}

/* Where only blanks part the cells, a name of several words must be put together again. */
enum joining {
	JOIN_NOTHING,
	JOIN_QUALIFIERS,	/* Source port Destination rank (0-7) Target rank */
	JOIN_NEIGHBOURS,	/* those with one blank between them, in aligned columns */
	JOININGS,
};

static bool qualifies(const struct cells *words, unsigned int index)
{
	const struct word word = words->word[index];

	if (listed(QUALIFIERS, word) || is_opening(word.text[0]))
		return true;
	for (unsigned int i = 0; i < words->count; i++)
		if (i != index && words->word[i].length == word.length &&
		    !strncasecmp(words->word[i].text, word.text, word.length))
			return true;
	return false;
}

static bool is_arrow(struct word word)
{
	return listed("-> <- => <= --> <--", word);
}

static void join_words(struct cells *words, enum joining joining)
{
	bool joins[MAX_WIDTH] = {}, in_remark = false;
	struct word *cell = words->word;

	for (unsigned int i = 1; i < words->count; i++) {
		const struct word before = words->word[i - 1], word = words->word[i];

		if (joining == JOIN_NEIGHBOURS)
			joins[i] = before.text + before.length + 1 == word.text;
		if (joining == JOIN_QUALIFIERS)
			joins[i] = in_remark || qualifies(words, i);
		in_remark = (in_remark || is_opening(word.text[0])) &&
			    !is_closing(word.text[word.length - 1]);
	}
	for (unsigned int i = 1; i < words->count; i++) {
		const struct word word = words->word[i];

		if (joins[i])
			cell->length = word.text + word.length - cell->text;
		else if (!is_arrow(word))
			*++cell = word;
	}
	words->used = words->count ? cell - words->word + 1 : 0;
}

/* @text without the introduction in "Columns: dst src". */
static struct word after_introduction(struct word text)
{
	for (size_t i = 0; i + 2 < text.length && !is_separator(text.text[i]); i++)
		if (text.text[i] == ':' && is_blank(text.text[i + 1]) &&
		    !is_digit(text.text[i + 2]))
			return (struct word){ text.text + i + 2, text.length - i - 2 };
	return text;
}

/* Cuts @text in one of the ways that there are: at each separator, and then into words. */
static bool cut(struct cells *cells, struct word text, unsigned int way, char *separator)
{
	const unsigned int separators = strlen(SEPARATORS);

	*separator = way < separators ? SEPARATORS[way] : BY_ANY;
	cells_split(cells, text, *separator);
	if (*separator != BY_ANY)
		return cells->count > 1 && cells->used <= MAX_WIDTH;
	if (cells->count > MAX_WIDTH)
		return false;
	join_words(cells, way - separators);
	return true;
}

bool header_read(struct header *header, const struct schema *schema, struct word text,
		 const struct cells *row)
{
	struct cells cells __cleanup(cells_free) = {};
	bool fits = false;
	char separator;

	*header = (struct header){};
	if (text.length > MAX_HEADER)
		return false;
	text = after_introduction(text);
	for (unsigned int way = 0; way < strlen(SEPARATORS) + JOININGS; way++) {
		struct header reading;

		if (!cut(&cells, text, way, &separator) ||
		    (row && cells.used != row->filled && !cells_span(row, cells.used)))
			continue;
		reading = name_cells(schema, &cells, separator);
		if (!fits || reading.understood)
			*header = reading;
		fits = true;
		if (reading.understood)
			break;
	}
	return fits;
}

enum column first_named(const struct schema *schema, struct word text)
{
	enum column column = COLUMNS;
	struct word word;

	if (text.length > MAX_HEADER)
		return COLUMNS;
	while (column == COLUMNS && (word = take_word(&text)).length)
		column = name_word(schema, word).column;
	return column;
}

/* The same for names of one kind. If they must be @adjacent, another word ends their list. */
static bool lists_disorder(const struct schema *schema, const char *text, enum plainness kind,
			   bool adjacent)
{
	const unsigned int both = COLUMN_BIT(COLUMN_SRC) | COLUMN_BIT(COLUMN_DST);
	unsigned int seen = 0;
	bool disorder = false;

	while (*(text += strspn(text, " " SEPARATORS))) {
		struct word joined = { text, strcspn(text, " " SEPARATORS) }, word;
		bool named = false, other = false;

		text += joined.length;
		while ((word = take_word(&joined)).length) {
			const struct naming naming = name_word(schema, word);
			const unsigned int bit = COLUMN_BIT(naming.column);

			if (naming.plainness == kind) {
				disorder |= seen > bit && !(seen & bit);
				seen |= bit;
				named = true;
			}
			other |= !listed(QUALIFIERS, word) &&
				 !(kind == PART && listed("and then", word));
		}
		if (disorder && (seen & both) == both)
			return true;
		if (adjacent && other && !named) {
			seen = 0;
			disorder = false;
		}
	}
	return false;
}

bool lists_other_order(const struct schema *schema, const char *text, bool comment)
{
	return lists_disorder(schema, text, PART, comment) ||
	       lists_disorder(schema, text, PARTICLE, true);
}
