#include "catalog/sources/alias_files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "base/yaml.h"
#include "catalog/handle/paths.h"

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
	struct pcat_view *view;
	struct pcat_strings seen; /* files, by device and inode */
};

static int add_name(struct pcat_view *view, const struct pcat_yaml *node,
		    struct pcat_user_name *name)
{
	if (view->user_names.count >= MOST_NAMES)
		return pcat_yaml_fail(view->diag, node,
				      "more than the limit of %d aliases and events",
				      MOST_NAMES);
	name->entry.origin = pcat_format(&view->arena, "%s:%zu", node->path, node->line);
	return name->entry.origin ? pcat_add_user_name(view, name) : -ENOMEM;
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

static int read_section(struct pcat_view *view, const struct pcat_yaml *section,
			enum pcat_yaml_kind kind,
			int (*read_one)(struct pcat_view *, const struct pcat_yaml *))
{
	int err = section ? pcat_yaml_expect(view->diag, section, kind, section->key) : 0;

	for (size_t i = 0; !err && section && i < section->children.count; i++)
		err = read_one(view, &section->children.items[i]);
	return err;
}

static int read_file(struct loader *loader, const char *path, bool was_named)
{
	static const char *const keys[] = { "aliases", "events" };
	struct pcat_view *view = loader->view;
	const struct pcat_yaml *sections[PCAT_COUNT(keys)];
	size_t seen = loader->seen.count;
	struct pcat_yaml root;
	struct stat status;
	int err;

	if (stat(path, &status))
		return pcat_fail_path(view->diag, -errno, path);
	if (!was_named && !S_ISREG(status.st_mode))
		return pcat_fail(view->diag, -EINVAL, "%s: not a regular file", path);
	err = pcat_strings_add(&view->arena, &loader->seen, "%ju:%ju",
			       (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
	if (err || loader->seen.count == seen)
		return err;
	err = pcat_yaml_load(view->diag, &view->arena, path, &root);
	if (!err)
		err = pcat_yaml_expect(view->diag, &root, PCAT_YAML_MAP, "an alias file");
	if (!err)
		err = pcat_yaml_pick(view->diag, &root, keys, PCAT_COUNT(keys), sections);
	if (!err)
		err = read_section(view, sections[0], PCAT_YAML_MAP, read_alias);
	return err ? err : read_section(view, sections[1], PCAT_YAML_LIST, read_event);
}

static int is_alias_file(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && pcat_has_suffix(entry->d_name, ".yaml");
}

static int read_folder(struct loader *loader, const char *folder)
{
	struct pcat_view *view = loader->view;
	struct dirent **entries = NULL;
	int count = folder ? scandir(folder, &entries, is_alias_file, versionsort) : 0;
	int err = 0;

	/* A service's user often cannot enter the home that it inherited. */
	if (count < 0 && errno != ENOENT && errno != ENOTDIR && errno != EACCES)
		return pcat_fail_path(view->diag, -errno, folder);
	for (int i = 0; i < count; i++) {
		const char *path =
			pcat_format(&view->arena, "%s/%s", folder, entries[i]->d_name);

		if (!err)
			err = path ? read_file(loader, path, false) : -ENOMEM;
		free(entries[i]);
	}
	free(entries);
	return err;
}

int pcat_load_user_names(struct pmucat *cat, struct pcat_view *view)
{
	struct loader loader = { .view = view };
	const char *folder = NULL;
	int err = 0;

	if (!(cat->flags & PMUCAT_NO_DEFAULT_ALIASES)) {
		err = read_folder(&loader, pcat_system_alias_folder());
		if (!err)
			err = pcat_user_alias_folder(&view->arena, &folder);
		if (!err)
			err = read_folder(&loader, folder);
	}
	for (size_t i = 0; !err && i < cat->alias_files.count; i++)
		err = read_file(&loader, cat->alias_files.items[i], true);
	for (size_t i = 0; !err && i < cat->added.count; i++)
		err = pcat_add_user_name(view, &cat->added.items[i]);
	return err;
}
