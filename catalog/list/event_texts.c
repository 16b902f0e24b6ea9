#include "catalog/list/event_texts.h"

#include <string.h>

#include "base/digest.h"
#include "catalog/index/index.h"

#define PIECE_SIZE 8192

struct indexer {
	struct pcat_diag *diag;
	const struct pcat_inventory *inventory;
};

/* details holds one of the texts. */
static void read_texts(const struct pmucat_event *event, struct pcat_buffer *details,
		       const char **texts)
{
	pcat_buffer_clear(details);
	pcat_buffer_add(details, pmucat_event_get_long_description(event));
	pcat_buffer_add(details, " ");
	pcat_buffer_add(details, pmucat_event_get_topic(event));
	pcat_buffer_add(details, " ");
	pcat_buffer_add(details, pmucat_event_get_unit(event));
	texts[PCAT_TEXT_NAME] = pmucat_event_get_name(event);
	texts[PCAT_TEXT_PMU] = pmucat_event_get_pmu(event);
	texts[PCAT_TEXT_SUMMARY] = pmucat_event_get_description(event);
	texts[PCAT_TEXT_DETAILS] = pcat_buffer_text(details);
}

static int build_texts(void *context, struct pcat_record_writer *writer)
{
	const struct indexer *indexer = context;
	PCAT_SCOPED_BUFFER struct pcat_buffer details = { 0 };
	PCAT_SCOPED_DB struct pcat_db *index = NULL;
	int err = pcat_text_index_new(indexer->diag, &index);

	for (size_t i = 0; !err && i < pcat_inventory_size(indexer->inventory); i++) {
		const char *texts[PCAT_TEXT_COLUMN_COUNT];
		const struct pmucat_event *event;

		err = pcat_inventory_get(indexer->inventory, i, &event);
		if (!event)
			continue;
		read_texts(event, &details, texts);
		err = details.failed ? -ENOMEM : pcat_text_index_add(index, i, texts);
	}
	if (!err)
		err = pcat_text_index_save(index, &writer->bytes);
	pcat_end_record(writer);
	return err;
}

/* A long overlay is taken in pieces, each of which starts with the digest so far. */
static int digest_overlay(const struct pcat_inventory *inventory,
			  struct pcat_digest *digest)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer details = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer piece = { 0 };

	pcat_put_number(&piece, inventory->overlay.count);
	pcat_for_each(event, &inventory->overlay) {
		const char *texts[PCAT_TEXT_COLUMN_COUNT];

		read_texts(event, &details, texts);
		for (int column = 0; column < PCAT_TEXT_COLUMN_COUNT; column++)
			pcat_put_string(&piece, texts[column]);
		if (piece.failed || piece.length < PIECE_SIZE)
			continue;
		*digest = pcat_digest_of(piece.bytes, piece.length);
		pcat_buffer_clear(&piece);
		pcat_put_string(&piece, digest->text);
	}
	if (details.failed || piece.failed)
		return -ENOMEM;
	*digest = pcat_digest_of(piece.bytes, piece.length);
	return 0;
}

/* The view keeps the image for as long as the overlay stays the same. */
static int load_image(struct pcat_view *view, const struct pcat_inventory *inventory)
{
	struct pcat_listing *listing = view->listing;
	struct indexer indexer = { view->diag, inventory };
	struct pcat_cached cached = pcat_view_cached(view, build_texts);
	struct pcat_digest digest;
	int err = digest_overlay(inventory, &digest);

	if (err || !strcmp(digest.text, listing->indexed_overlay.text))
		return err;
	listing->indexed_overlay = (struct pcat_digest){ 0 };
	pcat_arena_release(&listing->text_arena);
	cached.arena = &listing->text_arena;
	cached.context = &indexer;
	err = pcat_index_key_derived(view, "search", digest.text, &cached);
	if (!err)
		err = pcat_cached_read_all(&cached, &listing->text_image, 1);
	if (!err)
		listing->indexed_overlay = digest;
	return err;
}

int pcat_open_event_texts(struct pcat_view *view, const struct pcat_inventory *inventory,
			  struct pcat_db **texts)
{
	int err = load_image(view, inventory);

	return err ? err
		   : pcat_text_index_open(view->diag, view->listing->text_image, texts);
}

int pcat_open_overlay_texts(struct pcat_view *view, struct pcat_arena *arena,
			    const struct pcat_inventory *inventory,
			    struct pcat_db **texts)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer key = { 0 };
	struct indexer indexer = { view->diag, inventory };
	struct pcat_cached cached = pcat_view_cached(view, build_texts);
	struct pcat_digest digest;
	struct pcat_bytes image;
	int err = digest_overlay(inventory, &digest);

	if (err)
		return err;
	cached.arena = arena;
	cached.context = &indexer;
	pcat_buffer_add(&key, digest.text);
	err = pcat_cached_set_key(&cached, "texts", &key);
	if (!err)
		err = pcat_cached_read_all(&cached, &image, 1);
	return err ? err : pcat_text_index_open(view->diag, image, texts);
}
