#include "cli/serve/workers.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "cli/records/json.h"
#include "cli/serve/limits.h"
#include "cli/serve/routes.h"

#define JOBS_IN_A_ROUND 32
#define SMALLEST_MAPPED_BLOCK (256 << 10)

struct workers {
	const struct pmucat_options *options;
	pthread_t threads[MOST_WORKERS];
	size_t thread_count;

	pthread_mutex_t lock; /* for all below */
	pthread_cond_t changed;
	STAILQ_HEAD(, job) waiting;
	size_t running;
	size_t started_in_round;
	bool is_stopping;
};

/*
 * SQLite's read lock belongs to the process, and a thread joins it without looking for a
 * waiting writer. Jobs that always overlapped would keep an import out for ever, so they
 * run in rounds, between which none runs.
 */
static bool can_start_job(const struct workers *workers)
{
	return !STAILQ_EMPTY(&workers->waiting) &&
	       workers->started_in_round < JOBS_IN_A_ROUND;
}

/* Returns NULL when it is time to stop. */
static struct job *start_job(struct workers *workers)
{
	struct job *job;

	pthread_mutex_lock(&workers->lock);
	while (!can_start_job(workers) &&
	       !(workers->is_stopping && STAILQ_EMPTY(&workers->waiting)))
		pthread_cond_wait(&workers->changed, &workers->lock);
	job = STAILQ_FIRST(&workers->waiting);
	if (job) {
		STAILQ_REMOVE_HEAD(&workers->waiting, link);
		workers->running++;
		workers->started_in_round++;
	}
	pthread_mutex_unlock(&workers->lock);
	return job;
}

static void end_job(struct workers *workers)
{
	bool ends_round;

	pthread_mutex_lock(&workers->lock);
	ends_round = !--workers->running;
	if (ends_round) {
		workers->started_in_round = 0;
		pthread_cond_broadcast(&workers->changed);
	}
	pthread_mutex_unlock(&workers->lock);
#ifdef __GLIBC__
	if (ends_round)
		malloc_trim(0);
#endif
}

static void *work(void *data)
{
	struct workers *workers = data;
	struct job *job;

	while ((job = start_job(workers))) {
		answer_request(&job->request, workers->options);
		MHD_resume_connection(job->connection);
		end_job(workers);
	}
	return NULL;
}

/*
 * Left alone, glibc gives each thread a heap that stays at its peak, and moves ever
 * larger blocks into those heaps.
 */
static void keep_memory_flat(void)
{
#ifdef __GLIBC__
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, SMALLEST_MAPPED_BLOCK);
#endif
}

static size_t choose_thread_count(void)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus) || CPU_COUNT(&cpus) > MOST_WORKERS)
		return MOST_WORKERS;
	return CPU_COUNT(&cpus);
}

struct workers *start_workers(const struct pmucat_options *options)
{
	struct workers *workers = must(malloc(sizeof(*workers)));
	size_t wanted = choose_thread_count();
	int err = 0;

	*workers = (struct workers){
		.options = options,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.waiting = STAILQ_HEAD_INITIALIZER(workers->waiting),
	};
	keep_memory_flat();
	while (!err && workers->thread_count < wanted) {
		err = pthread_create(&workers->threads[workers->thread_count], NULL, work,
				     workers);
		workers->thread_count += !err;
	}
	if (workers->thread_count)
		return workers;
	free_workers(workers);
	errno = err;
	return NULL;
}

bool submit_job(struct workers *workers, struct job *job)
{
	bool is_taken;

	pthread_mutex_lock(&workers->lock);
	is_taken = !workers->is_stopping;
	if (is_taken) {
		MHD_suspend_connection(job->connection);
		STAILQ_INSERT_TAIL(&workers->waiting, job, link);
		pthread_cond_signal(&workers->changed);
	}
	pthread_mutex_unlock(&workers->lock);
	return is_taken;
}

bool stop_workers(struct workers *workers, const struct timespec *deadline)
{
	pthread_mutex_lock(&workers->lock);
	workers->is_stopping = true;
	pthread_cond_broadcast(&workers->changed);
	pthread_mutex_unlock(&workers->lock);
	for (size_t i = 0; i < workers->thread_count; i++) {
		if (pthread_timedjoin_np(workers->threads[i], NULL, deadline))
			return false;
	}
	return true;
}

void free_workers(struct workers *workers)
{
	pthread_cond_destroy(&workers->changed);
	pthread_mutex_destroy(&workers->lock);
	free(workers);
}
