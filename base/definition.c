#include "base/definition.h"

#include "base/text.h"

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

int pcat_definition_adopt(struct pcat_arena *arena, struct pcat_definition *definition)
{
	const char **strings[] = {
		&definition->name,
		&definition->target,
		&definition->terms,
		&definition->description,
		&definition->long_description,
		&definition->topic,
		&definition->unit,
		&definition->errata,
		&definition->counters,
		&definition->problem,
		&definition->filter,
	};

	for (size_t i = 0; i < PCAT_COUNT(strings); i++) {
		if (pcat_adopt(arena, strings[i]))
			return -ENOMEM;
	}
	return 0;
}
