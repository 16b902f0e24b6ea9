/* Writes the PMUs of one family once, as far as they are alike. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/machine/families.h"
#include "sysfs/yaml/pattern.h"
#include "sysfs/yaml/writer.h"

/* Its PMUs have the same folders and the same files, whose contents may differ. */
struct group {
	PCAT_VECTOR(const struct pcat_pmu_facts *) pmus;
	bool is_verbatim[PCAT_FILE_COUNT]; /* then it has just one PMU */
};

struct writer {
	struct pcat_emitter *out;
	struct pcat_arena *arena;
	const struct pcat_facts *facts;
	PCAT_VECTOR(struct group *) groups;
	struct pcat_map groups_by_key;
	struct pcat_map types;			   /* those that are taken */
	const struct pcat_pmu_facts **first_users; /* of each set of folders */
};

/* A type is written as it is if it is odd, or if another PMU has it too. */
static int check_type(struct writer *writer, const char *text, bool *is_verbatim)
{
	const char *key;
	uint64_t type;

	*is_verbatim = true;
	if (pcat_parse_number(text, &type) || type > UINT32_MAX)
		return 0;
	key = pcat_format(writer->arena, "%" PRIu64, type);
	if (!key)
		return -ENOMEM;
	*is_verbatim = strcmp(key, text) || pcat_map_get(&writer->types, key);
	return pcat_map_put(writer->arena, &writer->types, key, writer);
}

static int add_to_group(struct writer *writer, const struct pcat_pmu *pmu)
{
	const char *const *files = pmu->facts->files;
	struct group *group = pcat_new(writer->arena, struct group);
	bool stands_alone = false;
	unsigned int present = 0;
	struct group *known;
	const char *key;

	if (!group || (files[PCAT_FILE_TYPE] &&
		       check_type(writer, files[PCAT_FILE_TYPE], group->is_verbatim)))
		return -ENOMEM;
	for (int file = 0; file < PCAT_FILE_COUNT; file++) {
		if (!files[file])
			continue;
		present |= 1U << file;
		if (pcat_fault_in_pmu_file(writer->facts, file, files[file]))
			group->is_verbatim[file] = true;
		stands_alone |= group->is_verbatim[file];
	}
	key = pcat_format(writer->arena, "%zu/%x/%s/%s", pmu->facts->folders, present,
			  pmu->family->name, stands_alone ? pmu->name : "");
	if (!key)
		return -ENOMEM;
	known = pcat_map_get(&writer->groups_by_key, key);
	if (!known && (pcat_map_put(writer->arena, &writer->groups_by_key, key, group) ||
		       pcat_append(writer->arena, &writer->groups, group)))
		return -ENOMEM;
	group = known ? known : group;
	return pcat_append(writer->arena, &group->pmus, pmu->facts);
}

static const char *text_at(const struct group *group, size_t position,
			   enum pcat_pmu_file file)
{
	return group->pmus.items[position]->files[file];
}

static size_t greatest_common_divisor(size_t left, size_t right)
{
	return right ? greatest_common_divisor(right, left % right) : left;
}

/* The longest stride at which the file's contents change. */
static size_t find_stride(const struct group *group, enum pcat_pmu_file file)
{
	size_t stride = group->pmus.count;

	for (size_t i = 1; i < group->pmus.count; i++) {
		if (strcmp(text_at(group, i - 1, file), text_at(group, i, file)))
			stride = greatest_common_divisor(stride, i);
	}
	return stride;
}

static bool type_counts_up(const struct group *group, size_t position)
{
	uint64_t type;
	uint64_t next;

	return position + 1 < group->pmus.count &&
	       !pcat_parse_number(text_at(group, position, PCAT_FILE_TYPE), &type) &&
	       !pcat_parse_number(text_at(group, position + 1, PCAT_FILE_TYPE), &next) &&
	       next == type + 1;
}

static int list_types(struct writer *writer, const struct group *group,
		      struct pcat_strings *ranges)
{
	for (size_t i = 0; i < group->pmus.count; i++) {
		const char *first = text_at(group, i, PCAT_FILE_TYPE);
		const char *range = first;
		size_t start = i;

		while (type_counts_up(group, i))
			i++;
		if (i > start && i - start + 1 < group->pmus.count)
			range = pcat_format(writer->arena, "%s..%s", first,
					    text_at(group, i, PCAT_FILE_TYPE));
		if (!range || pcat_append(writer->arena, ranges, range))
			return -ENOMEM;
	}
	return 0;
}

static int list_contents(struct writer *writer, const struct group *group,
			 enum pcat_pmu_file file, struct pcat_strings *patterns)
{
	size_t stride = find_stride(group, file);
	bool folds = file == PCAT_FILE_ALIAS;
	struct pcat_strings texts = { 0 };

	for (size_t i = 0; i < group->pmus.count; i += stride) {
		const char *text = text_at(group, i, file);

		if (!folds)
			text = pcat_pattern_escape(writer->arena, text);
		if (!text || pcat_append(writer->arena, folds ? &texts : patterns, text))
			return -ENOMEM;
	}
	return folds ? pcat_pattern_fold(writer->arena, &texts, patterns) : 0;
}

static int write_file(struct writer *writer, const struct group *group,
		      enum pcat_pmu_file file)
{
	const char *key = pcat_pmu_file_names[file];
	struct pcat_strings values = { 0 };
	bool is_shared = find_stride(group, file) == group->pmus.count;
	int err = 0;

	if (!is_shared)
		err = file == PCAT_FILE_TYPE
			      ? list_types(writer, group, &values)
			      : list_contents(writer, group, file, &values);
	if (err)
		return err;
	if (is_shared || (file == PCAT_FILE_TYPE && values.count == 1)) {
		pcat_emit_contents(writer->out, key, text_at(group, 0, file),
				   group->is_verbatim[file]);
		return 0;
	}
	pcat_emit_text(writer->out, key);
	pcat_emit_map(writer->out, pcat_style_for_words(&values));
	pcat_emit_text(writer->out, PCAT_WORD_EACH);
	pcat_emit_words(writer->out, &values);
	pcat_emit_map_end(writer->out);
	return 0;
}

static void write_folders(struct pcat_emitter *out, const struct pcat_folders *folders)
{
	for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++) {
		if (!folders->files[folder].count)
			continue;
		pcat_emit_text(out, pcat_folder_names[folder]);
		pcat_emit_map(out, PCAT_ON_MANY_LINES);
		pcat_for_each(file, &folders->files[folder]) {
			const char *expected;

			if (pcat_check_file(folder, file, &expected))
				out->failed = true;
			pcat_emit_contents(
				out, file->name, file->text,
				expected || (folder == PCAT_FOLDER_EVENTS &&
					     pcat_is_lost_property(folders, file)));
		}
		pcat_emit_map_end(out);
	}
}

static size_t count_files(const struct pcat_folders *folders)
{
	size_t count = 0;

	for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++)
		count += folders->files[folder].count;
	return count;
}

/* Whether a reader would supply a file that the PMUs lack, unless told not to. */
static bool would_be_supplied(const struct group *group,
			      const struct pcat_pmu_facts *model, enum pcat_pmu_file file)
{
	if (model && model->files[file] && file != PCAT_FILE_TYPE &&
	    file != PCAT_FILE_ALIAS)
		return true;
	pcat_for_each(pmu, &group->pmus) {
		if (file == PCAT_FILE_CPUMASK &&
		    pcat_socket_in_name((*pmu)->name) != PCAT_UNKNOWN)
			return true;
	}
	return false;
}

static int write_group(struct writer *writer, const struct group *group)
{
	const struct pcat_pmu_facts *first = group->pmus.items[0];
	const struct pcat_folders *folders =
		&writer->facts->folders.items[first->folders];
	const struct pcat_pmu_facts *model = writer->first_users[first->folders];
	struct pcat_strings patterns = { 0 };
	struct pcat_strings names = { 0 };
	int err = 0;

	pcat_for_each(pmu, &group->pmus) {
		if (pcat_append(writer->arena, &names, (*pmu)->name))
			return -ENOMEM;
	}
	if (pcat_pattern_fold(writer->arena, &names, &patterns))
		return -ENOMEM;
	pcat_emit_map(writer->out, PCAT_ON_MANY_LINES);
	pcat_emit_text(writer->out, "name");
	pcat_emit_words(writer->out, &patterns);
	if (model)
		pcat_emit_pair(writer->out, "like", model->name);
	for (int file = 0; !err && file < PCAT_FILE_COUNT; file++) {
		if (first->files[file])
			err = write_file(writer, group, file);
		else if (would_be_supplied(group, model, file))
			pcat_emit_contents(writer->out, pcat_pmu_file_names[file], NULL,
					   false);
	}
	if (!model)
		write_folders(writer->out, folders);
	/* One file is no longer than a reference to it. */
	if (!model && count_files(folders) > 1)
		writer->first_users[first->folders] = first;
	pcat_emit_map_end(writer->out);
	return err;
}

int pcat_write_pmus(struct pcat_emitter *out, const struct pcat_facts *facts)
{
	struct writer writer = { .out = out, .arena = &out->scratch, .facts = facts };
	struct pcat_machine machine;
	int err = pcat_machine_build(writer.arena, facts, &machine);

	writer.first_users = pcat_alloc(writer.arena, facts->folders.count,
					sizeof(*writer.first_users));
	if (err || !writer.first_users)
		return -ENOMEM;
	for (size_t i = 0; !err && i < machine.pmus.count; i++)
		err = add_to_group(&writer, &machine.pmus.items[i]);
	pcat_emit_text(out, "pmus");
	pcat_emit_list(out, PCAT_ON_MANY_LINES);
	for (size_t i = 0; !err && i < writer.groups.count; i++)
		err = write_group(&writer, writer.groups.items[i]);
	pcat_emit_list_end(out);
	return err;
}
