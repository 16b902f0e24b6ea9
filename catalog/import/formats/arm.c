/* Arm's data repository, which has one file for each core, and single files of it. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "catalog/import/formats/formats.h"
#include "catalog/import/read/files.h"
#include "catalog/import/read/json.h"

#define EVENT_FOLDER "pmu"
#define SCHEMA_FILE "pmu-schema.json"
#define LARGEST_CPUID 0xfffff
#define MIDR_ARCHITECTURE 0xf0000
#define SHORT_DESCRIPTION 120

/* A long text gives its first sentence as the description. */
static void describe(struct pcat_record *record, struct pcat_definition *definition)
{
	const char *text = pcat_record_text(record, "description");
	const char *stop =
		text && strlen(text) > SHORT_DESCRIPTION ? strstr(text, ". ") : NULL;

	while (stop && (stop[2] < 'A' || stop[2] > 'Z'))
		stop = strstr(stop + 1, ". ");
	definition->description = text;
	if (!stop)
		return;
	definition->long_description = text;
	definition->description = pcat_record_need(
		record, pcat_copy_bytes(record->scratch, text, stop + 1 - text));
}

static int add_event(const struct pcat_json *file, json_t *events, size_t index,
		     struct pcat_import_table *table)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_record record = pcat_record_at(file, events, index, &scratch);
	struct pcat_definition definition = { .name = pcat_record_name(&record, "name"),
					      .target = "" };

	/* The rest are signals for tracing, or have no public name. */
	if (!definition.name || !pcat_record_text(&record, "code"))
		return record.err;
	definition.terms = pcat_record_need(
		&record, pcat_format(&scratch, "event=0x%" PRIx64,
				     pcat_record_number(&record, "code")));
	definition.topic = pcat_record_name(&record, "component");
	describe(&record, &definition);
	return record.err ? record.err
			  : pcat_import_add(file->import, table, &definition);
}

/* The files have no version, so a stamp like "Fri Jan 17 16:05:21 2025" is one. */
static int note_date(struct pcat_import *import, const char *stamp)
{
	if (!stamp || strlen(stamp) != strlen("Fri Jan 17 16:05:21 2025"))
		return 0;
	return pcat_import_note_written_date(import, stamp + 20, stamp + 4, stamp + 8);
}

/* cpuid is the implementer, then three digits of part number. */
static int select_core(struct pcat_record *top, struct pcat_import_table *table)
{
	uint64_t cpuid = pcat_record_number(top, "cpuid");
	struct pcat_db_selector selector = {
		.method = PCAT_SELECT_BY_MIDR,
		.pattern = pcat_format(top->scratch, "0x%08" PRIx64,
				       cpuid >> 12 << 24 | MIDR_ARCHITECTURE |
					       (cpuid & 0xfff) << 4),
	};

	if (!cpuid || cpuid > LARGEST_CPUID)
		return pcat_record_fail(
			top, "cpuid",
			"cpuid must be an implementer and a part number, such as 0x41d0c");
	return selector.pattern ? pcat_import_select(top->file->import, table, selector)
				: -ENOMEM;
}

static int add_core(const struct pcat_json *file, const char *name)
{
	struct pcat_import *import = file->import;
	struct pcat_record top = { .file = file,
				   .object = file->root,
				   .scratch = import->arena };
	json_t *events = pcat_json_member(file->root, "events");
	struct pcat_import_target *target;
	struct pcat_import_table *table;
	int err;

	if (!json_is_array(events))
		return pcat_record_fail(&top, "events",
					"expected an object with a list of events");
	err = pcat_import_table(import, name, NULL, &table, NULL);
	if (err)
		return err;
	target = pcat_import_target(import, table, "");
	if (!target)
		return -ENOMEM;
	target->row.general_counters = pcat_record_count(&top, "counters");
	target->row.fixed_counters = 1; /* for cycles */
	err = note_date(import, pcat_record_text(&top, "timestamp"));
	if (!err && import->used_request)
		err = pcat_import_select_requested(import, table, NULL,
						   import->request->core_pmu);
	else if (!err)
		err = select_core(&top, table);
	for (size_t i = 0; !err && i < json_array_size(events); i++)
		err = add_event(file, events, i, table);
	return err ? err : top.err;
}

static int load_member(struct pcat_import *import, const char *folder, const char *name)
{
	const char *stem = pcat_import_stem(import, name, ".json");
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	int err = stem ? pcat_json_load(import, pcat_import_join(import, folder, name),
					&file)
		       : -ENOMEM;

	/* Without a cpuid it tells what the architecture allows, not what a core has. */
	if (err || (json_is_object(file.root) && !pcat_json_member(file.root, "cpuid")))
		return err;
	return add_core(&file, stem);
}

static int load_repository(struct pcat_import *import, struct pcat_import_input *input)
{
	const char *folder = pcat_import_join(import, input->path, EVENT_FOLDER);
	struct pcat_strings names;
	int err = folder ? pcat_import_name(import, PCAT_SOURCE_ARM, NULL) : -ENOMEM;

	if (!pcat_import_is_folder(import, folder))
		folder = input->path;
	if (!err)
		err = pcat_import_list(import, folder, ".json", &names);
	for (size_t i = 0; !err && i < names.count; i++)
		err = load_member(import, folder, names.items[i]);
	return err;
}

static int is_repository(struct pcat_import *import,
			 const struct pcat_import_input *input)
{
	const char *folder = pcat_import_join(import, input->path, EVENT_FOLDER);
	const char *schema = pcat_import_join(import, input->path, SCHEMA_FILE);

	if (!folder || !schema)
		return -ENOMEM;
	return pcat_import_is_folder(import, folder) ||
	       pcat_import_is_present(import, schema) ||
	       !strcmp(input->name, EVENT_FOLDER);
}

static int load_file(struct pcat_import *import, struct pcat_import_input *input)
{
	const char *stem = pcat_import_stem(import, input->name, ".json");
	PCAT_SCOPED_JSON struct pcat_json file = { 0 };
	int err = stem ? pcat_json_parse(import, input->path, &input->text, &file)
		       : -ENOMEM;
	const char *cpuid = json_string_value(pcat_json_member(file.root, "cpuid"));
	uint64_t number;

	if (err)
		return err;
	/* Named for the core, so that a newer file replaces it whatever it is called. */
	if (cpuid && !pcat_parse_number(cpuid, &number)) {
		const char *core = pcat_format(import->arena, "0x%" PRIx64, number);

		err = core ? pcat_import_name(import, PCAT_SOURCE_ARM, core) : -ENOMEM;
	} else if (pcat_json_member(file.root, "cpuid")) {
		err = pcat_import_name(import, PCAT_SOURCE_ARM, stem);
	} else {
		err = pcat_import_name_for_request(import, PCAT_SOURCE_ARM, stem);
	}
	if (!err && import->used_request &&
	    pcat_parse_number(import->request->cpus.items[0].id, &number))
		err = pcat_import_warn(
			import,
			"%s: this file of Arm's now serves %s, which is no Arm CPU; if that is wrong, remove it and give --cpu",
			input->path, import->request->cpus.items[0].id);
	return err ? err : add_core(&file, stem);
}

static int is_file(struct pcat_import *import, const struct pcat_import_input *input)
{
	(void)import;
	return pcat_json_mentions(&input->text, "events") &&
	       (pcat_json_mentions(&input->text, "code") ||
		pcat_json_mentions(&input->text, "cpuid"));
}

const struct pcat_import_format pcat_arm_repository_format = {
	.description = "Arm's data repository, or its " EVENT_FOLDER " folder",
	.is_folder = true,
	.recognise = is_repository,
	.load = load_repository,
};

const struct pcat_import_format pcat_arm_file_format = {
	.description = "one of Arm's event files",
	.recognise = is_file,
	.load = load_file,
};
