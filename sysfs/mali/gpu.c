#include "sysfs/mali/gpu.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/mali/events.h"

#define MAX_CORES 64

const char *const pcat_mainline_gpu_drivers[] = { "lima", "panfrost", "panthor", NULL };

/* No driver takes this word. It lets the one encoder serve GPUs too. */
static const struct pcat_file fields[] = {
	{ PCAT_BLOCK_TERM, "config:8-9" },
	{ "count", "config:16-22" },
	{ "index", "config:0-6" },
};

struct pcat_gpu_counter pcat_gpu_counter_of(uint64_t config)
{
	return (struct pcat_gpu_counter){
		.block = (enum pcat_gpu_block)(config >> 8 & 0x3),
		.index = config & 0x7f,
		.count = config >> 16 & 0x7f,
	};
}

bool pcat_is_mainline_gpu_driver(const char *driver)
{
	for (const char *const *name = pcat_mainline_gpu_drivers; *name; name++) {
		if (pcat_equal(driver, *name))
			return true;
	}
	return false;
}

bool pcat_is_gpu_name(const char *name)
{
	const char *digits = pcat_after_prefix(name, PCAT_GPU_FAMILY);

	return digits && *digits && !digits[strspn(digits, PCAT_DIGITS)];
}

/* Cuts the last word off the text. */
static const char *take_last_word(char *text)
{
	char *start = strchr(pcat_trim(text), '\0');

	while (start > text && !pcat_is_blank(start[-1]))
		start--;
	if (start == text)
		return "";
	start[-1] = '\0';
	return start;
}

/* Reads the prefix and a decimal number up to max. */
static bool read_part(const char **cursor, const char *prefix, unsigned int max,
		      unsigned int *part)
{
	uint64_t number;

	*cursor = pcat_after_prefix(*cursor, prefix);
	if (!*cursor || pcat_read_digits(cursor, 10, &number) || number > max)
		return false;
	*part = (unsigned int)number;
	return true;
}

/* From the right, since the name may have blanks. */
int pcat_gpuinfo_parse(const char *line, struct pcat_gpuinfo *info)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	char *rest = pcat_copy(&scratch, line);
	const char *before_count = "MP";
	const char *word;
	uint64_t id;

	if (!rest)
		return -ENOMEM;
	word = pcat_after_prefix_nocase(take_last_word(rest), "0x");
	if (!word || pcat_parse_digits(word, 16, &id) || id > UINT32_MAX)
		return -EINVAL;
	info->product_id = (uint32_t)id;
	word = take_last_word(rest);
	if (!read_part(&word, "r", UINT16_MAX, &info->major) ||
	    !read_part(&word, "p", UINT16_MAX, &info->minor) || *word)
		return -EINVAL;
	word = take_last_word(rest);
	if (!strcmp(word, "cores") || !strcmp(word, "core")) {
		word = take_last_word(rest);
		before_count = "";
	}
	if (!read_part(&word, before_count, MAX_CORES, &info->cores) || *word)
		return -EINVAL;
	return 0;
}

char *pcat_gpuinfo_format(struct pcat_arena *arena, const struct pcat_gpuinfo *info)
{
	const struct pcat_mali_product *product =
		pcat_mali_find_product(pcat_mali_key(info->product_id));

	return pcat_format(arena, "%s %u cores r%up%u 0x%0*" PRIX32,
			   product ? product->name : "(Unknown Mali GPU)", info->cores,
			   info->major, info->minor,
			   info->product_id > UINT16_MAX ? 8 : 4, info->product_id);
}

char *pcat_gpu_identifier(struct pcat_arena *arena, uint32_t key)
{
	return pcat_format(arena, PCAT_GPU_FAMILY "-%04" PRIx32, key);
}

static int add_cap(struct pcat_arena *arena, struct pcat_files *caps, const char *name,
		   const char *text)
{
	struct pcat_file cap = { name, text };

	return text ? pcat_append(arena, caps, cap) : -ENOMEM;
}

static int set_problem(struct pcat_pmu *pmu, const char *problem)
{
	pmu->problem = problem;
	return problem ? 0 : -ENOMEM;
}

static int identify(struct pcat_arena *arena, struct pcat_pmu *pmu,
		    const struct pcat_gpuinfo *info, struct pcat_files *caps)
{
	uint32_t key = pcat_mali_key(info->product_id);

	pmu->product = pcat_mali_find_product(key);
	pmu->identifier = pcat_gpu_identifier(arena, key);
	if (!pmu->identifier ||
	    add_cap(arena, caps, "cores", pcat_format(arena, "%u", info->cores)) ||
	    add_cap(arena, caps, "product",
		    pmu->product ? pmu->product->name : "unknown") ||
	    add_cap(arena, caps, "product_id",
		    pcat_format(arena, "0x%04" PRIx32, info->product_id)) ||
	    add_cap(arena, caps, "revision",
		    pcat_format(arena, "r%up%u", info->major, info->minor)))
		return -ENOMEM;
	if (pmu->product)
		return add_cap(arena, caps, "architecture",
			       pcat_mali_architecture(pmu->product));
	return set_problem(pmu, pcat_format(arena,
					    "%s has the unknown product id 0x%04" PRIx32
					    ", so the layout of its counters is unknown",
					    pmu->name, info->product_id));
}

static int read_gpuinfo(struct pcat_arena *arena, struct pcat_machine *machine,
			struct pcat_pmu *pmu, struct pcat_files *caps)
{
	const char *line = pmu->facts->files[PCAT_FILE_GPUINFO];
	struct pcat_gpuinfo info;
	int err;

	if (!line)
		return set_problem(
			pmu,
			pcat_format(
				arena,
				"the product of %s is unknown: sysfs has no gpuinfo for it, and /dev/%s did not tell; check the device's permissions",
				pmu->name, pmu->name));
	err = pcat_gpuinfo_parse(line, &info);
	if (err != -EINVAL)
		return err ? err : identify(arena, pmu, &info, caps);
	err = set_problem(
		pmu,
		pcat_format(
			arena,
			PCAT_MISC_PATH
			"/%s/device/gpuinfo holds '%s', which is not like 'Mali-G71 2 cores r0p0 0x6000'",
			pmu->name, line));
	return err ? err : pcat_append(arena, &machine->warnings, pmu->problem);
}

static int describe(struct pcat_arena *arena, struct pcat_machine *machine,
		    struct pcat_pmu *pmu, struct pcat_files *caps)
{
	const char *driver = pmu->facts->files[PCAT_FILE_GPU_DRIVER];

	if (!driver)
		driver = PCAT_GPU_VENDOR_DRIVER;
	if (add_cap(arena, caps, "driver", driver) ||
	    read_gpuinfo(arena, machine, pmu, caps))
		return -ENOMEM;
	if (!strcmp(driver, PCAT_GPU_VENDOR_DRIVER))
		return 0;
	pmu->product = NULL;
	return set_problem(
		pmu,
		pcat_format(
			arena,
			"%s is driven by %s, which has none of the counter interfaces that pmucat reads; they need Arm's kbase driver",
			pmu->name, driver));
}

int pcat_build_gpu(struct pcat_arena *arena, struct pcat_machine *machine,
		   struct pcat_pmu *pmu, struct pcat_layout *layout)
{
	struct pcat_folders *folders = pcat_new(arena, struct pcat_folders);

	if (!folders || describe(arena, machine, pmu, &folders->files[PCAT_FOLDER_CAPS]))
		return -ENOMEM;
	pcat_files_sort(&folders->files[PCAT_FOLDER_CAPS]);
	for (size_t i = 0; i < PCAT_COUNT(fields); i++) {
		if (pcat_append(arena, &folders->files[PCAT_FOLDER_FORMAT], fields[i]))
			return -ENOMEM;
	}
	if (pcat_layout_build(arena, folders, layout) ||
	    (pmu->product && pcat_mali_add_events(arena, pmu->product, layout)))
		return -ENOMEM;
	layout->source = PCAT_SOURCE_BUILTIN;
	pmu->layout = layout;
	pmu->domain = PCAT_LEVEL_HOST;
	return pcat_set_add(arena, &layout->pmus, pmu->position);
}
