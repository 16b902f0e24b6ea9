/*
 * The open handles, which all connections share. A thread that has borrowed one is a
 * worker. There are only so many workers at once, and other threads wait their turn.
 */
#pragma once

#include "pmucat.h"

struct pool;

/* The options are borrowed. Their root, if there is one, stands for the host. */
struct pool *new_pool(const struct pmucat_options *options);
void free_pool(struct pool *pool);

/*
 * Lends a handle that is up to date, for the machine of that name or, with NULL, for
 * none. May wait for a turn and for the catalog. On failure *cat has the reason, and must
 * be given back too.
 */
int borrow_handle(struct pool *pool, const char *machine, struct pmucat **cat);
/* Ends the turn. A handle that is not worth keeping, as after a failure, is closed. */
void return_handle(struct pool *pool, const char *machine, struct pmucat *cat,
		   bool is_worth_keeping);
