/* The numbers that formulas need, and that are in no PMU's folders and no topology. */
#include "sysfs/constants.h"

#include <string.h>

#include "base/text.h"
#include "sysfs/machine/cpu_models.h"
#include "sysfs/scan/scanner.h"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#define START_OF_CPUINFO 1024
#define TSC_LEAF 0x15
#define HIGHEST_GHZ 1000

/* The crystal's frequency times a ratio; 0 on a CPU that does not tell both. */
static uint64_t ask_cpu_for_tsc(void)
{
#if defined(__x86_64__) || defined(__i386__)
	unsigned int denominator;
	unsigned int numerator;
	unsigned int crystal;
	unsigned int unused;

	if (__get_cpuid(TSC_LEAF, &denominator, &numerator, &crystal, &unused) &&
	    denominator)
		return (uint64_t)crystal * numerator / denominator;
#endif
	return 0;
}

/* From "model name : Intel(R) Xeon(R) Gold 6138 CPU @ 2.00GHz". */
static int read_named_frequency(struct pcat_scanner *scanner, uint64_t *frequency)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer cpuinfo = { 0 };
	int err = pcat_dir_read_bytes(&scanner->root, "proc/cpuinfo", START_OF_CPUINFO,
				      &cpuinfo);
	const char *at = cpuinfo.length ? strstr(cpuinfo.bytes, "model name") : NULL;
	double gigahertz = 0;

	if (pcat_is_resource_error(err))
		return err;
	at = at ? at + strcspn(at, "@\n") : "";
	if (*at++ != '@')
		return 0;
	err = pcat_read_real(&at, &gigahertz);
	if (!err && pcat_after_prefix(at, "GHz") && gigahertz > 0 &&
	    gigahertz <= HIGHEST_GHZ)
		*frequency = (uint64_t)(gigahertz * 1e9 + 0.5);
	return err == -ENOMEM ? err : 0;
}

/* Only a scan of the running system may ask the CPU. */
static int scan_tsc(struct pcat_scanner *scanner)
{
	enum pcat_vendor vendor = pcat_cpu_model_of_id(scanner->facts->cpu_id)->vendor;
	uint64_t frequency = vendor == PCAT_VENDOR_INTEL && !*scanner->root.root
				     ? ask_cpu_for_tsc()
				     : 0;
	int err = frequency || !scanner->facts->cpu_id
			  ? 0
			  : read_named_frequency(scanner, &frequency);

	return err ? err
		   : pcat_add_constant(scanner->arena, &scanner->facts->constants,
				       PCAT_TSC_FREQUENCY, frequency);
}

/* Only root may read the table, and a sandbox may hide the folder: neither is damage. */
static int scan_pmem(struct pcat_scanner *scanner)
{
	PCAT_SCOPED_DIR struct pcat_dir tables = PCAT_NO_DIR;
	struct pcat_dir root = scanner->root;
	struct pcat_strings names = { 0 };
	bool has_table = false;
	int err;

	root.met_io_error = NULL;
	err = pcat_dir_open(&root, PCAT_ACPI_TABLES_PATH, &tables);
	if (!err)
		err = pcat_dir_list(&tables, &names);
	if (pcat_is_resource_error(err))
		return err;
	pcat_for_each(name, &names)
		has_table |= !strcmp(*name, PCAT_PMEM_TABLE);
	return pcat_add_constant(scanner->arena, &scanner->facts->constants,
				 PCAT_HAS_PMEM, has_table);
}

static int scan_file(struct pcat_scanner *scanner, const struct pcat_constant_fact *fact)
{
	const char *path =
		pcat_format(scanner->scratch, "%s/%s", fact->folder, fact->file);
	int64_t number = 0;
	int err = path ? pcat_scanner_read_number(scanner, &scanner->root, path,
						  (int64_t)fact->max, &number)
		       : -ENOMEM;

	if (err || number == PCAT_UNKNOWN)
		return err;
	return pcat_add_constant(scanner->arena, &scanner->facts->constants, fact->name,
				 (uint64_t)number);
}

int pcat_scan_constants(struct pcat_scanner *scanner)
{
	int err = scan_tsc(scanner);

	for (size_t i = 0; !err && i < PCAT_CONSTANT_FACT_COUNT; i++) {
		if (pcat_constant_facts[i].folder)
			err = scan_file(scanner, &pcat_constant_facts[i]);
	}
	return err ? err : scan_pmem(scanner);
}
