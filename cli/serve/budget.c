#include "cli/serve/budget.h"

#include <time.h>

#include "cli/serve/limits.h"

/* CPU time, so that a busy machine refuses no more than an idle one. */
static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/*
 * The clock starts at the second check. Until then the library may be building an index,
 * which is not this request's doing, and most requests never get that far.
 */
static bool may_go_on(void *data, size_t working_bytes)
{
	struct budget *budget = data;

	if (working_bytes > MOST_WORKING_MIB * MIB)
		budget->excess = TOO_MUCH_MEMORY;
	else if (++budget->checks == 2)
		budget->start = cpu_seconds();
	else if (budget->checks > 2 && cpu_seconds() - budget->start > MOST_CPU_SECONDS)
		budget->excess = TOO_MUCH_TIME;
	return !budget->excess;
}

void begin_budget(struct request *request, struct pmucat *cat)
{
	pmucat_set_work_check(cat, may_go_on, &request->budget);
}

bool reply_may_grow(struct request *request, FILE *stream)
{
	if (ftell(stream) > (long)(MOST_REPLY_MIB * MIB))
		request->budget.excess = TOO_LARGE_A_REPLY;
	return !request->budget.excess;
}

void end_budget(struct request *request, struct pmucat *cat)
{
	enum excess excess = request->budget.excess;

	pmucat_set_work_check(cat, NULL, NULL);
	if (excess == TOO_MUCH_TIME)
		refuse(request, TOO_COSTLY,
		       "the request takes more than %d s of CPU time; ask for less at a time",
		       MOST_CPU_SECONDS);
	else if (excess == TOO_MUCH_MEMORY)
		refuse(request, TOO_COSTLY,
		       "the request needs more than %d MiB of working memory; ask for fewer events or PMUs at a time",
		       MOST_WORKING_MIB);
	else if (excess || request->reply.length > MOST_REPLY_MIB * MIB)
		refuse(request, TOO_COSTLY,
		       "the reply would have more than %d MiB; ask for less at a time",
		       MOST_REPLY_MIB);
}
