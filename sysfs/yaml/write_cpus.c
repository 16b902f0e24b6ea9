#include <inttypes.h>

#include "sysfs/machine/topology.h"
#include "sysfs/yaml/writer.h"

/* Two parts read better spelled out. */
#define FEWEST_REPEATS 3

static bool is_shifted(const struct pcat_set *cpus, int distance,
		       const struct pcat_set *shifted)
{
	pcat_set_for_each(cpu, cpus) {
		if (!pcat_set_has(shifted, cpu + distance))
			return false;
	}
	return pcat_set_count(cpus) == pcat_set_count(shifted);
}

/* How many parts, from that one on, can be written as one. */
static size_t count_repeats(const struct pcat_parts *parts, size_t at, bool has_ids)
{
	const struct pcat_part *first = &parts->items[at];
	int step = pcat_repeat_step(&first->cpus);
	size_t times = 1;

	while (first->key != PCAT_UNKNOWN && at + times < parts->count &&
	       (!has_ids || first[times].key == first->key + (int64_t)times) &&
	       is_shifted(&first->cpus, (int)times * step, &first[times].cpus))
		times++;
	return times < FEWEST_REPEATS ? 1 : times;
}

static void write_part(struct pcat_emitter *out, const struct pcat_part *part,
		       size_t times, bool has_ids)
{
	const char *cpus = pcat_set_text(&out->scratch, &part->cpus);

	if (cpus && times > 1)
		cpus = pcat_format(&out->scratch, "%s x%zu", cpus, times);
	if (part->key == PCAT_UNKNOWN) {
		if (!has_ids)
			pcat_emit_map(out, PCAT_ON_MANY_LINES);
		pcat_emit_pair(out, PCAT_WORD_UNKNOWN, cpus);
		if (!has_ids)
			pcat_emit_map_end(out);
	} else if (has_ids) {
		pcat_emit_pair(out, pcat_format(&out->scratch, "%" PRId64, part->key),
			       cpus);
	} else {
		pcat_emit_text(out, cpus);
	}
}

static bool are_all_unknown(const struct pcat_parts *parts)
{
	return parts->count == 1 && parts->items->key == PCAT_UNKNOWN;
}

static int write_level(struct pcat_emitter *out, const struct pcat_facts *facts,
		       enum pcat_level level)
{
	bool has_ids = pcat_level_has_ids(level);
	struct pcat_parts parts;

	if (pcat_group_by_id(&out->scratch, facts, level, &parts))
		return -ENOMEM;
	if (are_all_unknown(&parts)) {
		/* A reader would fill the other levels in. */
		if (level != PCAT_LEVEL_DIE && level != PCAT_LEVEL_CLUSTER)
			pcat_emit_pair(out, pcat_level_keys[level], PCAT_WORD_UNKNOWN);
		return 0;
	}
	pcat_emit_text(out, pcat_level_keys[level]);
	(has_ids ? pcat_emit_map : pcat_emit_list)(out, PCAT_ON_MANY_LINES);
	for (size_t at = 0, times; at < parts.count; at += times) {
		times = count_repeats(&parts, at, has_ids);
		write_part(out, &parts.items[at], times, has_ids);
	}
	(has_ids ? pcat_emit_map_end : pcat_emit_list_end)(out);
	return 0;
}

static const char *midr_text(struct pcat_emitter *out, const struct pcat_part *kind)
{
	return kind->key == PCAT_UNKNOWN
		       ? PCAT_WORD_UNKNOWN
		       : pcat_format(&out->scratch, "0x%08" PRIx64, (uint64_t)kind->key);
}

static int write_midrs(struct pcat_emitter *out, const struct pcat_facts *facts)
{
	struct pcat_parts kinds;

	if (pcat_group_by_midr(&out->scratch, facts, &kinds))
		return -ENOMEM;
	if (are_all_unknown(&kinds))
		return 0;
	pcat_emit_text(out, "midr");
	if (kinds.count == 1) {
		pcat_emit_text(out, midr_text(out, kinds.items));
		return 0;
	}
	pcat_emit_map(out, PCAT_ON_MANY_LINES);
	pcat_for_each(kind, &kinds)
		pcat_emit_pair(out, midr_text(out, kind),
			       pcat_set_text(&out->scratch, &kind->cpus));
	pcat_emit_map_end(out);
	return 0;
}

static const char *online_text(struct pcat_emitter *out, const struct pcat_facts *facts)
{
	struct pcat_parts host;
	int first;

	if (!facts->cpus.count)
		return PCAT_WORD_UNKNOWN;
	/* A lone number would look like a count. */
	first = facts->cpus.items->place[PCAT_LEVEL_CPU];
	if (facts->cpus.count == 1 && first)
		return pcat_format(&out->scratch, "%d-%d", first, first);
	if (pcat_group_by_id(&out->scratch, facts, PCAT_LEVEL_HOST, &host))
		return NULL;
	return pcat_set_text(&out->scratch, &host.items->cpus);
}

int pcat_write_cpus(struct pcat_emitter *out, const struct pcat_facts *facts)
{
	int err = 0;

	pcat_emit_text(out, "cpus");
	pcat_emit_map(out, PCAT_ON_MANY_LINES);
	pcat_emit_pair(out, "online", online_text(out, facts));
	if (!pcat_set_is_empty(&facts->offline))
		pcat_emit_pair(out, "offline",
			       pcat_set_text(&out->scratch, &facts->offline));
	if (facts->cpus.count)
		err = write_midrs(out, facts);
	for (int level = PCAT_LEVEL_SOCKET;
	     !err && facts->cpus.count && level < PCAT_LEVEL_CPU; level++)
		err = write_level(out, facts, level);
	pcat_emit_map_end(out);
	return err;
}
