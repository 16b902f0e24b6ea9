/*
 * The counter database of Arm's libGPUCounters. Products name a layout, a layout places
 * hardware names, and the counter files describe them. Equations are left out.
 */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "catalog/import/formats/formats.h"
#include "catalog/import/read/files.h"
#include "catalog/import/read/xml.h"
#include "sysfs/mali/gpu.h"

#define PRODUCT_FILE "Mali-ProductInfo.xml"
#define LAYOUT_FOLDER "hardwarelayout"
#define COUNTER_FOLDER "counterinfo"
#define PLACE_IN_REPOSITORY "specification/database"
#define MAX_SHIFT 31

static const char *const block_types[PCAT_GPU_BLOCK_COUNT] = {
	[PCAT_GPU_FRONTEND] = "GPU Front-end",
	[PCAT_GPU_TILER] = "Tiler",
	[PCAT_GPU_MEMORY] = "Memory System",
	[PCAT_GPU_SHADER] = "Shader Core",
};

struct layout {
	struct pcat_import_table *table;
	PCAT_VECTOR(struct pcat_definition *) counters;
	struct pcat_map counters_by_name;
};

struct database {
	struct pcat_import *import;
	const char *folder;
	PCAT_VECTOR(struct layout *) layouts;
	struct pcat_map layouts_by_key;
};

/* Leaves *number as it is if the attribute is absent and not required. */
static int read_number(struct pcat_import *import, const struct pcat_xml *element,
		       const char *name, bool is_required, uint64_t max, uint64_t *number)
{
	const char *text = pcat_xml_attribute(element, name);

	if (text ? !pcat_parse_number(text, number) && *number <= max : !is_required)
		return 0;
	return pcat_xml_fail(import, element,
			     "the %s of a <%s> must be a number from 0 to %" PRIu64
			     ", not '%s'",
			     name, element->name, max, text ? text : "");
}

static int place_counter(struct pcat_import *import, struct layout *layout,
			 const struct pcat_xml *element, int block, uint64_t size)
{
	const char *name = pcat_xml_attribute(element, "name");
	struct pcat_arena *arena = import->arena;
	struct pcat_definition *counter;
	uint64_t index = 0;
	uint64_t shift = 0;
	int err = read_number(import, element, "index", true, size - 1, &index);

	if (!err)
		err = read_number(import, element, "shift", false, MAX_SHIFT, &shift);
	if (err)
		return err;
	if (!name)
		return pcat_xml_fail(import, element, "a <Counter> needs a name");
	if (pcat_map_get(&layout->counters_by_name, name))
		return pcat_xml_fail(import, element, "%s is placed twice", name);
	counter = pcat_new(arena, struct pcat_definition);
	if (!counter)
		return -ENOMEM;
	*counter = (struct pcat_definition){
		.name = pcat_copy(arena, name),
		.target = PCAT_GPU_FAMILY,
		.terms = pcat_format(arena, "block=%s,index=%" PRIu64,
				     pcat_gpu_block_names[block], index),
		.scale = shift ? (double)(UINT64_C(1) << shift) : 0,
	};
	if (!counter->name || !counter->terms ||
	    pcat_map_put(arena, &layout->counters_by_name, counter->name, counter))
		return -ENOMEM;
	return pcat_append(arena, &layout->counters, counter);
}

static int place_block(struct pcat_import *import, struct layout *layout,
		       const struct pcat_xml *element)
{
	const char *type = pcat_xml_attribute(element, "type");
	const struct pcat_xml *counter;
	uint64_t size = 0;
	uint64_t bank = 0;
	size_t next = 0;
	int block = 0;
	int err = read_number(import, element, "size", true, UINT16_MAX, &size);

	if (!err)
		err = read_number(import, element, "bank", false, UINT16_MAX, &bank);
	if (err)
		return err;
	while (block < PCAT_GPU_BLOCK_COUNT &&
	       !(type && pcat_equal_nocase(type, block_types[block])))
		block++;
	if (block == PCAT_GPU_BLOCK_COUNT || bank || !size)
		return pcat_import_warn(
			import,
			"%s:%zu: the block '%s' of size %" PRIu64 " in bank %" PRIu64
			" is not one that pmucat reads; its counters are left out",
			element->path, element->line, type ? type : "", size, bank);
	while (!err && (counter = pcat_xml_next(element, "Counter", &next)))
		err = place_counter(import, layout, counter, block, size);
	return err;
}

static int add_layout(struct database *database, const struct pcat_xml *root)
{
	const char *key = pcat_xml_attribute(root, "gpu");
	struct pcat_import *import = database->import;
	struct layout *layout = pcat_new(import->arena, struct layout);
	const struct pcat_xml *block;
	size_t next = 0;
	int err;

	if (!key)
		return pcat_xml_fail(import, root, "<%s> names no gpu", root->name);
	if (pcat_map_get(&database->layouts_by_key, key))
		return pcat_xml_fail(import, root, "%s has a layout in another file too",
				     key);
	if (!layout || pcat_adopt(import->arena, &key) ||
	    pcat_map_put(import->arena, &database->layouts_by_key, key, layout) ||
	    pcat_append(import->arena, &database->layouts, layout))
		return -ENOMEM;
	err = pcat_import_table(import, key, NULL, &layout->table, NULL);
	while (!err && (block = pcat_xml_next(root, "CounterBlock", &next)))
		err = place_block(import, layout, block);
	return err;
}

/* A copy of the child's text, in which "{{C::name}}" has become "name". */
static int copy_text(struct pcat_arena *arena, const struct pcat_xml *info,
		     const char *child, const char **copy)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer plain = { 0 };
	const char *rest = pcat_xml_child_text(info, child);
	const char *start;
	const char *end;

	if (!rest)
		return 0;
	while ((start = strstr(rest, "{{")) && (end = strstr(start, "}}"))) {
		const char *kind_end = memmem(start, end - start, "::", 2);
		const char *name = (kind_end ? kind_end : start) + 2;

		pcat_buffer_add_bytes(&plain, rest, start - rest);
		pcat_buffer_add_bytes(&plain, name, end - name);
		rest = end + 2;
	}
	pcat_buffer_add(&plain, rest);
	*copy = pcat_buffer_copy(&plain, arena);
	return *copy ? 0 : -ENOMEM;
}

static struct pcat_definition *
find_counter(const struct layout *layout, const struct pcat_xml *info, const char *source)
{
	struct pcat_definition *counter = pcat_map_get(&layout->counters_by_name, source);
	const struct pcat_xml *alias;
	size_t next = 0;

	while (!counter && (alias = pcat_xml_next(info, "SourceAlias", &next)))
		counter = pcat_map_get(&layout->counters_by_name, alias->text);
	return counter;
}

/* Describes the counter, and adds it under the name that it has on every GPU. */
static int describe_for(struct database *database, const struct pcat_xml *gpu,
			const struct pcat_xml *info, const struct pcat_definition *text)
{
	const struct layout *layout = pcat_map_get(&database->layouts_by_key, gpu->text);
	const char *source = pcat_xml_child_text(info, "SourceName");
	struct pcat_definition *counter =
		layout ? find_counter(layout, info, source) : NULL;
	struct pcat_definition portable;

	if (!layout)
		return 0;
	if (!counter)
		return pcat_import_warn(database->import,
					"%s:%zu: the layout of %s has no place for %s",
					info->path, info->line, gpu->text, source);
	counter->description = text->description;
	counter->long_description = text->long_description;
	counter->topic = text->topic;
	counter->unit = text->unit;
	portable = *counter;
	portable.name = text->name;
	return pcat_import_add(database->import, layout->table, &portable);
}

static int describe_counter(struct database *database, const struct pcat_xml *info)
{
	struct pcat_definition text = { .name = pcat_xml_child_text(info,
								    "MachineName") };
	struct pcat_arena *arena = database->import->arena;
	const struct pcat_xml *gpus;
	const struct pcat_xml *gpu;
	size_t next = 0;
	int err = 0;

	if (!pcat_xml_child_text(info, "SourceName"))
		return 0;
	gpus = pcat_xml_next(info, "SupportedGPUs", &next);
	if (!text.name || !gpus)
		return pcat_xml_fail(
			database->import, info,
			"a counter needs a <MachineName> and <SupportedGPUs>");
	if (copy_text(arena, info, "ShortDescription", &text.description) ||
	    copy_text(arena, info, "LongDescription", &text.long_description) ||
	    copy_text(arena, info, "GroupName", &text.topic) ||
	    copy_text(arena, info, "Units", &text.unit))
		return -ENOMEM;
	next = 0;
	while (!err && (gpu = pcat_xml_next(gpus, "GPU", &next)))
		err = describe_for(database, gpu, info, &text);
	return err;
}

static int describe_counters(struct database *database, const struct pcat_xml *root)
{
	const struct pcat_xml *info;
	size_t next = 0;
	int err = 0;

	while (!err && (info = pcat_xml_next(root, "CounterInfo", &next)))
		err = describe_counter(database, info);
	return err;
}

static int select_product(struct database *database, const struct pcat_xml *product)
{
	const char *key = pcat_xml_child_text(product, "DatabaseKey");
	struct pcat_import *import = database->import;
	const struct layout *layout;
	const struct pcat_xml *id;
	size_t next = 0;
	int err = 0;

	if (!key || !pcat_xml_child_text(product, "Id"))
		return pcat_xml_fail(import, product,
				     "a product needs an <Id> and a <DatabaseKey>");
	layout = pcat_map_get(&database->layouts_by_key, key);
	if (!layout)
		return pcat_import_warn(import,
					"%s/" LAYOUT_FOLDER " has no layout for %s",
					database->folder, key);
	while (!err && (id = pcat_xml_next(product, "Id", &next))) {
		struct pcat_db_selector selector = { .method =
							     PCAT_SELECT_BY_IDENTIFIER };
		uint64_t number;

		if (!pcat_after_prefix_nocase(id->text, "0x") ||
		    pcat_parse_number(id->text, &number) || number > UINT32_MAX)
			return pcat_xml_fail(import, id,
					     "'%s' is not a product id like 0xa007",
					     id->text);
		selector.pattern = pcat_gpu_identifier(import->arena,
						       pcat_mali_key((uint32_t)number));
		err = selector.pattern
			      ? pcat_import_select(import, layout->table, selector)
			      : -ENOMEM;
	}
	return err;
}

static int select_products(struct database *database, const struct pcat_xml *root)
{
	const struct pcat_xml *product;
	size_t next = 0;
	int err = 0;

	while (!err && (product = pcat_xml_next(root, "ProductInfo", &next)))
		err = select_product(database, product);
	return err;
}

typedef int root_reader(struct database *database, const struct pcat_xml *root);

static int read_file(struct database *database, const char *folder, const char *name,
		     const char *root_name, root_reader *read_root)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_xml *root;
	int err = pcat_xml_load(database->import, &scratch,
				pcat_import_join(database->import, folder, name),
				root_name, &root);

	return err ? err : read_root(database, root);
}

static int read_folder(struct database *database, const char *name, const char *root_name,
		       root_reader *read_root)
{
	const char *folder = pcat_import_join(database->import, database->folder, name);
	struct pcat_strings names = { 0 };
	int err = folder ? pcat_import_list(database->import, folder, ".xml", &names)
			 : -ENOMEM;

	for (size_t i = 0; !err && i < names.count; i++)
		err = read_file(database, folder, names.items[i], root_name, read_root);
	return err;
}

static int add_hardware_names(struct database *database)
{
	pcat_for_each(layout, &database->layouts) {
		pcat_for_each(counter, &(*layout)->counters) {
			int err = pcat_import_add(database->import, (*layout)->table,
						  *counter);

			if (err)
				return err;
		}
	}
	return 0;
}

/* The database's folder, if it is there at all; NULL without memory. */
static const char *find_folder(struct pcat_import *import,
			       const struct pcat_import_input *input)
{
	const char *inner = pcat_import_join(import, input->path, PLACE_IN_REPOSITORY);

	return !inner || pcat_import_is_folder(import, inner) ? inner : input->path;
}

static int load_database(struct pcat_import *import, struct pcat_import_input *input)
{
	struct database database = { .import = import,
				     .folder = find_folder(import, input) };
	int err = pcat_import_name(import, PCAT_SOURCE_ARM, PCAT_GPU_FAMILY);

	if (!err)
		err = read_folder(&database, LAYOUT_FOLDER, "HardwareLayout", add_layout);
	if (!err)
		err = read_folder(&database, COUNTER_FOLDER, "CounterInfoList",
				  describe_counters);
	if (!err)
		err = read_file(&database, database.folder, PRODUCT_FILE,
				"ProductInfoList", select_products);
	return err ? err : add_hardware_names(&database);
}

static int is_database(struct pcat_import *import, const struct pcat_import_input *input)
{
	const char *folder = find_folder(import, input);
	const char *products = pcat_import_join(import, folder, PRODUCT_FILE);
	const char *layouts = pcat_import_join(import, folder, LAYOUT_FOLDER);

	if (!products || !layouts)
		return -ENOMEM;
	return pcat_import_is_present(import, products) ||
	       pcat_import_is_folder(import, layouts);
}

const struct pcat_import_format pcat_mali_database_format = {
	.description = "libGPUCounters, or its folder " PLACE_IN_REPOSITORY,
	.is_folder = true,
	.recognise = is_database,
	.load = load_database,
};
