#include "cli/serve/pool.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "cli/records/json.h"
#include "cli/serve/limits.h"

/* Each worker holds one more. */
#define MOST_IDLE_HANDLES (MOST_OPEN_HANDLES - MOST_WORKERS)

struct idle_handle {
	char *machine; /* "" for none, which no request can name */
	struct pmucat *cat;
};

struct waiter {
	pthread_cond_t woken;
	bool has_turn;
	STAILQ_ENTRY(waiter) link;
};

struct pool {
	const struct pmucat_options *options;

	pthread_mutex_t lock; /* for all below */
	size_t worker_count;
	STAILQ_HEAD(, waiter) waiting;
	struct idle_handle idle[MOST_IDLE_HANDLES]; /* the longest unused comes first */
	size_t idle_count;
};

struct pool *new_pool(const struct pmucat_options *options)
{
	struct pool *pool = must(malloc(sizeof(*pool)));

	*pool = (struct pool){
		.options = options,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.waiting = STAILQ_HEAD_INITIALIZER(pool->waiting),
	};
	return pool;
}

void free_pool(struct pool *pool)
{
	for (size_t i = 0; i < pool->idle_count; i++) {
		pmucat_close(pool->idle[i].cat);
		free(pool->idle[i].machine);
	}
	pthread_mutex_destroy(&pool->lock);
	free(pool);
}

/* Turns are handed on in order of arrival, so that a busy client starves no other. */
static void begin_turn(struct pool *pool)
{
	struct waiter waiter = { .woken = PTHREAD_COND_INITIALIZER };

	if (pool->worker_count < MOST_WORKERS) {
		pool->worker_count++;
		return;
	}
	STAILQ_INSERT_TAIL(&pool->waiting, &waiter, link);
	while (!waiter.has_turn)
		pthread_cond_wait(&waiter.woken, &pool->lock);
	pthread_cond_destroy(&waiter.woken);
}

static void end_turn(struct pool *pool)
{
	struct waiter *next = STAILQ_FIRST(&pool->waiting);

	if (!next) {
		pool->worker_count--;
		return;
	}
	STAILQ_REMOVE_HEAD(&pool->waiting, link);
	next->has_turn = true;
	pthread_cond_signal(&next->woken);
}

static struct pmucat *remove_idle(struct pool *pool, size_t position)
{
	struct idle_handle *idle = &pool->idle[position];
	struct pmucat *cat = idle->cat;

	free(idle->machine);
	memmove(idle, idle + 1, (--pool->idle_count - position) * sizeof(*idle));
	return cat;
}

/* NULL if no handle for that machine is idle. */
static struct pmucat *take_idle(struct pool *pool, const char *machine)
{
	for (size_t i = pool->idle_count; i--;) {
		if (!strcmp(pool->idle[i].machine, machine))
			return remove_idle(pool, i);
	}
	return NULL;
}

static int open_handle(const struct pool *pool, const char *machine, struct pmucat **cat)
{
	struct pmucat_options options = *pool->options;
	int err;

	if (!machine)
		options.flags |= PMUCAT_NO_MACHINE;
	if (!machine || strcmp(machine, "host")) {
		options.root = NULL;
		options.machine = machine;
	}
	err = pmucat_open(&options, cat);
	must(*cat);
	return err;
}

int borrow_handle(struct pool *pool, const char *machine, struct pmucat **cat)
{
	pthread_mutex_lock(&pool->lock);
	begin_turn(pool);
	*cat = take_idle(pool, machine ? machine : "");
	pthread_mutex_unlock(&pool->lock);
	return *cat ? pmucat_refresh(*cat) : open_handle(pool, machine, cat);
}

/* Without a trim, the gaps that it leaves in the heap would stay with the process. */
static void close_handle(struct pmucat *cat)
{
	pmucat_close(cat);
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

void return_handle(struct pool *pool, const char *machine, struct pmucat *cat,
		   bool is_worth_keeping)
{
	struct pmucat *unwanted = is_worth_keeping ? NULL : cat;

	pthread_mutex_lock(&pool->lock);
	if (is_worth_keeping) {
		if (pool->idle_count == MOST_IDLE_HANDLES)
			unwanted = remove_idle(pool, 0);
		pool->idle[pool->idle_count++] =
			(struct idle_handle){ must(strdup(machine ? machine : "")), cat };
	}
	end_turn(pool);
	pthread_mutex_unlock(&pool->lock);
	if (unwanted)
		close_handle(unwanted);
}
