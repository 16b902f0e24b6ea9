#include "tests/fuzz/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "catalog/encode/configs.h"

#define MOST_FILES 64
#define MOST_EVENTS_TRIED 16

static char *scratch;

void fail_requirement(const char *condition, const char *file, int line)
{
	fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
	abort();
}

void require_reason(int err, const char *message)
{
	require(err <= 0 && err != -ENOMEM);
	require(!err || (*message && strcmp(message, "out of memory")));
}

char *input_text(struct pcat_arena *arena, const uint8_t *data, size_t size)
{
	char *text = pcat_copy_bytes(arena, data, size);

	require(text);
	return text;
}

static void remove_scratch(void)
{
	pcat_remove_tree(scratch);
	free(scratch);
}

const char *scratch_path(struct pcat_arena *arena, const char *name)
{
	const char *temporary = getenv("TMPDIR");
	const char *path;

	if (!scratch) {
		require(asprintf(&scratch, "%s/pmucat-fuzz-XXXXXX",
				 temporary ? temporary : "/tmp") > 0);
		require(mkdtemp(scratch));
		atexit(remove_scratch);
	}
	path = pcat_format(arena, "%s/%s", scratch, name);
	require(path);
	return path;
}

/* A path that cannot be written, or that could lead out of the folder, is passed over. */
static void write_one(const char *folder, const char *name, const char *start,
		      size_t length)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *path = pcat_format(&arena, "%s/%s", folder, name);
	struct pcat_diag diag = { 0 };
	FILE *file = NULL;

	require(path);
	if (!strstr(name, "..") && strlen(name) < 200 && !pcat_make_parents(&diag, path))
		file = fopen(path, "we");
	pcat_diag_clear(&diag);
	if (file) {
		fwrite(start, 1, length, file);
		fclose(file);
	}
}

const char *write_bundle(const uint8_t *data, size_t size)
{
	static char folder[4096];
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	char *at = input_text(&arena, data, size);
	const char *end = at + size;
	const char *name = "input";

	snprintf(folder, sizeof(folder), "%s", scratch_path(&arena, "bundle"));
	pcat_remove_tree(folder);
	require(!mkdir(folder, 0777));
	for (int files = 0; files < MOST_FILES; files++) {
		char *next = memmem(at, end - at, "\n== ", 4);
		char *line_end = next ? memchr(next + 1, '\n', end - next - 1) : NULL;

		write_one(folder, name, at, (line_end ? next : end) - at);
		if (!line_end)
			break;
		*line_end = '\0';
		name = next + 4;
		at = line_end + 1;
	}
	return folder;
}

int open_alone(struct pmucat_options options, struct pmucat **cat)
{
	int err;

	options.size = sizeof(options);
	options.flags |=
		PMUCAT_NO_DEFAULT_ALIASES | (options.catalog ? 0 : PMUCAT_NO_CATALOG);
	err = pmucat_open(&options, cat);
	require_reason(err, pmucat_get_error(*cat));
	return err;
}

void try_spec(struct pmucat *cat, const char *spec,
	      const struct pmucat_placement *placement)
{
	PCAT_SCOPED_CONFIGS struct pmucat_configs *configs = NULL;
	int err = pmucat_encode(cat, spec, placement, &configs);
	char *text = NULL;

	require_reason(err, pmucat_get_error(cat));
	if (err) {
		require(placement || pmucat_get_error_code(cat));
		return;
	}
	require(pmucat_configs_get_count(configs));
	err = pmucat_configs_format_perf(cat, configs, &text);
	require_reason(err, pmucat_get_error(cat));
	free(text);
	text = NULL;
	err = pmucat_configs_format_c(cat, configs, &text);
	require_reason(err, pmucat_get_error(cat));
	free(text);
}

void try_machine(struct pmucat *cat, const char *source)
{
	const struct pmucat_filter filter = { .size = sizeof(filter),
					      .source = source,
					      .flags = PMUCAT_LIST_ALL |
						       PMUCAT_LIST_GROUPED };
	const struct pmucat_placement placement = { .size = sizeof(placement),
						    .cpus = "1",
						    .scope = "socket:0" };
	struct pmucat_events *events = NULL;
	struct pmucat_pmus *pmus = NULL;

	require(!pmucat_list_pmus(cat, NULL, &pmus));
	pmucat_pmus_free(pmus);
	require(!pmucat_list_events(cat, &filter, &events));
	for (size_t i = 0; i < MOST_EVENTS_TRIED && i < pmucat_events_get_count(events);
	     i++)
		try_spec(cat, pmucat_event_get_spec(pmucat_events_get(events, i)),
			 i % 2 ? &placement : NULL);
	pmucat_events_free(events);
}
