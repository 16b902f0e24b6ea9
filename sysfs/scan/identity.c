/* The architecture and the CPU's id, spelled as Linux's event tables spell it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "sysfs/scan/scanner.h"

/* The first CPU's part is enough, and on a large host the whole takes long to make. */
#define START_OF_FILE 8192
#define BYTES_FOR_EACH_CPU 2048
#define CPUINFO_PATH "proc/cpuinfo"
#define ARCH_PATH "proc/sys/kernel/arch"

struct architecture {
	const char *name;
	const char *prefix;	 /* of every name for it */
	const char *telling_key; /* in cpuinfo */
	int (*read_id)(struct pcat_scanner *scanner, const struct pcat_files *cpuinfo);
};

/* Reads the "key: value" lines at the start of a file, in their order. */
static int read_pairs(struct pcat_scanner *scanner, const char *path, size_t limit,
		      struct pcat_files *pairs)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer bytes = { 0 };
	int err = pcat_dir_read_bytes(&scanner->root, path, limit, &bytes);
	char *rest;

	*pairs = (struct pcat_files){ 0 };
	if (pcat_is_resource_error(err))
		return err;
	if (err && err != -EFBIG)
		return err == -ENOENT
			       ? 0
			       : pcat_scanner_note_damage(scanner, &scanner->root, path);
	rest = pcat_copy(scanner->scratch, pcat_skip_byte_order_mark(bytes.bytes));
	if (!rest)
		return -ENOMEM;
	while (rest) {
		char *value = strsep(&rest, "\n");
		char *key = strsep(&value, ":");
		struct pcat_file pair;

		/* Where the reading stopped early, the last line may be cut. */
		if (!value || (!rest && err == -EFBIG))
			continue;
		pair = (struct pcat_file){ pcat_trim(key), pcat_trim(value) };
		if (pcat_is_printable(pair.text, strlen(pair.text)) &&
		    pcat_append(scanner->scratch, pairs, pair))
			return -ENOMEM;
	}
	return 0;
}

static const char *first_value(const struct pcat_files *pairs, const char *key)
{
	pcat_for_each(pair, pairs) {
		if (pcat_equal_nocase(pair->name, key))
			return pair->text;
	}
	return NULL;
}

static bool first_number(const struct pcat_files *pairs, const char *key,
			 uint64_t *number)
{
	const char *text = first_value(pairs, key);

	return text && !pcat_parse_number(text, number);
}

static int set_id(struct pcat_scanner *scanner, const char *id)
{
	scanner->facts->cpu_id = id;
	return id ? 0 : -ENOMEM;
}

static int read_x86_id(struct pcat_scanner *scanner, const struct pcat_files *cpuinfo)
{
	const char *vendor = first_value(cpuinfo, "vendor_id");
	uint64_t family;
	uint64_t model;
	uint64_t stepping;

	if (!vendor)
		return 0;
	if (!first_number(cpuinfo, "cpu family", &family) ||
	    !first_number(cpuinfo, "model", &model))
		return pcat_scanner_note_damage(scanner, &scanner->root, CPUINFO_PATH);
	if (!first_number(cpuinfo, "stepping", &stepping))
		return set_id(scanner,
			      pcat_format(scanner->arena, "%s-%" PRIu64 "-%" PRIX64,
					  vendor, family, model));
	return set_id(scanner,
		      pcat_format(scanner->arena, "%s-%" PRIu64 "-%" PRIX64 "-%" PRIX64,
				  vendor, family, model, stepping));
}

/* From "revision : 2.0 (pvr 0080 0200)". */
static int read_power_id(struct pcat_scanner *scanner, const struct pcat_files *cpuinfo)
{
	const char *revision = first_value(cpuinfo, "revision");
	const char *pvr = revision ? strstr(revision, "(pvr ") : NULL;
	char version[5];
	char release[5];

	if (!pvr || sscanf(pvr, "(pvr %4[0-9a-f] %4[0-9a-f])", version, release) != 2)
		return 0;
	return set_id(scanner, pcat_format(scanner->arena, "0x%s%s", version, release));
}

static int read_riscv_id(struct pcat_scanner *scanner, const struct pcat_files *cpuinfo)
{
	const char *vendor = first_value(cpuinfo, "mvendorid");
	const char *design = first_value(cpuinfo, "marchid");
	const char *version = first_value(cpuinfo, "mimpid");

	if (!vendor || !design || !version)
		return 0;
	return set_id(scanner,
		      pcat_format(scanner->arena, "%s-%s-%s", vendor, design, version));
}

/* Adds each word after a comma, less any "name=" in front. */
static void add_words(struct pcat_buffer *id, const char *words)
{
	while (*(words += strspn(words, " \t"))) {
		size_t length = strcspn(words, " \t");
		const char *equals = memchr(words, '=', length);
		const char *start = equals ? equals + 1 : words;

		pcat_buffer_separate(id, ",");
		pcat_buffer_add_bytes(id, start, words + length - start);
		words += length;
	}
}

static int read_s390_id(struct pcat_scanner *scanner, const struct pcat_files *cpuinfo)
{
	static const char *const keys[] = { "Manufacturer", "Type", "Model" };
	PCAT_SCOPED_BUFFER struct pcat_buffer id = { 0 };
	struct pcat_files sysinfo;
	struct pcat_files levels;
	int err = read_pairs(scanner, "proc/sysinfo", START_OF_FILE, &sysinfo);

	(void)cpuinfo;
	if (!err)
		err = read_pairs(scanner, "proc/service_levels", START_OF_FILE, &levels);
	if (err)
		return err;
	for (size_t i = 0; i < PCAT_COUNT(keys); i++) {
		const char *value = first_value(&sysinfo, keys[i]);

		if (!value)
			return 0;
		add_words(&id, value);
	}
	pcat_for_each(level, &levels) {
		const char *facility =
			pcat_after_prefix(level->text, "Counter facility:");

		if (facility && !strcmp(level->name, "CPU-MF"))
			add_words(&id, facility);
	}
	return set_id(scanner, pcat_buffer_copy(&id, scanner->arena));
}

/* The MIDR in one CPU's lines of cpuinfo, or 0. */
static uint32_t midr_in(const struct pcat_files *lines)
{
	static const struct {
		const char *key;
		unsigned int shift;
		uint64_t maximum;
	} fields[] = {
		{ "CPU implementer", 24, 0xff },
		{ "CPU variant", 20, 0xf },
		{ "CPU part", 4, 0xfff },
		{ "CPU revision", 0, 0xf },
	};
	/* The field "architecture" is 0xf on every core with a PMU that Linux drives. */
	uint32_t midr = 0xf << 16;

	for (size_t i = 0; i < PCAT_COUNT(fields); i++) {
		uint64_t value;

		if (!first_number(lines, fields[i].key, &value) ||
		    value > fields[i].maximum)
			return 0;
		midr |= (uint32_t)value << fields[i].shift;
	}
	return midr;
}

/* A 32-bit kernel, or an old one, has no midr_el1 in sysfs. */
static int read_arm_ids(struct pcat_scanner *scanner, const struct pcat_files *start)
{
	struct pcat_facts *facts = scanner->facts;
	struct pcat_files all;
	size_t ids = 0;
	int err;

	(void)start;
	pcat_for_each(cpu, &facts->cpus) {
		if (cpu->midr)
			return 0;
	}
	err = read_pairs(scanner, CPUINFO_PATH,
			 START_OF_FILE + facts->cpus.count * BYTES_FOR_EACH_CPU, &all);
	for (size_t first = 0, end; !err && first < all.count; first = end) {
		struct pcat_files lines = { .items = all.items + first };
		struct pcat_cpu *cpu = NULL;
		uint64_t number;

		for (end = first + 1;
		     end < all.count && strcmp(all.items[end].name, "processor");)
			end++;
		lines.count = end - first;
		if (first_number(&lines, "processor", &number) && number <= PCAT_MAX_CPU)
			cpu = pcat_facts_find_cpu(facts, (int)number);
		if (cpu)
			cpu->midr = midr_in(&lines);
		ids += first_value(&lines, "CPU part") != NULL;
		/* Before Linux 3.8, one id for all the CPUs follows the last. */
		if (end == all.count && ids == 1 && first_value(&lines, "CPU part")) {
			pcat_for_each(each, &facts->cpus)
				each->midr = midr_in(&lines);
		}
	}
	return err;
}

/* s390 has a vendor_id too, so it comes before x86. */
static const struct architecture architectures[] = {
	{ "s390x", "s390", "# processors", read_s390_id },
	{ "x86_64", "x86", "vendor_id", read_x86_id },
	{ "i686", "i686", NULL, read_x86_id },
	{ "i586", "i586", NULL, read_x86_id },
	{ "i386", "i386", NULL, read_x86_id },
	{ "aarch64", "aarch64", "CPU implementer", read_arm_ids },
	{ "armv7l", "arm", NULL, read_arm_ids },
	{ "ppc64le", "ppc", "revision", read_power_id },
	{ "riscv64", "riscv", "hart", read_riscv_id },
};

static const struct architecture *find_architecture(const char *name,
						    const struct pcat_files *cpuinfo)
{
	for (size_t i = 0; i < PCAT_COUNT(architectures); i++) {
		const struct architecture *known = &architectures[i];

		if (name && pcat_after_prefix(name, known->prefix))
			return known;
		if (!name && known->telling_key &&
		    first_value(cpuinfo, known->telling_key))
			return known;
	}
	return NULL;
}

int pcat_scan_identity(struct pcat_scanner *scanner)
{
	struct pcat_facts *facts = scanner->facts;
	const struct architecture *architecture;
	struct pcat_files cpuinfo;
	int err = pcat_dir_read(scanner->arena, &scanner->root, ARCH_PATH, &facts->arch);

	if (!err && facts->arch &&
	    (!*facts->arch || !strcmp(facts->arch, PCAT_DAMAGED))) {
		facts->arch = NULL;
		err = pcat_scanner_note_damage(scanner, &scanner->root, ARCH_PATH);
	}
	if (!err)
		err = read_pairs(scanner, CPUINFO_PATH, START_OF_FILE, &cpuinfo);
	if (err)
		return err;
	architecture = find_architecture(facts->arch, &cpuinfo);
	if (!architecture)
		return 0;
	if (!facts->arch)
		facts->arch = pcat_equal(first_value(&cpuinfo, "CPU architecture"), "7")
				      ? "armv7l"
				      : architecture->name;
	return architecture->read_id(scanner, &cpuinfo);
}
