#include "catalog/index/merge.h"

#include <string.h>

#include "base/text.h"
#include "catalog/index/index.h"

static int add_of_source(struct pcat_arena *arena, const struct pcat_entries *indexed,
			 enum pcat_source source, struct pcat_entries *entries)
{
	pcat_for_each(entry, indexed) {
		if (entry->source == source && pcat_append(arena, entries, *entry))
			return -ENOMEM;
	}
	return 0;
}

int pcat_merge(struct pcat_view *view, struct pcat_arena *arena, unsigned int steps,
	       const char *name, struct pcat_entries *entries)
{
	struct pcat_request request = {
		.machine = &view->machine, .arena = arena, .name = name, .view = view
	};
	struct pcat_entries indexed[PCAT_NOT_INDEXED] = { 0 };
	bool is_read[PCAT_NOT_INDEXED] = { false };
	int err = 0;

	for (size_t i = 0; !err && i < pcat_source_count; i++) {
		const struct pcat_source_row *row = &pcat_sources[i];

		if (!(row->step & steps))
			continue;
		request.source = row->source;
		if (row->part == PCAT_NOT_INDEXED) {
			err = row->read(&request, entries);
			continue;
		}
		if (!is_read[row->part])
			err = pcat_index_read(view, row->part, arena, name,
					      &indexed[row->part]);
		is_read[row->part] = true;
		if (!err)
			err = add_of_source(arena, &indexed[row->part], row->source,
					    entries);
	}
	return err;
}

int pcat_merge_names(struct pcat_view *view, struct pcat_arena *arena, unsigned int steps,
		     struct pcat_strings *names)
{
	struct pcat_request request = { .machine = &view->machine,
					.arena = arena,
					.view = view };
	bool is_read[PCAT_NOT_INDEXED] = { false };
	struct pcat_entries entries = { 0 };
	int err = 0;

	for (size_t i = 0; !err && i < pcat_source_count; i++) {
		const struct pcat_source_row *row = &pcat_sources[i];

		if (!(row->step & steps))
			continue;
		request.source = row->source;
		if (row->part == PCAT_NOT_INDEXED) {
			err = row->read(&request, &entries);
		} else if (!is_read[row->part]) {
			err = pcat_index_read_names(view, row->part, arena, names);
			is_read[row->part] = true;
		}
	}
	for (size_t i = 0; !err && i < entries.count; i++)
		err = pcat_append(arena, names, entries.items[i].definition->name);
	return err;
}

struct sort_key {
	const char *lower_name;
	int rank;
	const struct pcat_entry *entry;
};

static int compare_keys(const void *left, const void *right)
{
	const struct sort_key *first = left;
	const struct sort_key *second = right;
	int order = strcmp(first->lower_name, second->lower_name);

	if (!order)
		order = first->rank - second->rank;
	return order ? order
		     : (first->entry > second->entry) - (first->entry < second->entry);
}

int pcat_sort_entries(struct pcat_arena *arena, struct pcat_entries *entries)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct sort_key *keys = pcat_alloc(&scratch, entries->count, sizeof(*keys));
	struct pcat_entry *sorted = pcat_alloc(arena, entries->count, sizeof(*sorted));

	if (!keys || !sorted)
		return -ENOMEM;
	for (size_t i = 0; i < entries->count; i++) {
		const struct pcat_entry *entry = &entries->items[i];

		keys[i] = (struct sort_key){ pcat_lower_copy(&scratch,
							     entry->definition->name),
					     pcat_source_rank(entry->source), entry };
		if (!keys[i].lower_name)
			return -ENOMEM;
	}
	pcat_sort_items(keys, entries->count, sizeof(*keys), compare_keys);
	for (size_t i = 0; i < entries->count; i++)
		sorted[i] = *keys[i].entry;
	*entries = (struct pcat_entries){ sorted, entries->count, entries->count };
	return 0;
}

size_t pcat_end_of_name(const struct pcat_entries *entries, size_t start)
{
	const char *name = entries->items[start].definition->name;
	size_t end = start + 1;

	while (end < entries->count &&
	       pcat_equal_nocase(entries->items[end].definition->name, name))
		end++;
	return end;
}
