#include "sysfs/machine/families.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"

#define UNCORE_PREFIX "uncore_"
#define ROOT_COMPLEXES_PER_SOCKET 64
#define SHORTEST_ADDRESS 3

/* Vendors that put a die's number in the middle: VENDOR_DIE<n>_UNIT<n>[_<n>]. */
static const char *const numbered_die_prefixes[] = { "hisi_" };

struct namer {
	struct pcat_arena *arena;
	struct pcat_machine *machine;
	struct pcat_map families;
	struct pcat_family *last_joined; /* which the next PMU most likely joins too */
};

static bool is_hex_digit(char c)
{
	return pcat_is_digit(c) || (pcat_lower(c) >= 'a' && pcat_lower(c) <= 'f');
}

/* Where the run of such characters that ends at end starts. */
static const char *run_before(const char *name, const char *end, bool (*is_part)(char))
{
	while (end > name && is_part(end[-1]))
		end--;
	return end;
}

/* Where "_RUN" starts, if the text before end has one and something before it. */
static const char *suffix_before(const char *name, const char *end, bool (*is_part)(char))
{
	const char *run = run_before(name, end, is_part);

	return run < end && run - name > 1 && run[-1] == '_' ? run - 1 : NULL;
}

static int64_t number_at(const char *digits)
{
	uint64_t number;

	if (pcat_read_digits(&digits, 10, &number) || number > INT32_MAX)
		return PCAT_UNKNOWN;
	return (int64_t)number;
}

static int join_family(struct namer *namer, struct pcat_pmu *pmu, const char *name)
{
	struct pcat_family *family = namer->last_joined;

	if (!name)
		return -ENOMEM;
	if (!family || family->name != name)
		family = pcat_map_get(&namer->families, name);
	if (!family) {
		family = pcat_new(namer->arena, struct pcat_family);
		if (!family ||
		    pcat_map_put(namer->arena, &namer->families, name, family) ||
		    pcat_append(namer->arena, &namer->machine->families, family))
			return -ENOMEM;
		family->name = name;
	}
	namer->last_joined = family;
	family->size++;
	pmu->family = family;
	return pcat_set_add(namer->arena, &family->pmus, pmu->position);
}

static const char *name_up_to(struct namer *namer, const struct pcat_pmu *pmu,
			      const char *end)
{
	const char *previous =
		pmu->position && pmu[-1].family ? pmu[-1].family->name : "";
	size_t length = end - pmu->name;

	/* Members of a family are neighbours, so most need no copy of its name. */
	if (!strncmp(previous, pmu->name, length) && !previous[length])
		return previous;
	return pcat_copy_bytes(namer->arena, pmu->name, length);
}

static int set_group_names(struct namer *namer, struct pcat_pmu *pmu,
			   const char *first_end, const char *second_end)
{
	pmu->group_names[0] = name_up_to(namer, pmu, first_end);
	pmu->group_names[1] = name_up_to(namer, pmu, second_end);
	return pmu->group_names[0] && pmu->group_names[1] ? 0 : -ENOMEM;
}

/* Where "_S" starts in FAMILY_S_rc_R, or NULL for any other name. */
static const char *socket_suffix(const char *name, const char *end)
{
	const char *complex = suffix_before(name, end, pcat_is_digit);

	if (!complex || complex - name < 3 || strncmp(complex - 3, "_rc", 3))
		return NULL;
	return suffix_before(name, complex - 3, pcat_is_digit);
}

int64_t pcat_socket_in_name(const char *name)
{
	const char *socket = socket_suffix(name, name + strlen(name));

	return socket ? number_at(socket + 1) : PCAT_UNKNOWN;
}

static int try_root_complex(struct namer *namer, struct pcat_pmu *pmu, const char *end)
{
	const char *socket = socket_suffix(pmu->name, end);
	const char *complex;
	const char *marker;

	if (!socket)
		return 0;
	complex = suffix_before(pmu->name, end, pcat_is_digit);
	marker = complex - 3;
	pmu->named_socket = number_at(socket + 1);
	pmu->root_complex = number_at(complex + 1);
	if (pmu->named_socket >= 0 && pmu->root_complex >= 0 &&
	    pmu->root_complex < ROOT_COMPLEXES_PER_SOCKET)
		pmu->index =
			pmu->named_socket * ROOT_COMPLEXES_PER_SOCKET + pmu->root_complex;
	if (set_group_names(namer, pmu, marker, complex))
		return -ENOMEM;
	return join_family(namer, pmu, name_up_to(namer, pmu, socket));
}

static int try_numbered_die(struct namer *namer, struct pcat_pmu *pmu, const char *end)
{
	const char *die = NULL;
	const char *subunit;
	const char *unit_end;
	const char *unit_number;
	const char *die_number;
	const char *unit;

	for (size_t i = 0; !die && i < PCAT_COUNT(numbered_die_prefixes); i++)
		die = pcat_after_prefix(pmu->name, numbered_die_prefixes[i]);
	if (!die)
		return 0;
	subunit = suffix_before(pmu->name, end, pcat_is_digit);
	unit_end = subunit ? subunit : end;
	unit_number = run_before(pmu->name, unit_end, pcat_is_digit);
	unit = strchr(die, '_');
	if (!unit || unit + 1 >= unit_number || unit_number == unit_end)
		return 0;
	die_number = run_before(die, unit, pcat_is_digit);
	if (die_number == die || die_number == unit)
		return 0;
	pmu->index = number_at(unit_number);
	if (set_group_names(namer, pmu, unit_number, unit_end))
		return -ENOMEM;
	return join_family(namer, pmu,
			   pcat_format(namer->arena, "%.*s%.*s",
				       (int)(die_number - pmu->name), pmu->name,
				       (int)(unit_number - unit), unit));
}

/* FAMILY_3, or FAMILY_e0202 */
static int try_suffix(struct namer *namer, struct pcat_pmu *pmu, const char *end)
{
	const char *suffix = suffix_before(pmu->name, end, pcat_is_digit);

	if (suffix) {
		pmu->index = number_at(suffix + 1);
	} else {
		suffix = suffix_before(pmu->name, end, is_hex_digit);
		if (!suffix || end - suffix <= SHORTEST_ADDRESS ||
		    pmu->kind == PCAT_PMU_CORE)
			return 0;
	}
	return join_family(namer, pmu, name_up_to(namer, pmu, suffix));
}

/* FAMILY_a8, beside a sibling that is plainly numbered */
static int try_short_address(struct namer *namer, struct pcat_pmu *pmu, const char *end)
{
	const char *suffix = suffix_before(pmu->name, end, is_hex_digit);
	const struct pcat_family *family;
	const char *name;

	if (!suffix || pmu->kind == PCAT_PMU_CORE)
		return 0;
	name = name_up_to(namer, pmu, suffix);
	if (!name)
		return -ENOMEM;
	family = pcat_map_get(&namer->families, name);
	if (!family ||
	    !strcmp(namer->machine->pmus.items[pcat_set_next(&family->pmus, -1)].name,
		    name))
		return 0;
	return join_family(namer, pmu, name);
}

/* FAMILY1, where FAMILY0 exists; a GPU needs no such proof */
static int try_attached_digits(struct namer *namer, struct pcat_pmu *pmu, const char *end)
{
	const char *digits = run_before(pmu->name, end, pcat_is_digit);
	const char *first;

	if (digits == end || digits == pmu->name || !pcat_is_letter(digits[-1]) ||
	    (pmu->kind != PCAT_PMU_UNCORE && pmu->kind != PCAT_PMU_GPU))
		return 0;
	first = pcat_format(namer->arena, "%.*s0", (int)(digits - pmu->name), pmu->name);
	if (!first)
		return -ENOMEM;
	if (pmu->kind != PCAT_PMU_GPU && !pcat_machine_find_pmu(namer->machine, first))
		return 0;
	pmu->index = number_at(digits);
	return join_family(namer, pmu, name_up_to(namer, pmu, digits));
}

static int stand_alone(struct namer *namer, struct pcat_pmu *pmu, const char *end)
{
	(void)end;
	return join_family(namer, pmu, pmu->name);
}

int pcat_find_families(struct pcat_arena *arena, struct pcat_machine *machine)
{
	static int (*const rules[])(struct namer *, struct pcat_pmu *, const char *) = {
		try_root_complex,  try_numbered_die,	try_suffix,
		try_short_address, try_attached_digits, stand_alone,
	};
	struct namer namer = { .arena = arena, .machine = machine };

	for (size_t rule = 0; rule < PCAT_COUNT(rules); rule++) {
		pcat_for_each(pmu, &machine->pmus) {
			if (!pmu->family &&
			    rules[rule](&namer, pmu, strchr(pmu->name, '\0')))
				return -ENOMEM;
		}
	}
	return 0;
}

static const char *without_uncore(const char *name)
{
	const char *rest = pcat_after_prefix(name, UNCORE_PREFIX);

	return rest ? rest : name;
}

struct selector {
	const char *word;
	bool any_case;
	bool is_glob;
};

static bool is_word(const struct selector *selector, const char *name)
{
	if (selector->is_glob)
		return !fnmatch(selector->word, name,
				selector->any_case ? FNM_CASEFOLD : 0);
	return selector->any_case ? pcat_equal_nocase(selector->word, name)
				  : !strcmp(selector->word, name);
}

static bool answers_to(const struct selector *selector, const char *name)
{
	return name &&
	       (is_word(selector, name) || is_word(selector, without_uncore(name)));
}

static bool has_own_name(const struct selector *selector, const struct pcat_pmu *pmu)
{
	return is_word(selector, pmu->name) && !selector->is_glob;
}

static bool has_other_name(const struct selector *selector, const struct pcat_pmu *pmu)
{
	return answers_to(selector, pmu->name) || answers_to(selector, pmu->alias);
}

static bool has_alias_family(const struct selector *selector, const struct pcat_pmu *pmu)
{
	const char *end = pmu->alias ? strchr(pmu->alias, '\0') : NULL;
	const char *suffix = end ? suffix_before(pmu->alias, end, pcat_is_digit) : NULL;
	char family[256];

	if (!suffix || (size_t)(suffix - pmu->alias) >= sizeof(family))
		return false;
	*(char *)mempcpy(family, pmu->alias, suffix - pmu->alias) = '\0';
	return answers_to(selector, family);
}

static bool has_family(const struct selector *selector, const struct pcat_pmu *pmu)
{
	return answers_to(selector, pmu->family->name) ||
	       answers_to(selector, pmu->group_names[0]) ||
	       answers_to(selector, pmu->group_names[1]) ||
	       has_alias_family(selector, pmu) ||
	       (pmu->kind == PCAT_PMU_CORE && !selector->is_glob &&
		is_word(selector, "default_core"));
}

static int select_as_written(struct pcat_arena *arena, const struct pcat_machine *machine,
			     const char *word, struct pcat_set *pmus)
{
	static bool (*const tests[])(const struct selector *, const struct pcat_pmu *) = {
		has_own_name,
		has_other_name,
		has_family,
	};
	const struct pcat_pmu *exact = pcat_machine_find_pmu(machine, word);

	*pmus = (struct pcat_set){ 0 };
	if (exact)
		return pcat_set_add(arena, pmus, exact->position);
	for (size_t round = 0; round < 2 * PCAT_COUNT(tests); round++) {
		struct selector selector = { word, round >= PCAT_COUNT(tests),
					     pcat_is_glob(word) };

		pcat_for_each(pmu, &machine->pmus) {
			if (tests[round % PCAT_COUNT(tests)](&selector, pmu) &&
			    pcat_set_add(arena, pmus, pmu->position))
				return -ENOMEM;
		}
		if (pmus->word_count)
			break;
	}
	return 0;
}

int pcat_select_pmus(struct pcat_arena *arena, const struct pcat_machine *machine,
		     const char *word, struct pcat_set *pmus)
{
	const char *rest = without_uncore(word);
	int err = select_as_written(arena, machine, word, pmus);

	if (err || rest == word || !pcat_set_is_empty(pmus))
		return err;
	/*
	 * The prefix may be added as well as left out, but only to an uncore PMU's name.
	 */
	err = select_as_written(arena, machine, rest, pmus);
	pcat_set_for_each(position, pmus) {
		if (machine->pmus.items[position].kind != PCAT_PMU_UNCORE)
			pcat_set_remove(pmus, position);
	}
	return err;
}

bool pcat_pmu_is_unit(const struct pcat_pmu *pmu, const char *unit)
{
	const struct selector selector = { .word = without_uncore(unit),
					   .any_case = true };

	return has_other_name(&selector, pmu) || has_family(&selector, pmu);
}
