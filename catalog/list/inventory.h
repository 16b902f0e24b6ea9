/*
 * All of a view's events, for lists, searches and decoding. The fixed ones are the same
 * on every machine of a kind, and come from the cache. The overlay has the user's names,
 * the built-in aliases and tracepoints, and is worked out for each question.
 */
#pragma once

#include "base/digest.h"
#include "catalog/encode/events.h"
#include "catalog/handle/view.h"

/* What a view keeps between questions. */
struct pcat_listing {
	struct pcat_cached cached_events;
	size_t count;
	const struct pmucat_event **fixed; /* each is NULL until it is first asked for */

	/* For event_texts.c. */
	struct pcat_arena text_arena;
	struct pcat_bytes text_image;
	struct pcat_digest indexed_overlay;
};

/* Each list is in list order, and has deprecated and unavailable events too. */
struct pcat_inventory {
	struct pcat_listing *listing; /* has the fixed events; NULL for none */
	struct pcat_event_list overlay;
	/* Names that the overlay shares with fixed events, and lists in their place. */
	struct pcat_strings replaced;
};

/* The overlay lasts as the arena and the view do. */
int pcat_take_inventory(struct pcat_view *view, struct pcat_arena *arena,
			bool with_tracepoints, struct pcat_inventory *inventory);

/* Positions run through the fixed events, then the overlay. A replaced one gives NULL. */
size_t pcat_inventory_size(const struct pcat_inventory *inventory);
int pcat_inventory_get(const struct pcat_inventory *inventory, size_t position,
		       const struct pmucat_event **event);

/* Gives a list its hints about missing names, and keeps the view alive for the list. */
int pcat_finish_list(struct pcat_view *view, struct pmucat_events *events);
