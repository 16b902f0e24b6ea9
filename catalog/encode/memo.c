#include "catalog/encode/memo.h"

#include <string.h>

#include "catalog/encode/configs.h"

/* A unit of weight is one config, or about as much memory: some 300 bytes. */
#define LARGEST_WEIGHT 100000
#define LIST_WEIGHT 8
#define SPEC_BYTES_PER_WEIGHT 100

struct pmucat_configs *pcat_memo_get(const struct pcat_memo *memo, const char *spec)
{
	struct pmucat_configs *configs = pcat_map_get(&memo->answers, spec);

	return configs ? pcat_configs_share(configs) : NULL;
}

int pcat_memo_put(struct pcat_memo *memo, const char *spec,
		  struct pmucat_configs *configs)
{
	if (memo->weight > LARGEST_WEIGHT)
		pcat_memo_clear(memo);
	if (pcat_adopt(&memo->arena, &spec) ||
	    pcat_map_put(&memo->arena, &memo->answers, spec, configs))
		return -ENOMEM;
	pcat_configs_share(configs);
	memo->weight +=
		LIST_WEIGHT + configs->list.count + strlen(spec) / SPEC_BYTES_PER_WEIGHT;
	return 0;
}

void pcat_memo_clear(struct pcat_memo *memo)
{
	for (size_t i = 0; i < memo->answers.capacity; i++)
		pmucat_configs_free(memo->answers.slots[i].value);
	pcat_arena_release(&memo->arena);
	*memo = (struct pcat_memo){ 0 };
}
