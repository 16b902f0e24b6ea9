#include "catalog/sources/alias_files.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "base/yaml.h"
#include "catalog/sources/user_metrics.h"
#include "catalog/sources/user_names.h"

#define MOST_NAMES 10000

enum event_key {
	NAME,
	TERMS,
	PMU,
	CPU,
	DESCRIPTION,
	UNIT,
	SCALE,
	EVENT_KEY_COUNT
};

struct loader {
	struct pmucat *cat;
	struct pcat_view *view;
	struct pcat_map seen; /* files, by device and inode */
	size_t name_count;
};

static int add_to_view(struct pcat_view *view, const struct pcat_user_name *name)
{
	struct pcat_user_name *checked;
	int err = pcat_check_user_name(view, name, &checked);

	return err ? err : pcat_add_user_name(view, checked);
}

static int add_name(struct pcat_view *view, const struct pcat_yaml *node,
		    struct pcat_user_name *name)
{
	name->entry.origin = pcat_format(&view->arena, "%s:%zu", node->path, node->line);
	return name->entry.origin ? add_to_view(view, name) : -ENOMEM;
}

static int add_target(struct pcat_view *view, const struct pcat_yaml *node,
		      struct pcat_user_name *alias)
{
	int err = pcat_yaml_expect(view->diag, node, PCAT_YAML_SCALAR, "a spec");

	return err || node->is_null
		       ? err
		       : pcat_append(&view->arena, &alias->targets, node->text);
}

static int read_alias(struct pcat_view *view, const struct pcat_yaml *node)
{
	struct pcat_user_name alias = {
		.definition = { .name = node->key, .target = "", .terms = "" },
		.entry.source = PCAT_SOURCE_ALIAS,
	};
	int err = node->kind == PCAT_YAML_LIST ? 0 : add_target(view, node, &alias);

	for (size_t i = 0; !err && i < node->children.count; i++)
		err = add_target(view, &node->children.items[i], &alias);
	return err ? err : add_name(view, node, &alias);
}

static int read_event(struct pcat_view *view, const struct pcat_yaml *node)
{
	static const char *const keys[EVENT_KEY_COUNT] = { "name", "terms",	  "pmu",
							   "cpu",  "description", "unit",
							   "scale" };
	struct pcat_user_name event = { .entry.source = PCAT_SOURCE_USER };
	const struct pcat_yaml *values[EVENT_KEY_COUNT];
	const char *texts[EVENT_KEY_COUNT] = { 0 };
	double scale = 1;
	int err = pcat_yaml_expect(view->diag, node, PCAT_YAML_MAP, "an event");

	if (!err)
		err = pcat_yaml_pick(view->diag, node, keys, EVENT_KEY_COUNT, values);
	for (int key = 0; !err && key < EVENT_KEY_COUNT; key++) {
		if (values[key] && !values[key]->is_null) {
			err = pcat_yaml_expect(view->diag, values[key], PCAT_YAML_SCALAR,
					       keys[key]);
			texts[key] = values[key]->text;
		}
	}
	if (err)
		return err;
	if (!texts[NAME])
		return pcat_yaml_fail(view->diag, node, "an event needs a name");
	if (texts[SCALE] && (pcat_parse_real(texts[SCALE], &scale) || scale <= 0))
		return pcat_yaml_fail(
			view->diag, values[SCALE],
			"the scale '%s' is no positive number such as 6.1e-5",
			texts[SCALE]);
	event.cpu = texts[CPU];
	event.definition = (struct pcat_definition){
		.name = texts[NAME],
		.target = texts[PMU] ? texts[PMU] : "",
		.terms = texts[TERMS],
		.description = texts[DESCRIPTION],
		.unit = texts[UNIT],
		.scale = scale,
	};
	return add_name(view, node, &event);
}

static int read_section(struct loader *loader, const struct pcat_yaml *section,
			enum pcat_yaml_kind kind,
			int (*read_one)(struct pcat_view *, const struct pcat_yaml *))
{
	struct pcat_view *view = loader->view;
	int err = section ? pcat_yaml_expect(view->diag, section, kind, section->key) : 0;

	for (size_t i = 0; !err && section && i < section->children.count; i++) {
		const struct pcat_yaml *node = &section->children.items[i];

		if (++loader->name_count > MOST_NAMES)
			return pcat_yaml_fail(
				view->diag, node,
				"more than the limit of %d aliases and events",
				MOST_NAMES);
		err = read_one(view, node);
	}
	return err;
}

static int read_text(struct loader *loader, const char *name, const char *text)
{
	static const char *const keys[] = { "aliases", "events", "metrics" };
	struct pcat_view *view = loader->view;
	const struct pcat_yaml *sections[PCAT_COUNT(keys)];
	struct pcat_yaml root;
	int err = pcat_yaml_parse(view->diag, &view->arena, name, text, &root);

	if (!err)
		err = pcat_yaml_expect(view->diag, &root, PCAT_YAML_MAP, "an alias file");
	if (!err)
		err = pcat_yaml_pick(view->diag, &root, keys, PCAT_COUNT(keys), sections);
	if (!err)
		err = read_section(loader, sections[0], PCAT_YAML_MAP, read_alias);
	if (!err)
		err = read_section(loader, sections[1], PCAT_YAML_LIST, read_event);
	if (err || !sections[2])
		return err;
	/* Metrics are written either as aliases are or as events are. */
	return read_section(loader, sections[2],
			    sections[2]->kind == PCAT_YAML_LIST ? PCAT_YAML_LIST
								: PCAT_YAML_MAP,
			    pcat_read_user_metric);
}

static int read_regular_file(struct loader *loader, const struct pcat_alias_file *file,
			     const struct pcat_file_stamp *stamp)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pcat_view *view = loader->view;
	struct pcat_watched_file watched = { file->path, *stamp };
	const char *identity = pcat_format(&view->arena, "%" PRIu64 ":%" PRIu64,
					   stamp->device, stamp->inode);
	int err;

	if (!identity)
		return -ENOMEM;
	if (pcat_map_get(&loader->seen, identity))
		return pcat_append(&view->arena, &view->files, watched);
	err = pcat_map_put(&view->arena, &loader->seen, identity, view);
	if (!err)
		err = pcat_read_text(view->diag, file->path, PCAT_MAX_YAML_FILE, &text);
	if (err)
		return err;
	pcat_confirm_file_stamp(watched.path, &watched.stamp);
	err = pcat_append(&view->arena, &view->files, watched);
	return err ? err : read_text(loader, file->name, text.bytes);
}

/* A pipe can be read only once, so the handle keeps its text for every later view. */
static int read_pipe(struct loader *loader, struct pcat_alias_file *file)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pmucat *cat = loader->cat;
	int err = pcat_read_text(&cat->diag, file->path, PCAT_MAX_YAML_FILE, &text);

	if (err)
		return err;
	file->piped_text = pcat_buffer_copy(&text, &cat->arena);
	return file->piped_text ? read_text(loader, file->name, file->piped_text)
				: -ENOMEM;
}

static int read_file(struct loader *loader, struct pcat_alias_file *file, bool was_named)
{
	struct pcat_file_stamp stamp;

	if (file->piped_text)
		return read_text(loader, file->name, file->piped_text);
	stamp = pcat_stamp_file(file->path);
	if (stamp.err)
		return pcat_fail_path(loader->view->diag, stamp.err, file->name);
	if (S_ISREG(stamp.mode))
		return read_regular_file(loader, file, &stamp);
	if (!was_named)
		return pcat_fail(loader->view->diag, -EINVAL, "%s: not a regular file",
				 file->name);
	return read_pipe(loader, file);
}

static int is_alias_file(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && (pcat_has_suffix(entry->d_name, ".yaml") ||
					   pcat_has_suffix(entry->d_name, ".yml"));
}

static int read_folder(struct loader *loader, enum pcat_owner owner)
{
	const char *folder = loader->cat->alias_folders[owner];
	struct pcat_view *view = loader->view;
	struct dirent **entries = NULL;
	struct pcat_file_stamp stamp;
	int err =
		folder ? pcat_watch_file(&view->arena, &view->files, folder, &stamp) : 0;
	int count;

	if (err || !folder || stamp.err == -ENOENT)
		return err;
	/* A service's user often cannot enter the home that it inherited. */
	if (stamp.err == -EACCES && owner == PCAT_OF_USER)
		return 0;
	count = scandir(folder, &entries, is_alias_file, versionsort);
	if (count < 0 && errno == EACCES)
		return pcat_strings_add(
			&view->arena, &view->warnings,
			"%s: Permission denied; going on without its aliases, so a name may mean another event",
			folder);
	if (count < 0 && errno != ENOENT && errno != ENOTDIR)
		return pcat_fail_path(view->diag, -errno, folder);
	pcat_confirm_file_stamp(folder, &view->files.items[view->files.count - 1].stamp);
	for (int i = 0; i < count; i++) {
		const char *path =
			pcat_format(&view->arena, "%s/%s", folder, entries[i]->d_name);
		struct pcat_alias_file file = { .name = path, .path = path };

		if (!err)
			err = path ? read_file(loader, &file, false) : -ENOMEM;
		free(entries[i]);
	}
	free(entries);
	return err;
}

int pcat_load_user_names(struct pmucat *cat, struct pcat_view *view)
{
	struct loader loader = { .cat = cat, .view = view };
	int err = read_folder(&loader, PCAT_OF_SYSTEM);

	if (!err)
		err = read_folder(&loader, PCAT_OF_USER);
	for (size_t i = 0; !err && i < cat->alias_files.count; i++)
		err = read_file(&loader, &cat->alias_files.items[i], true);
	for (size_t i = 0; !err && i < cat->added_names.count; i++)
		err = add_to_view(view, cat->added_names.items[i]);
	return err;
}
