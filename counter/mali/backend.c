#include "counter/mali/backend.h"

#include "catalog/encode/configs.h"
#include "counter/mali/reader.h"

static const char saturated[] =
	"a 32-bit counter of the GPU saturated, so the raw count is only a lower bound";

/* Each value has a buffer to itself, so that it can be lost alone. */
struct output {
	struct pmucat_count *total;
	struct pcat_read_buffer *sum;
	struct pcat_read_buffer *cores[PCAT_MALI_MAX_INSTANCES]; /* by bit, or NULL */
};

struct gpu {
	struct pcat_mali_reader *reader;
	PCAT_VECTOR(struct pcat_mali_tally) tallies;
	PCAT_VECTOR(struct output) outputs; /* one for each tally */
	const char *failure;
};

static void publish(const struct gpu *gpu, struct pcat_read_buffer *buffer,
		    uint64_t value, bool is_saturated)
{
	buffer->last->values[0] = value;
	buffer->last->enabled = pcat_mali_get_span(gpu->reader);
	buffer->last->running = buffer->last->enabled;
	buffer->is_stale = gpu->failure != NULL;
	if (gpu->failure || is_saturated)
		buffer->loss = gpu->failure ? gpu->failure : saturated;
}

static int read_gpu(struct pmucat_counters *counters, void *state)
{
	struct gpu *gpu = state;
	int err = pcat_mali_collect(&counters->diag, gpu->reader);

	if (err && !gpu->failure) {
		gpu->failure =
			pcat_copy(&counters->arena, pcat_diag_message(&counters->diag));
		if (!gpu->failure)
			gpu->failure = "the GPU's driver failed";
	}
	for (size_t i = 0; i < gpu->tallies.count; i++) {
		struct pcat_mali_tally *tally = &gpu->tallies.items[i];
		const struct output *output = &gpu->outputs.items[i];
		uint64_t total = pcat_mali_total(tally);

		publish(gpu, output->sum, total, tally->saturated || total == UINT64_MAX);
		for (int bit = 0; bit < PCAT_MALI_MAX_INSTANCES; bit++) {
			if (output->cores[bit])
				publish(gpu, output->cores[bit], tally->values[bit],
					tally->saturated >> bit & 1);
		}
		/* The buffers remember it for as long as it matters. */
		tally->saturated = 0;
	}
	return err;
}

/* Other events must still start. The reader keeps a failure for the next read. */
static int start_gpu(struct pmucat_counters *counters, void *state)
{
	int err = pcat_mali_start(&counters->diag, ((struct gpu *)state)->reader);

	return counters->backends.count > 1 ? 0 : err;
}

static int stop_gpu(struct pmucat_counters *counters, void *state)
{
	return pcat_mali_stop(&counters->diag, ((struct gpu *)state)->reader);
}

/* The reader keeps a failure for the next read. */
static unsigned int tend_gpu(void *state)
{
	struct pcat_diag unused = { 0 };

	pcat_mali_collect(&unused, ((struct gpu *)state)->reader);
	pcat_diag_clear(&unused);
	return PCAT_MALI_COLLECT_MS;
}

static int close_gpu(struct pmucat_counters *counters, void *state)
{
	(void)counters;
	pcat_mali_close(((struct gpu *)state)->reader);
	return 0;
}

static int add_slot(struct pmucat_counters *counters, struct pmucat_count *count,
		    struct pcat_read_buffer **buffer)
{
	*buffer = pcat_add_read_buffer(counters, 1);
	if (!*buffer)
		return -ENOMEM;
	return pcat_append(&counters->arena, &count->slots, pcat_slot_of(*buffer, 0));
}

/* The total is no sum of its parts' slots, which would multiply its time by the cores. */
static int add_slots(struct pmucat_counters *counters,
		     const struct pcat_mali_tally *tally, struct output *output)
{
	uint64_t cores = tally->counter.block == PCAT_GPU_SHADER ? tally->instances : 0;

	for (; cores; cores &= cores - 1) {
		struct pmucat_count part = { .info = output->total->info,
					     .part_number = __builtin_ctzll(cores) };

		if (add_slot(counters, &part, &output->cores[part.part_number]) ||
		    pcat_append(&counters->arena,
				&output->total->parts[PMUCAT_PER_GPU_CORE], part))
			return -ENOMEM;
	}
	return add_slot(counters, output->total, &output->sum);
}

static int gather_events(struct pcat_opener *opener, const struct pcat_pmu *pmu,
			 struct gpu *gpu)
{
	struct pcat_arena *arena = &opener->counters->arena;

	for (size_t i = 0; i < opener->configs->list.count; i++) {
		const struct pmucat_config *config = &opener->configs->list.items[i];
		struct output output = { .total = opener->totals[i] };
		struct pcat_mali_tally tally = {
			.counter = pcat_gpu_counter_of(config->settings.words[0]),
			.is_named = config->event->entry.source != PCAT_SOURCE_SPEC,
		};

		if (config->pmu_position == pmu->position &&
		    (pcat_append(arena, &gpu->tallies, tally) ||
		     pcat_append(arena, &gpu->outputs, output)))
			return -ENOMEM;
	}
	return 0;
}

static int mark_refused(struct pcat_opener *opener, const struct gpu *gpu, int err)
{
	const char *problem =
		pcat_copy(&opener->counters->arena, pcat_diag_message(opener->diag));

	pcat_for_each(output, &gpu->outputs) {
		/* A call that ends in ENOMEM loses its message. */
		output->total->info->refusal = err == -ENOMEM ? -ENOBUFS : err;
		output->total->info->problem = problem;
	}
	return problem ? 0 : -ENOMEM;
}

static int warn_of_reach(const struct pcat_opener *opener, const struct pcat_pmu *pmu)
{
	const struct pmucat_counter_options *options = &opener->options;

	if (options->target == PMUCAT_TARGET_CPUS && !options->cpus && !options->scope)
		return 0;
	return pcat_strings_add(&opener->counters->arena, &opener->counters->warnings,
				"%s counts the GPU's work for every process", pmu->name);
}

static int open_gpu(struct pcat_opener *opener, const struct pcat_pmu *pmu)
{
	struct pmucat_counters *counters = opener->counters;
	struct gpu *gpu = pcat_new(&counters->arena, struct gpu);
	struct pcat_backend backend = {
		.state = gpu,
		.start = start_gpu,
		.stop = stop_gpu,
		.read = read_gpu,
		.tend = tend_gpu,
		.close = close_gpu,
	};
	int err = gpu ? gather_events(opener, pmu, gpu) : -ENOMEM;

	if (err || !gpu->tallies.count)
		return err;
	pcat_diag_clear(opener->diag);
	err = pcat_mali_open(opener->diag, opener->system, pmu->name, pmu->product,
			     gpu->tallies.items, gpu->tallies.count, &gpu->reader);
	if (err)
		return pcat_mali_is_gpus_failure(opener->diag, err)
			       ? mark_refused(opener, gpu, err)
			       : err;
	if (pcat_append(&counters->arena, &counters->backends, backend)) {
		pcat_mali_close(gpu->reader);
		return -ENOMEM;
	}
	for (size_t i = 0; !err && i < gpu->tallies.count; i++)
		err = add_slots(counters, &gpu->tallies.items[i], &gpu->outputs.items[i]);
	return err ? err : warn_of_reach(opener, pmu);
}

int pcat_open_gpus(struct pcat_opener *opener)
{
	pcat_for_each(pmu, &opener->machine->pmus) {
		int err = pmu->product ? open_gpu(opener, pmu) : 0;

		if (err)
			return err;
	}
	return 0;
}
