#include "catalog/list/vocabulary.h"

#include <string.h>

#include "base/text.h"

static const struct pcat_synonyms synonyms[] = {
	{ { "l3", "llc", "last level", "level 3" },
	  { "l3", "llc", "l3d", "l3c", "ll", "last level", "level 3" } },
	{ { "l2", "level 2" }, { "l2", "l2d", "l2i", "level 2" } },
	{ { "l1", "level 1" }, { "l1", "l1d", "l1i", "level 1" } },
	{ { "l1d", "dcache" }, { "l1d", "dcache", "dc", "data cache" } },
	{ { "l1i", "icache" }, { "l1i", "icache", "ic", "instruction cache" } },
	{ { "tlb" }, { "dtlb", "itlb", "stlb" } },
	{ { "miss", "misses" }, { "miss", "refill" } },
	{ { "memory", "dram", "ram" },
	  { "memory", "mem", "dram", "ddr", "ddr0", "ddrc", "imc", "umc", "cmem",
	    "mcs" } },
	{ { "bandwidth", "throughput", "traffic" },
	  { "bandwidth", "bw", "cas count", "cas cmd", "flux", "bytes", "data beats",
	    "data read", "data write", "rd data", "wr data" } },
	{ { "prefetch", "prefetches" }, { "pf", "hwpf" } },
	{ { "read", "reads" }, { "rd" } },
	{ { "write", "writes" }, { "wr" } },
	{ { "load", "loads" }, { "ld" } },
	{ { "store", "stores" }, { "st" } },
	{ { "branch", "branches" }, { "br", "brn" } },
	{ { "mispredict", "mispredicts", "mispredicted", "misprediction" },
	  { "misp", "mis pred", "mpred", "mispredicted" } },
	{ { "instruction", "instructions" }, { "inst", "instr" } },
	{ { "cycle", "cycles" }, { "cyc", "clk", "clockticks" } },
	{ { "floating point", "flops", "fp" }, { "fp", "flops", "floating point" } },
	{ { "power", "energy" }, { "energy", "power" } },
	{ { "frontend", "front end" }, { "frontend", "front end" } },
	{ { "backend", "back end" }, { "backend", "back end" } },
};

static const char *const narrowings[] = {
	"cycles", "stalls",  "occupancy", "outstanding", "prefetch", "pf",   "hwpf",
	"ocr",	  "offcore", "local",	  "remote",	 "pch0",     "pch1",
};

static const char *const fillers[] = { "a",  "an", "and", "by",	 "for", "from",
				       "in", "of", "on",  "the", "to" };

/* The length of the phrase if the words start with all of it, else 0. */
static size_t leading(const char *words, const char *phrase)
{
	const char *rest = phrase ? pcat_after_prefix(words, phrase) : NULL;

	return rest && (!*rest || *rest == ' ') ? (size_t)(rest - words) : 0;
}

const struct pcat_synonyms *pcat_find_synonyms(const char *words, size_t *length)
{
	const struct pcat_synonyms *found = NULL;

	for (size_t row = 0; row < PCAT_COUNT(synonyms); row++) {
		for (size_t i = 0; i < PCAT_COUNT(synonyms->asked); i++) {
			size_t taken = leading(words, synonyms[row].asked[i]);

			if (taken && (!found || taken > *length)) {
				found = &synonyms[row];
				*length = taken;
			}
		}
	}
	return found;
}

bool pcat_starts_with_filler(const char *words)
{
	for (size_t i = 0; i < PCAT_COUNT(fillers); i++) {
		if (leading(words, fillers[i]))
			return true;
	}
	return false;
}

static bool has_word(const char *words, const char *word)
{
	for (const char *at = strstr(words, word); at; at = strstr(at + 1, word)) {
		if ((at == words || at[-1] == ' ') && leading(at, word))
			return true;
	}
	return false;
}

size_t pcat_count_narrowings(const char *name, const char *asked)
{
	size_t count = 0;

	for (size_t i = 0; i < PCAT_COUNT(narrowings); i++)
		count += has_word(name, narrowings[i]) && !has_word(asked, narrowings[i]);
	return count;
}
