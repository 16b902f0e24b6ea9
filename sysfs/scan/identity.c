/* The architecture and the CPU's id, spelled as Linux's event tables spell it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/scan/scanner.h"

/* The first CPU's part is enough, and on a large host the whole takes long to make. */
#define START_OF_FILE 8192
#define CPUINFO_PATH "proc/cpuinfo"
#define ARCH_PATH "proc/sys/kernel/arch"

struct architecture {
	const char *name;
	const char *prefix;	 /* of every name for it */
	const char *telling_key; /* in cpuinfo */
	int (*read_id)(struct pcat_scanner *scanner, const struct pcat_files *cpuinfo);
};

/* Reads the "key: value" lines at the start of a file, in their order. */
static int read_pairs(struct pcat_scanner *scanner, const char *path,
		      struct pcat_files *pairs)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer bytes = { 0 };
	int err = pcat_dir_read_bytes(&scanner->root, path, START_OF_FILE, &bytes);
	const char *after_mark;
	char *rest;

	*pairs = (struct pcat_files){ 0 };
	if (pcat_is_resource_error(err))
		return err;
	if (err && err != -EFBIG)
		return err == -ENOENT
			       ? 0
			       : pcat_scanner_note_damage(scanner, &scanner->root, path);
	after_mark = pcat_after_prefix(bytes.bytes, "\xef\xbb\xbf");
	rest = pcat_copy(scanner->scratch, after_mark ? after_mark : bytes.bytes);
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
	int err = read_pairs(scanner, "proc/sysinfo", &sysinfo);

	(void)cpuinfo;
	if (!err)
		err = read_pairs(scanner, "proc/service_levels", &levels);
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

/* s390 has a vendor_id too, so it comes before x86. */
static const struct architecture architectures[] = {
	{ "s390x", "s390", "# processors", read_s390_id },
	{ "x86_64", "x86", "vendor_id", read_x86_id },
	{ "i686", "i686", NULL, read_x86_id },
	{ "i586", "i586", NULL, read_x86_id },
	{ "i386", "i386", NULL, read_x86_id },
	{ "aarch64", "aarch64", "CPU implementer", NULL },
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
		err = read_pairs(scanner, CPUINFO_PATH, &cpuinfo);
	if (err)
		return err;
	architecture = find_architecture(facts->arch, &cpuinfo);
	if (!architecture)
		return 0;
	if (!facts->arch)
		facts->arch = architecture->name;
	return architecture->read_id ? architecture->read_id(scanner, &cpuinfo) : 0;
}
