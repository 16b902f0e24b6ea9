#include "base/fork_guard.h"

#include <pthread.h>

/* A waiting fork() goes first, so that busy threads cannot keep it out for ever. */
#define UNLOCKED PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP

static pthread_rwlock_t guard = UNLOCKED;
static pthread_once_t registration = PTHREAD_ONCE_INIT;
static _Thread_local unsigned int depth;
static unsigned int generation;

/* The forking thread may hold the guard itself, in a progress callback. */
static void before_fork(void)
{
	if (depth)
		pthread_rwlock_unlock(&guard);
	pthread_rwlock_wrlock(&guard);
}

static void resume_parent(void)
{
	pthread_rwlock_unlock(&guard);
	if (depth)
		pthread_rwlock_rdlock(&guard);
}

static void start_child(void)
{
	generation++;
	guard = (pthread_rwlock_t)UNLOCKED;
	if (depth)
		pthread_rwlock_rdlock(&guard);
}

static void register_handlers(void)
{
	pthread_atfork(before_fork, resume_parent, start_child);
}

void pcat_hold_forks(void)
{
	pthread_once(&registration, register_handlers);
	if (!depth++)
		pthread_rwlock_rdlock(&guard);
}

void pcat_allow_forks(void)
{
	if (!--depth)
		pthread_rwlock_unlock(&guard);
}

unsigned int pcat_process_generation(void)
{
	pthread_once(&registration, register_handlers);
	return generation;
}
