/*
 * Ranked search. BM25 favours rare words and repetition, which puts the most obscure
 * variant of an event first. So where a word is found counts most, then how little else
 * the name says, and among equals the shorter description wins.
 */
#include "catalog/list/search.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/list/event_texts.h"
#include "catalog/list/filter.h"
#include "catalog/list/inventory.h"
#include "catalog/list/vocabulary.h"
#include "catalog/list/winners.h"
#include "db/text_index.h"

#define SHORTEST_PREFIX 3
#define SYNONYM_WEIGHT 0.97
#define PREFIX_WEIGHT 0.6
#define PHRASE_WEIGHT 0.08
#define BREVITY_WEIGHT 0.8
#define TERSENESS_WEIGHT 0.005
#define USUAL_DESCRIPTION_LENGTH 200.0
#define NARROWING_PENALTY 0.12
#define CORE_BONUS 0.05
#define WHOLE_NAME_BONUS 2.0

static const double column_weights[PCAT_TEXT_COLUMN_COUNT] = {
	[PCAT_TEXT_NAME] = 1.0,
	[PCAT_TEXT_PMU] = 1.0,
	[PCAT_TEXT_SUMMARY] = 0.5,
	[PCAT_TEXT_DETAILS] = 0.2,
};

struct standing {
	const struct pmucat_event *event;
	double best; /* for the word in hand */
	double score;
	size_t words_found;
};

struct search {
	const struct pcat_view *view;
	struct pcat_arena *arena;
	struct pcat_inventory inventory;
	struct pcat_db *texts; /* its rows are positions in the inventory */
	const char *query;
	const char *words; /* in lower case, with one blank between them */
	size_t word_count; /* of those that were looked for */
	struct standing *standings;
	size_t count;
};

static bool is_word_byte(char c)
{
	return pcat_is_letter(c) || pcat_is_digit(c) || (c & 0x80);
}

static const char *only_words(struct pcat_arena *arena, const char *text)
{
	char *words = pcat_alloc(arena, strlen(text) + 1, 1);
	size_t length = 0;

	for (const char *at = text; words && *at; at++) {
		if (!is_word_byte(*at))
			continue;
		if (length && !is_word_byte(at[-1]))
			words[length++] = ' ';
		words[length++] = pcat_lower(*at);
	}
	return words;
}

static size_t count_words(const char *text)
{
	size_t count = 0;

	for (const char *at = text; *at; at++)
		count += is_word_byte(*at) && !is_word_byte(at[1]);
	return count;
}

static void close_texts(struct search *search)
{
	pcat_db_close(&search->texts);
}

/* Raises the best of each event that has the phrase. */
static int look_for(struct search *search, const char *phrase, bool is_prefix,
		    double weight)
{
	for (enum pcat_text_column column = 0; column < PCAT_TEXT_COLUMN_COUNT;
	     column++) {
		PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
		struct pcat_text_hits hits = { 0 };
		int err = pcat_text_index_find(search->texts, &scratch, column, phrase,
					       is_prefix, &hits);

		if (err)
			return err;
		pcat_for_each(hit, &hits) {
			struct standing *standing = &search->standings[*hit];
			double score = weight * column_weights[column];

			if (score > standing->best)
				standing->best = score;
		}
	}
	return 0;
}

/* "l1" is not the start of "l10". */
static bool may_be_prefix(const char *word, size_t length)
{
	return length >= SHORTEST_PREFIX && !pcat_is_digit(word[length - 1]);
}

static int score_word(struct search *search, const char *start, size_t length,
		      const struct pcat_synonyms *synonyms)
{
	const char *word = pcat_copy_bytes(search->arena, start, length);
	int err = word ? pcat_check_work(search->view, search->arena->size) : -ENOMEM;

	if (!err)
		err = look_for(search, word, false, 1);
	if (!err && may_be_prefix(word, length))
		err = look_for(search, word, true, PREFIX_WEIGHT);
	for (size_t i = 0; !err && synonyms && i < PCAT_MOST_SYNONYMS; i++) {
		if (synonyms->written[i] && strcmp(synonyms->written[i], word))
			err = look_for(search, synonyms->written[i], false,
				       SYNONYM_WEIGHT);
	}
	for (size_t i = 0; i < search->count; i++) {
		struct standing *standing = &search->standings[i];

		standing->words_found += standing->best > 0;
		standing->score += standing->best;
		standing->best = 0;
	}
	search->word_count++;
	return err;
}

static int score_words(struct search *search, bool with_fillers)
{
	for (const char *at = search->words; *at; at += *at == ' ') {
		size_t length = strcspn(at, " ");
		const struct pcat_synonyms *synonyms = pcat_find_synonyms(at, &length);
		int err = with_fillers || !pcat_starts_with_filler(at)
				  ? score_word(search, at, length, synonyms)
				  : 0;

		if (err)
			return err;
		at += length;
	}
	return 0;
}

/* From 1 for no description down towards 0. */
static double terseness(const struct pmucat_event *event)
{
	size_t length = strlen(pmucat_event_get_description(event)) +
			strlen(pmucat_event_get_long_description(event));

	return USUAL_DESCRIPTION_LENGTH / (USUAL_DESCRIPTION_LENGTH + (double)length);
}

/* best holds what the query earned as one phrase. */
static int settle_score(const struct search *search, struct standing *standing)
{
	const struct pmucat_event *event = standing->event;
	const char *name = only_words(search->arena, pmucat_event_get_name(event));
	double asked = (double)search->word_count;
	double found = standing->score / asked;

	if (!name)
		return -ENOMEM;
	standing->score =
		found + standing->best +
		BREVITY_WEIGHT * found * asked / (asked + (double)count_words(name));
	standing->score -=
		NARROWING_PENALTY * (double)pcat_count_narrowings(name, search->words);
	standing->score += TERSENESS_WEIGHT * terseness(event);
	if (event->is_on_core)
		standing->score += CORE_BONUS;
	if (!strcmp(name, search->words))
		standing->score += WHOLE_NAME_BONUS;
	/* cpu.utilization and cpu_utilization have the same words. */
	if (pcat_equal_nocase(pmucat_event_get_name(event), search->query))
		standing->score += WHOLE_NAME_BONUS;
	return 0;
}

static bool is_usable(const struct pmucat_event *event)
{
	return !event->problem && !event->entry.definition->deprecated;
}

static int compare_standings(const void *left, const void *right)
{
	const struct standing *first = left;
	const struct standing *second = right;
	int order;

	if (is_usable(first->event) != is_usable(second->event))
		return is_usable(first->event) ? -1 : 1;
	if (first->score != second->score)
		return first->score > second->score ? -1 : 1;
	order = pcat_compare_listed(first->event, second->event);
	return order ? order
		     : (first->event > second->event) - (first->event < second->event);
}

/* Leaves only the events that have every word and pass the filter, in order. */
static int rank(struct search *search, const struct pcat_filter *filter)
{
	size_t kept = 0;
	int err = score_words(search, false);

	if (!err && !search->word_count)
		err = score_words(search, true);
	if (!err && search->word_count > 1)
		err = look_for(search, search->words, false, PHRASE_WEIGHT);
	for (size_t i = 0; !err && search->word_count && i < search->count; i++) {
		struct standing standing = search->standings[i];

		if (standing.words_found < search->word_count)
			continue;
		err = pcat_inventory_get(&search->inventory, i, &standing.event);
		if (!standing.event || !pcat_filter_wants(filter, standing.event))
			continue;
		err = settle_score(search, &standing);
		search->standings[kept++] = standing;
	}
	search->count = kept;
	pcat_sort_items(search->standings, kept, sizeof(*search->standings),
			compare_standings);
	return err;
}

static int read_query(struct pcat_diag *diag, const char *query,
		      const struct pcat_filter *filter, struct search *search)
{
	if (filter->given.flags & PMUCAT_LIST_GROUPED)
		return pcat_fail(diag, -EINVAL,
				 "a search is in order of rank, so it cannot be grouped");
	if (strnlen(query, PCAT_MAX_QUERY_LENGTH + 1) > PCAT_MAX_QUERY_LENGTH)
		return pcat_fail(diag, -E2BIG,
				 "the query is longer than the limit of %d bytes",
				 PCAT_MAX_QUERY_LENGTH);
	search->query = query;
	search->words = only_words(search->arena, query);
	return search->words ? 0 : -ENOMEM;
}

static int search_events(struct pmucat *cat, const char *query,
			 const struct pmucat_filter *given, struct pmucat_events *events)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_CLEANUP(close_texts)
	struct search search = { .view = cat->view, .arena = &scratch };
	struct pcat_filter filter;
	int err = pcat_read_filter(cat, &scratch, given, &filter);

	if (!err)
		err = read_query(&cat->diag, query ? query : "", &filter, &search);
	if (!err)
		err = pcat_take_inventory(cat->view, &events->arena, true,
					  &search.inventory);
	if (!err)
		err = pcat_open_event_texts(cat->view, &search.inventory, &search.texts);
	if (err)
		return err;
	search.count = pcat_inventory_size(&search.inventory);
	search.standings = pcat_alloc(&scratch, search.count, sizeof(*search.standings));
	err = search.standings ? rank(&search, &filter) : -ENOMEM;
	for (size_t i = 0; !err && i < search.count; i++)
		err = pcat_append(&events->arena, &events->list,
				  *search.standings[i].event);
	return err ? err : pcat_finish_list(cat->view, events);
}

int pcat_rank_events(struct pcat_view *view, struct pcat_arena *arena, const char *query,
		     const struct pcat_event_list *events, size_t **order, size_t *count)
{
	static const struct pcat_filter any;
	PCAT_CLEANUP(close_texts)
	struct search search = {
		.view = view,
		.arena = arena,
		.inventory = { .overlay = *events },
		.standings = pcat_alloc(arena, events->count, sizeof(struct standing)),
		.count = events->count,
	};
	int err = read_query(view->diag, query, &any, &search);

	*order = pcat_alloc(arena, events->count, sizeof(**order));
	if (!err)
		err = pcat_open_overlay_texts(view, arena, &search.inventory,
					      &search.texts);
	if (!err)
		err = *order && search.standings ? rank(&search, &any) : -ENOMEM;
	for (*count = 0; !err && *count < search.count; ++*count)
		(*order)[*count] =
			(size_t)(search.standings[*count].event - events->items);
	return err;
}

int pmucat_search_events(struct pmucat *cat, const char *query,
			 const struct pmucat_filter *filter,
			 struct pmucat_events **events)
{
	struct pmucat_events *list = calloc(1, sizeof(*list));
	int err = list ? search_events(cat, query, filter, list) : -ENOMEM;

	if (err)
		pmucat_events_free(list);
	else
		*events = list;
	return pcat_done(&cat->diag, err);
}
