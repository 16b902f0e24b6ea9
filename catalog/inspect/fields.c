#include "catalog/inspect/fields.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <string.h>

#include "base/terms.h"
#include "base/text.h"
#include "sysfs/mali/gpu.h"

static const struct pcat_field hardware_fields[] = {
	{ .name = "event", .bits = 0xffffffff },
	{ .name = "pmu_type", .bits = 0xffffffff00000000 },
};

static const struct pcat_field cache_fields[] = {
	{ .name = "cache", .bits = 0xff },
	{ .name = "op", .bits = 0xff00 },
	{ .name = "result", .bits = 0xff0000 },
	{ .name = "pmu_type", .bits = 0xffffffff00000000 },
};

struct reader {
	struct pcat_arena *arena;
	struct pcat_layout layout;
	struct pmucat_encoding *encoding;
	struct pcat_set chosen;		 /* positions of the fields that the terms use */
	uint64_t taken[PCAT_WORD_COUNT]; /* their bits */
};

struct pcat_layout pcat_layout_of_draft(const struct pcat_draft *draft)
{
	struct pcat_layout layout = { 0 };

	if (draft->entry.generic_type == PCAT_OWN_TYPE)
		return *draft->pmu->layout;
	if (draft->entry.generic_type == PERF_TYPE_HW_CACHE) {
		layout.fields.items = (struct pcat_field *)cache_fields;
		layout.fields.count = PCAT_COUNT(cache_fields);
	} else {
		layout.fields.items = (struct pcat_field *)hardware_fields;
		layout.fields.count = PCAT_COUNT(hardware_fields);
	}
	return layout;
}

uint64_t pcat_unformatted_bits(const struct pcat_layout *layout, int word)
{
	uint64_t bits = layout->fields.count ? UINT64_MAX : 0;

	pcat_for_each(field, &layout->fields) {
		/* A damaged field could be anywhere. */
		if (!field->bits)
			return 0;
		if (field->word == word)
			bits &= ~field->bits;
	}
	return bits;
}

static bool is_free(const struct reader *reader, const struct pcat_field *field)
{
	return field->bits && !(field->bits & reader->taken[field->word]);
}

static uint64_t set_bits(const struct reader *reader, const struct pcat_field *field)
{
	return field->bits & reader->encoding->words[field->word];
}

/* Does nothing for a field that is NULL, is zero or overlaps a chosen one. */
static int choose(struct reader *reader, const struct pcat_field *field)
{
	if (!field || !is_free(reader, field) || !set_bits(reader, field))
		return 0;
	reader->taken[field->word] |= field->bits;
	return pcat_set_add(reader->arena, &reader->chosen,
			    (int)(field - reader->layout.fields.items));
}

/* Whether it holds more of the bits that are set than each field that it overlaps. */
static bool has_no_rival(const struct reader *reader, const struct pcat_field *field)
{
	uint64_t own = set_bits(reader, field);

	pcat_for_each(other, &reader->layout.fields) {
		if (other != field && other->word == field->word &&
		    (other->bits & field->bits) && is_free(reader, other) &&
		    (set_bits(reader, other) == own || (set_bits(reader, other) & ~own)))
			return false;
	}
	return true;
}

static int choose_fields(struct reader *reader, const struct pcat_spec_event *spec,
			 const char *definition)
{
	const struct pcat_layout *layout = &reader->layout;
	struct pcat_terms terms = { 0 };
	int err = 0;

	/* An alias has a spec for its terms, which tells nothing here. */
	if (definition && pcat_terms_parse(reader->arena, definition, &terms) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; !err && spec && i < spec->terms.count; i++)
		err = choose(reader, pcat_layout_find_field(
					     layout, spec->terms.items[i].name.text));
	for (size_t i = 0; !err && i < terms.count; i++)
		err = choose(reader, pcat_layout_find_field(layout, terms.items[i].name));
	pcat_for_each(field, &layout->fields) {
		if (!err && has_no_rival(reader, field))
			err = choose(reader, field);
	}
	return err;
}

static int add_field(struct reader *reader, const struct pcat_field *field)
{
	uint64_t mask = field->bits;
	const struct pcat_set bits = { &mask, 1 };
	struct pmucat_field shown = {
		.name = pcat_copy(reader->arena, field->name),
		.bits = pcat_set_text(reader->arena, &bits),
		.word = field->word,
		.mask = mask,
		.value = pcat_field_unpack(field, reader->encoding->words[field->word]),
	};

	if (!shown.name || !shown.bits)
		return -ENOMEM;
	return pcat_append(reader->arena, &reader->encoding->fields, shown);
}

static int compare_fields(const void *left, const void *right)
{
	const struct pmucat_field *first = left;
	const struct pmucat_field *second = right;
	int order = first->word - second->word;

	if (!order)
		order = __builtin_ctzll(first->mask) - __builtin_ctzll(second->mask);
	return order ? order : strcmp(first->name, second->name);
}

static int note_odd_bits(struct reader *reader, int word)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer rivals = { 0 };
	struct pmucat_encoding *encoding = reader->encoding;

	if (encoding->stray_bits[word] &&
	    pcat_strings_add(reader->arena, &encoding->notes,
			     "the bits 0x%" PRIx64 " of %s are in no field",
			     encoding->stray_bits[word], pcat_word_names[word]))
		return -ENOMEM;
	pcat_for_each(field, &encoding->fields) {
		if (field->word == word && field->value &&
		    !(field->mask & reader->taken[word])) {
			pcat_buffer_separate(&rivals, " or ");
			pcat_buffer_add(&rivals, field->name);
		}
	}
	if (rivals.failed)
		return -ENOMEM;
	return rivals.length ? pcat_strings_add(reader->arena, &encoding->notes,
						"fields overlap in %s, which may hold %s",
						pcat_word_names[word], rivals.bytes)
			     : 0;
}

/* A whole word goes before its fields, since a later term replaces bits. */
static void add_terms(const struct reader *reader, int word, struct pcat_buffer *terms)
{
	const struct pmucat_encoding *encoding = reader->encoding;
	uint64_t rest = encoding->words[word] & ~reader->taken[word] &
			~encoding->stray_bits[word];

	if (rest) {
		pcat_buffer_separate(terms, ",");
		pcat_buffer_printf(terms, "%s=0x%" PRIx64, pcat_word_names[word], rest);
	}
	pcat_for_each(field, &encoding->fields) {
		if (field->word == word && (field->mask & reader->taken[word])) {
			pcat_buffer_separate(terms, ",");
			pcat_buffer_printf(terms, "%s=0x%" PRIx64, field->name,
					   field->value);
		}
	}
}

/* A GPU's word is in no register, so there are no bits to draw. */
static int read_gpu_terms(struct pcat_arena *arena, struct pmucat_encoding *encoding)
{
	struct pcat_gpu_counter counter = pcat_gpu_counter_of(encoding->words[0]);

	encoding->lacks_attr = true;
	encoding->terms = pcat_format(arena, "block=%s,index=%u,count=%u",
				      pcat_gpu_block_names[counter.block], counter.index,
				      counter.count);
	return encoding->terms ? 0 : -ENOMEM;
}

int pcat_read_fields(struct pcat_arena *arena, const struct pcat_draft *draft,
		     const struct pcat_spec_event *spec, const char *definition,
		     struct pmucat_encoding *encoding)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer terms = { 0 };
	struct reader reader = { .arena = arena,
				 .layout = pcat_layout_of_draft(draft),
				 .encoding = encoding };
	int err;

	if (draft->pmu && draft->pmu->kind == PCAT_PMU_GPU)
		return read_gpu_terms(arena, encoding);
	if (draft->settings.tool_event) {
		encoding->lacks_attr = true;
		encoding->terms = "";
		return 0;
	}
	err = choose_fields(&reader, spec, definition);
	for (size_t i = 0; !err && i < reader.layout.fields.count; i++) {
		const struct pcat_field *field = &reader.layout.fields.items[i];

		if (pcat_set_has(&reader.chosen, (int)i) || is_free(&reader, field))
			err = add_field(&reader, field);
	}
	pcat_sort(&encoding->fields, compare_fields);
	for (int word = 0; !err && word < PCAT_WORD_COUNT; word++) {
		encoding->stray_bits[word] = encoding->words[word] &
					     pcat_unformatted_bits(&reader.layout, word);
		add_terms(&reader, word, &terms);
		err = note_odd_bits(&reader, word);
	}
	/* The fields of a generic event are no terms that a spec could give. */
	if (draft->entry.generic_type != PCAT_OWN_TYPE)
		encoding->terms = pcat_format(
			arena, "type=%d,config=0x%" PRIx64, draft->entry.generic_type,
			encoding->words[0] & ~encoding->stray_bits[0]);
	else if (terms.length || terms.failed)
		encoding->terms = pcat_buffer_copy(&terms, arena);
	else
		encoding->terms = "config=0x0";
	return err || encoding->terms ? err : -ENOMEM;
}
