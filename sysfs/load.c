#include "sysfs/load.h"

#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/nearest.h"
#include "base/text.h"
#include "sysfs/scan/scan.h"
#include "sysfs/scan/tree.h"
#include "sysfs/stock.h"
#include "sysfs/yaml/read.h"

struct loader {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	const struct pcat_base_finder *finder;
	int depth; /* of 'extends' */
};

static int load_document(struct loader *loader, const struct pcat_yaml *root,
			 struct pcat_facts *facts);

bool pcat_is_folder(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static size_t length_of_extension(const char *path)
{
	const char *dot = strrchr(path, '.');

	return dot && (pcat_equal_nocase(dot, ".yaml") || pcat_equal_nocase(dot, ".yml"))
		       ? strlen(dot)
		       : 0;
}

bool pcat_looks_like_path(const char *word)
{
	return strchr(word, '/') || length_of_extension(word) || !strcmp(word, ".") ||
	       !strcmp(word, "..");
}

const char *pcat_name_from_path(struct pcat_arena *arena, const char *path)
{
	char resolved[PATH_MAX];
	const char *last = basename(path);
	char *name;

	if ((!*last || *last == '.') && realpath(path, resolved))
		last = basename(resolved);
	name = pcat_copy_bytes(arena, last, strlen(last) - length_of_extension(last));
	if (!name)
		return NULL;
	if (!pcat_is_printable(name, strlen(name))) {
		for (char *at = name; *at; at++)
			*at = pcat_is_printable(at, 1) ? *at : '?';
	}
	name = pcat_trim(name);
	return *name ? name : "machine";
}

static int read_marker(struct pcat_diag *diag, struct pcat_arena *arena, const char *root,
		       struct pcat_facts *facts)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	PCAT_SCOPED_DIR struct pcat_dir top = PCAT_NO_DIR;
	const char *path = pcat_format(arena, "%s/" PCAT_MARKER_NAME, root);
	struct pcat_yaml marker;
	int err = path ? pcat_dir_open_root(diag, arena, root, &top) : -ENOMEM;

	if (err)
		return err;
	err = pcat_dir_read_bytes(&top, PCAT_MARKER_NAME, PCAT_MAX_YAML_FILE, &text);
	if (err)
		return err == -ENOENT ? 0 : pcat_fail_path(diag, err, path);
	err = pcat_decode_text(diag, path, &text);
	if (!err)
		err = pcat_yaml_parse(diag, arena, path, text.bytes, &marker);
	return err ? err : pcat_read_marker(diag, arena, &marker, facts);
}

static int name_after_path(struct pcat_arena *arena, const char *path,
			   struct pcat_facts *facts)
{
	if (!facts->name)
		facts->name = pcat_name_from_path(arena, path);
	return facts->name ? 0 : -ENOMEM;
}

/* Whether the tree is the running kernel's, as "/" is, or a container's mount of it. */
static bool is_live(struct pcat_arena *arena, const char *root)
{
	const char *sys = pcat_format(arena, "%s/sys", root);
	struct statfs status;

	return sys && !statfs(sys, &status) && status.f_type == SYSFS_MAGIC;
}

int pcat_load_tree(struct pcat_diag *diag, struct pcat_arena *arena, const char *root,
		   struct pcat_facts *facts)
{
	int err = pcat_scan(diag, arena, root, facts);

	if (!err && is_live(arena, root))
		facts->origin = PCAT_CAPTURED;
	if (!err)
		err = read_marker(diag, arena, root, facts);
	return err ? err : name_after_path(arena, root, facts);
}

static int load_stock(struct loader *loader, const char *name, struct pcat_facts *facts,
		      bool *found)
{
	const struct pcat_stock_machine *stock = pcat_stock_machines;
	struct pcat_yaml root;
	int err;

	while (stock->name && strcmp(stock->name, name))
		stock++;
	*found = stock->name;
	if (!*found)
		return 0;
	err = pcat_yaml_parse(loader->diag, loader->arena, name,
			      (const char *)stock->text, &root);
	if (!err)
		err = load_document(loader, &root, facts);
	facts->name = stock->name;
	return err;
}

int pcat_load_stock(struct pcat_diag *diag, struct pcat_arena *arena, const char *name,
		    struct pcat_facts *facts, bool *found)
{
	struct loader loader = { .diag = diag, .arena = arena };

	return load_stock(&loader, name, facts, found);
}

static int load_base_by_name(struct loader *loader, const struct pcat_yaml *extends,
			     struct pcat_facts *base)
{
	const struct pcat_base_finder *finder = loader->finder;
	struct pcat_nearest nearest = { .word = extends->text };
	bool found = false;
	const char *hint;
	int err = finder ? finder->find(finder->context, loader->arena, extends->text,
					base, &found)
			 : 0;

	if (!err && !found)
		err = load_stock(loader, extends->text, base, &found);
	if (err || found)
		return err;
	for (size_t i = 0; pcat_stock_machines[i].name; i++)
		pcat_nearest_offer(&nearest, pcat_stock_machines[i].name);
	hint = pcat_nearest_hint(loader->arena, &nearest);
	if (!hint)
		return -ENOMEM;
	return pcat_yaml_fail(
		loader->diag, extends,
		"no stored or stock machine is called '%s' (a path has a '/' or ends in .yaml)%s",
		extends->text, hint);
}

/* A relative path starts at the folder of the file that holds it. */
static int load_base_by_path(struct loader *loader, const struct pcat_yaml *extends,
			     struct pcat_facts *base)
{
	int folder = *extends->text == '/'
			     ? 0
			     : (int)(basename(extends->path) - extends->path);
	const char *path = pcat_format(loader->arena, "%.*s%s", folder, extends->path,
				       extends->text);
	struct pcat_yaml root;
	struct stat status;
	int err;

	if (!path)
		return -ENOMEM;
	if (stat(path, &status))
		return pcat_yaml_fail(loader->diag, extends, "cannot extend %s: %m",
				      path);
	if (S_ISDIR(status.st_mode)) {
		err = pcat_load_tree(loader->diag, loader->arena, path, base);
		return err ? err
			   : pcat_scan_tracepoints(loader->diag, loader->arena, path,
						   NULL, &base->tracepoints);
	}
	if (!S_ISREG(status.st_mode))
		return pcat_yaml_fail(
			loader->diag, extends,
			"cannot extend %s: it is neither a file nor a folder", path);
	err = pcat_yaml_load(loader->diag, loader->arena, path, &root);
	return err ? err : load_document(loader, &root, base);
}

static int load_document(struct loader *loader, const struct pcat_yaml *root,
			 struct pcat_facts *facts)
{
	const struct pcat_yaml *extends;
	struct pcat_facts base;
	int err = pcat_read_machine_head(loader->diag, root, &extends);

	if (err || !extends)
		return err ? err
			   : pcat_read_machine(loader->diag, loader->arena, root, NULL,
					       facts);
	if (++loader->depth > PCAT_MAX_EXTENDS_DEPTH)
		return pcat_yaml_fail(
			loader->diag, extends,
			"'extends' goes round in a loop, or deeper than the limit of %d files",
			PCAT_MAX_EXTENDS_DEPTH);
	err = pcat_looks_like_path(extends->text)
		      ? load_base_by_path(loader, extends, &base)
		      : load_base_by_name(loader, extends, &base);
	return err ? err
		   : pcat_read_machine(loader->diag, loader->arena, root, &base, facts);
}

int pcat_load_file(struct pcat_diag *diag, struct pcat_arena *arena, const char *path,
		   const struct pcat_base_finder *finder, struct pcat_facts *facts)
{
	struct loader loader = { .diag = diag, .arena = arena, .finder = finder };
	struct pcat_yaml root;
	int err = pcat_yaml_load(diag, arena, path, &root);

	if (!err)
		err = load_document(&loader, &root, facts);
	return err ? err : name_after_path(arena, path, facts);
}
