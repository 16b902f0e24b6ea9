/* The "pmus" and "remove" lists of a machine file. */
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/nearest.h"
#include "base/text.h"
#include "sysfs/yaml/pattern.h"
#include "sysfs/yaml/reader.h"

enum key {
	KEY_NAME,
	KEY_LIKE,
	KEY_FILES,
	KEY_FOLDERS = KEY_FILES + PCAT_FILE_COUNT,
	KEY_COUNT = KEY_FOLDERS + PCAT_FOLDER_COUNT,
};

/* One item of the list, and the PMUs that it names. */
struct entry {
	const struct pcat_yaml *node;
	const struct pcat_yaml *values[KEY_COUNT];
	PCAT_VECTOR(struct pcat_pending_pmu *) pmus;
	struct pcat_files changes[PCAT_FOLDER_COUNT];
};

struct entries {
	struct entry *items;
	size_t count;
	size_t capacity;
};

static const struct pcat_folders no_folders;

static int add_pending(struct pcat_reader *reader, const struct pcat_pending_pmu *pending,
		       struct pcat_pending_pmu **added)
{
	*added = pcat_new(reader->arena, struct pcat_pending_pmu);
	if (!*added)
		return -ENOMEM;
	**added = *pending;
	if (pcat_map_put(reader->arena, &reader->pmus_by_name, pending->pmu.name, *added))
		return -ENOMEM;
	return pcat_append(reader->arena, &reader->pmus, *added);
}

static struct pcat_pending_pmu *find_pending(const struct pcat_reader *reader,
					     const char *name)
{
	struct pcat_pending_pmu *pending = pcat_map_get(&reader->pmus_by_name, name);

	return pending && !pending->is_removed ? pending : NULL;
}

static int fail_unknown_pmu(struct pcat_reader *reader, const struct pcat_yaml *node,
			    const char *name, const char *remedy)
{
	struct pcat_nearest nearest = { .word = name };
	const char *hint;

	pcat_for_each(pending, &reader->pmus) {
		if (!(*pending)->is_removed)
			pcat_nearest_offer(&nearest, (*pending)->pmu.name);
	}
	hint = pcat_nearest_hint(reader->arena, &nearest);
	if (!hint)
		return -ENOMEM;
	return pcat_reader_fail(reader, node, "the machine has no PMU '%s'%s%s", name,
				remedy, hint);
}

/* Adds the PMU of that name, or all that match the glob, to the entry. */
static int select_existing(struct pcat_reader *reader, const struct pcat_yaml *node,
			   const char *name, struct entry *entry)
{
	struct pcat_pending_pmu *exact = find_pending(reader, name);
	size_t before = entry->pmus.count;
	int err;

	if (exact)
		return pcat_append(reader->arena, &entry->pmus, exact);
	err = pcat_reader_spend(reader, node, reader->pmus.count * sizeof(exact));
	pcat_for_each(pending, &reader->pmus) {
		if (!err && !(*pending)->is_removed &&
		    !fnmatch(name, (*pending)->pmu.name, 0))
			err = pcat_append(reader->arena, &entry->pmus, *pending);
	}
	if (!err && entry->pmus.count == before)
		return fail_unknown_pmu(reader, node, name, "");
	return err;
}

/* A new PMU starts empty, or as a copy of the one that it is like. */
static int read_template(struct pcat_reader *reader, const struct entry *entry,
			 struct pcat_pending_pmu *template)
{
	const struct pcat_yaml *like = entry->values[KEY_LIKE];
	const struct pcat_pending_pmu *model;
	const char *name;
	int err;

	*template =
		(struct pcat_pending_pmu){ .folders = &no_folders, .entry = entry->node };
	if (!like)
		return 0;
	err = pcat_read_word(reader, like, &name);
	if (err)
		return err;
	model = pcat_map_get(&reader->pmus_by_name, name);
	if (!model)
		return fail_unknown_pmu(reader, like, name, " before this line");
	*template = *model;
	template->entry = entry->node;
	template->is_removed = false;
	template->pmu.files[PCAT_FILE_TYPE] = NULL;
	template->pmu.files[PCAT_FILE_ALIAS] = NULL;
	template->given[PCAT_FILE_TYPE] = NULL;
	for (int file = 0; file < PCAT_FILE_COUNT; file++)
		template->is_copied[file] = true;
	return 0;
}

static int select_or_add(struct pcat_reader *reader, struct entry *entry,
			 struct pcat_pending_pmu *template, const char *name)
{
	const struct pcat_yaml *node = entry->values[KEY_NAME];
	struct pcat_pending_pmu *pending = find_pending(reader, name);
	int err = pcat_check_entry_name(reader, node, name);

	if (err)
		return err;
	if (pending && pending->entry)
		return pcat_reader_fail(reader, node,
					"PMU '%s' is described already, at line %zu",
					name, pending->entry->line);
	if (pending && entry->values[KEY_LIKE])
		return pcat_reader_fail(
			reader, node,
			"'like' is for a new PMU, and the machine has '%s'; list it under 'remove' to replace it",
			name);
	if (pending || (reader->base && pcat_is_glob(name)))
		return select_existing(reader, node, name, entry);
	/* Without this, a mistyped name would add a PMU in place of changing one. */
	if (reader->base && !entry->values[KEY_LIKE] &&
	    !entry->values[KEY_FILES + PCAT_FILE_GPUINFO] &&
	    !entry->values[KEY_FILES + PCAT_FILE_GPU_DRIVER] &&
	    !entry->values[KEY_FOLDERS + PCAT_FOLDER_FORMAT])
		return fail_unknown_pmu(reader, node, name,
					", and a new one needs 'format' or 'like'");
	if (reader->pmus.count == PCAT_MAX_PMUS)
		return pcat_reader_fail(reader, node, "more PMUs than the limit of %d",
					PCAT_MAX_PMUS);
	template->pmu.name = name;
	err = add_pending(reader, template, &pending);
	return err ? err : pcat_append(reader->arena, &entry->pmus, pending);
}

static int read_names(struct pcat_reader *reader, struct entry *entry)
{
	struct pcat_strings names = { 0 };
	struct pcat_pending_pmu template;
	int err = read_template(reader, entry, &template);

	if (!err && entry->values[KEY_NAME])
		err = pcat_pattern_expand(reader->diag, reader->arena,
					  entry->values[KEY_NAME], "name", &names);
	if (!err && !names.count)
		return pcat_reader_fail(reader, entry->node, "this PMU has no 'name'");
	for (size_t i = 0; !err && i < names.count; i++)
		err = select_or_add(reader, entry, &template, names.items[i]);
	return err;
}

/* One type number stands for the first PMU, and the others count up from it. */
static int count_types(struct pcat_reader *reader, const char *text, size_t count,
		       struct pcat_strings *texts)
{
	uint64_t first;

	if (count == 1 || pcat_parse_number(text, &first) || first > UINT32_MAX)
		return pcat_append(reader->arena, texts, text);
	for (size_t i = 0; i < count; i++) {
		const char *type = pcat_format(reader->arena, "%" PRIu64, first + i);

		if (!type || pcat_append(reader->arena, texts, type))
			return -ENOMEM;
	}
	return 0;
}

static int read_each(struct pcat_reader *reader, const struct pcat_yaml *each,
		     enum pcat_pmu_file file, size_t count, struct pcat_strings *texts)
{
	int err = pcat_pattern_expand(reader->diag, reader->arena, each, PCAT_WORD_EACH,
				      texts);

	if (err)
		return err;
	if (!texts->count || count % texts->count ||
	    (file == PCAT_FILE_TYPE && count != texts->count))
		return pcat_reader_fail(reader, each,
					"%zu values cannot be shared out among %zu PMUs",
					texts->count, count);
	pcat_for_each(text, texts) {
		struct pcat_yaml value = { .path = each->path,
					   .line = each->line,
					   .key = pcat_pmu_file_names[file],
					   .text = *text };

		if (!err)
			err = pcat_read_word(reader, &value, text);
	}
	return err;
}

static int read_file(struct pcat_reader *reader, struct entry *entry,
		     enum pcat_pmu_file file)
{
	const struct pcat_yaml *node = entry->values[KEY_FILES + file];
	const struct pcat_yaml *each = pcat_marked_value(node, PCAT_WORD_EACH);
	size_t count = entry->pmus.count;
	struct pcat_strings texts = { 0 };
	bool is_verbatim = false;
	const char *text;
	int err;

	if (node->kind != PCAT_YAML_SCALAR && !each &&
	    !pcat_marked_value(node, PCAT_WORD_VERBATIM))
		return pcat_reader_fail(
			reader, node,
			"write %s as one value without brackets, or as {each: [A, B]} to give the PMUs different ones",
			node->key);
	err = each ? read_each(reader, each, file, count, &texts)
		   : pcat_read_contents(reader, node, &text, &is_verbatim);
	if (!err && !each)
		err = file == PCAT_FILE_TYPE && text && !is_verbatim
			      ? count_types(reader, text, count, &texts)
			      : pcat_append(reader->arena, &texts, text);
	for (size_t i = 0; !err && i < count; i++) {
		struct pcat_pending_pmu *pending = entry->pmus.items[i];

		text = texts.items[i / (count / texts.count)];
		pending->pmu.files[file] = text;
		pending->given[file] = node;
		pending->is_verbatim[file] = is_verbatim;
		pending->is_copied[file] = false;
		err = pcat_reader_spend(reader, node, text ? strlen(text) : 0);
	}
	return err;
}

static int read_changes(struct pcat_reader *reader, const struct pcat_yaml *node,
			enum pcat_folder folder, struct pcat_files *changes)
{
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_MAP, node->key);

	for (size_t i = 0; !err && i < node->children.count; i++) {
		const struct pcat_yaml *child = &node->children.items[i];
		struct pcat_file file = { .name = child->key };
		const char *expected = NULL;
		bool is_verbatim;

		err = pcat_check_entry_name(reader, child, file.name);
		if (!err)
			err = pcat_read_contents(reader, child, &file.text, &is_verbatim);
		if (!err && file.text && !is_verbatim)
			err = pcat_check_file(folder, &file, &expected);
		if (err)
			return err;
		if (expected)
			return pcat_reject_contents(reader, child, file.text, expected);
		err = pcat_append(reader->arena, changes, file);
	}
	pcat_files_sort(changes);
	return err;
}

static int change_folders(struct pcat_reader *reader, const struct entry *entry,
			  const struct pcat_pending_pmu *pending,
			  const struct pcat_folders **changed)
{
	struct pcat_folders *folders = pcat_new(reader->arena, struct pcat_folders);

	if (!folders)
		return -ENOMEM;
	for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++) {
		const struct pcat_yaml *node = entry->values[KEY_FOLDERS + folder];
		const struct pcat_files *files = &pending->folders->files[folder];

		/* "events: null" empties the folder. */
		if (node && node->is_null && *node->text)
			continue;
		pcat_for_each(change, &entry->changes[folder]) {
			if (node && !change->text && !pcat_files_get(files, change->name))
				return pcat_reader_fail(
					reader, node, "%s has no %s/%s to remove",
					pending->pmu.name, pcat_folder_names[folder],
					change->name);
		}
		if (pcat_merge_files(reader->arena, files, &entry->changes[folder],
				     &folders->files[folder]))
			return -ENOMEM;
	}
	*changed = folders;
	return 0;
}

static size_t size_of_folders(const struct pcat_folders *folders)
{
	size_t size = sizeof(*folders);

	for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++) {
		pcat_for_each(file, &folders->files[folder])
			size += sizeof(*file) + strlen(file->name) + strlen(file->text);
	}
	return size;
}

static int read_folders(struct pcat_reader *reader, struct entry *entry)
{
	const struct pcat_folders *before = NULL;
	const struct pcat_folders *after = NULL;
	size_t size = 0;
	int err = 0;

	for (int folder = 0; !err && folder < PCAT_FOLDER_COUNT; folder++) {
		if (entry->values[KEY_FOLDERS + folder])
			err = read_changes(reader, entry->values[KEY_FOLDERS + folder],
					   folder, &entry->changes[folder]);
	}
	for (size_t i = 0; !err && i < entry->pmus.count; i++) {
		struct pcat_pending_pmu *pending = entry->pmus.items[i];

		if (!after || pending->folders != before) {
			before = pending->folders;
			err = change_folders(reader, entry, pending, &after);
			if (err)
				return err;
			size = size_of_folders(after);
		}
		pending->folders = after;
		err = pcat_reader_spend(reader, entry->node, size);
	}
	return err;
}

static int read_entry(struct pcat_reader *reader, const struct pcat_yaml *node,
		      struct entries *entries)
{
	const char *keys[KEY_COUNT] = { "name", "like" };
	struct entry entry = { .node = node };
	int err;

	memcpy(&keys[KEY_FILES], pcat_pmu_file_names, sizeof(pcat_pmu_file_names));
	memcpy(&keys[KEY_FOLDERS], pcat_folder_names, sizeof(pcat_folder_names));
	if (node->kind != PCAT_YAML_MAP)
		return pcat_reader_fail(reader, node,
					"each item of pmus must start with 'name:'");
	err = pcat_yaml_pick(reader->diag, node, keys, KEY_COUNT, entry.values);
	if (!err)
		err = read_names(reader, &entry);
	for (int file = 0; !err && file < PCAT_FILE_COUNT; file++) {
		if (entry.values[KEY_FILES + file])
			err = read_file(reader, &entry, file);
	}
	if (!err)
		err = read_folders(reader, &entry);
	return err ? err : pcat_append(reader->arena, entries, entry);
}

/* The file's text if it has no effect on any of the entry's PMUs, else NULL. */
static const char *find_lost_text(const struct entry *entry, const char *name)
{
	struct pcat_file file = { .name = name };

	pcat_for_each(pending, &entry->pmus) {
		const struct pcat_folders *folders = (*pending)->folders;

		file.text = pcat_files_get(&folders->files[PCAT_FOLDER_EVENTS], name);
		if (!file.text || !pcat_is_lost_property(folders, &file))
			return NULL;
	}
	return file.text;
}

/* This comes after all entries, since a later one may add the event. */
static int check_properties(struct pcat_reader *reader, const struct entry *entry)
{
	const struct pcat_yaml *events = entry->values[KEY_FOLDERS + PCAT_FOLDER_EVENTS];

	/* Snapshots of 1.0 do not mark a stray file. The machine then warns of it. */
	if (!events || reader->may_be_snapshot)
		return 0;
	pcat_for_each(child, &events->children) {
		const char *text = find_lost_text(entry, child->key);

		if (text && !pcat_marked_value(child, PCAT_WORD_VERBATIM))
			return pcat_reader_fail(
				reader, child,
				"'%s' would have no effect: it is no event, nor an event's name followed by .scale, .unit, .per-pkg or .snapshot; to model a stray file, write {verbatim: \"%s\"}",
				child->key, text);
	}
	return 0;
}

static int inherit_pmus(struct pcat_reader *reader)
{
	pcat_for_each(pmu, &reader->base->pmus) {
		struct pcat_pending_pmu pending = {
			.pmu = *pmu,
			.folders = &reader->base->folders.items[pmu->folders],
			.ancestor = pmu->name,
		};
		struct pcat_pending_pmu *added;

		if (add_pending(reader, &pending, &added))
			return -ENOMEM;
	}
	return 0;
}

static int remove_pmus(struct pcat_reader *reader, const struct pcat_yaml *node)
{
	struct pcat_strings names = { 0 };
	struct entry removed = { 0 };
	int err;

	if (!reader->base)
		return pcat_reader_fail(reader, node, "'remove' needs 'extends'");
	err = pcat_pattern_expand(reader->diag, reader->arena, node, "remove", &names);
	for (size_t i = 0; !err && i < names.count; i++)
		err = select_existing(reader, node, names.items[i], &removed);
	pcat_for_each(pending, &removed.pmus)
		(*pending)->is_removed = true;
	return err;
}

int pcat_read_pmus(struct pcat_reader *reader, const struct pcat_yaml *remove,
		   const struct pcat_yaml *pmus)
{
	int err = reader->base ? inherit_pmus(reader) : 0;
	struct entries entries = { 0 };
	size_t kept = 0;

	if (!err && remove)
		err = remove_pmus(reader, remove);
	if (!err && pmus)
		err = pcat_yaml_expect(reader->diag, pmus, PCAT_YAML_LIST, "pmus");
	for (size_t i = 0; !err && pmus && i < pmus->children.count; i++)
		err = read_entry(reader, &pmus->children.items[i], &entries);
	for (size_t i = 0; !err && i < entries.count; i++)
		err = check_properties(reader, &entries.items[i]);
	pcat_for_each(pending, &reader->pmus) {
		if (!(*pending)->is_removed)
			reader->pmus.items[kept++] = *pending;
	}
	reader->pmus.count = kept;
	return err;
}
