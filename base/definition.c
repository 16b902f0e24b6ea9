#include "base/definition.h"

#include "base/text.h"

#include <string.h>

static const char *const source_names[PCAT_SOURCE_COUNT] = {
	[PCAT_SOURCE_ALIAS] = "alias",	       [PCAT_SOURCE_USER] = "user",
	[PCAT_SOURCE_INTEL] = "intel",	       [PCAT_SOURCE_ARM] = "arm",
	[PCAT_SOURCE_LINUX] = "linux",	       [PCAT_SOURCE_SYSFS] = "sysfs",
	[PCAT_SOURCE_PERF_LIST] = "perf-list", [PCAT_SOURCE_GENERIC] = "generic",
	[PCAT_SOURCE_BUILTIN] = "builtin",     [PCAT_SOURCE_TRACEPOINT] = "tracepoint",
	[PCAT_SOURCE_LIBPFM] = "libpfm4",      [PCAT_SOURCE_SPEC] = "spec",
};

const char *pcat_source_name(enum pcat_source source)
{
	return source_names[source];
}

enum pcat_source pcat_source_from_name(const char *name)
{
	enum pcat_source source = 0;

	while (source < PCAT_SOURCE_COUNT &&
	       !pcat_equal_nocase(source_names[source], name))
		source++;
	return source;
}

#define AT(member) offsetof(struct pcat_definition, member)

static const size_t string_offsets[] = {
	AT(name),   AT(target), AT(terms),  AT(description), AT(long_description),
	AT(topic),  AT(unit),	AT(errata), AT(counters),    AT(problem),
	AT(filter),
};

static const char **string_of(struct pcat_definition *definition, size_t position)
{
	return (const char **)((char *)definition + string_offsets[position]);
}

int pcat_definition_adopt(struct pcat_arena *arena, struct pcat_definition *definition)
{
	for (size_t i = 0; i < PCAT_COUNT(string_offsets); i++) {
		if (pcat_adopt(arena, string_of(definition, i)))
			return -ENOMEM;
	}
	return 0;
}

void pcat_put_definition(struct pcat_buffer *bytes,
			 const struct pcat_definition *definition)
{
	struct pcat_definition copy = *definition;
	uint64_t scale_bits;

	for (size_t i = 0; i < PCAT_COUNT(string_offsets); i++)
		pcat_put_string(bytes, *string_of(&copy, i));
	memcpy(&scale_bits, &copy.scale, sizeof(scale_bits));
	/* Swapped, the zeroes that end most scales take no room. */
	pcat_put_number(bytes, __builtin_bswap64(scale_bits));
	pcat_put_number(bytes, copy.period);
	pcat_put_number(bytes, copy.precise);
	pcat_put_number(bytes, copy.deprecated);
	pcat_put_number(bytes, copy.per_pkg);
	pcat_put_number(bytes, copy.snapshot);
}

void pcat_get_definition(struct pcat_unpacker *unpacker,
			 struct pcat_definition *definition)
{
	uint64_t scale_bits;

	for (size_t i = 0; i < PCAT_COUNT(string_offsets); i++)
		*string_of(definition, i) = pcat_get_optional_string(unpacker);
	scale_bits = __builtin_bswap64(pcat_get_number(unpacker, UINT64_MAX));
	memcpy(&definition->scale, &scale_bits, sizeof(scale_bits));
	definition->period = pcat_get_number(unpacker, UINT64_MAX);
	definition->precise =
		(enum pcat_precise)pcat_get_number(unpacker, PCAT_PRECISE_REQUIRED);
	definition->deprecated = pcat_get_number(unpacker, 1);
	definition->per_pkg = pcat_get_number(unpacker, 1);
	definition->snapshot = pcat_get_number(unpacker, 1);
}
