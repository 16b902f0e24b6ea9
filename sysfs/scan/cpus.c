/* Which CPUs are online, and where each lies. */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "sysfs/scan/scanner.h"

/* The number in a name such as "cpu12", or -1. */
static int number_after(const char *name, const char *prefix)
{
	const char *digits = pcat_after_prefix(name, prefix);
	uint64_t number;

	if (!digits || pcat_parse_digits(digits, 10, &number) || number > PCAT_MAX_CPU)
		return -1;
	return (int)number;
}

/* Leaves the set empty if the file is absent or damaged. */
static int read_list(struct pcat_scanner *scanner, const struct pcat_dir *dir,
		     const char *path, struct pcat_set *cpus)
{
	const char *text;
	int err = pcat_dir_read(scanner->scratch, dir, path, &text);

	*cpus = (struct pcat_set){ 0 };
	if (err || !text)
		return err;
	err = pcat_set_parse(scanner->scratch, cpus, text);
	if (!err || err == -ENOMEM)
		return err;
	*cpus = (struct pcat_set){ 0 };
	return pcat_scanner_note_damage(scanner, dir, path);
}

/* Without the list, a CPU that has a folder is online unless its own file says no. */
static int find_online_by_folder(struct pcat_scanner *scanner, const struct pcat_dir *dir,
				 const struct pcat_set *present, struct pcat_set *online)
{
	pcat_set_for_each(number, present) {
		const char *path = pcat_format(scanner->scratch, "cpu%d/online", number);
		const char *text;
		int err = path ? pcat_dir_read(scanner->scratch, dir, path, &text)
			       : -ENOMEM;

		if (err)
			return err;
		if (!text || !strcmp(text, "1"))
			err = pcat_set_add(scanner->scratch, online, number);
		else if (strcmp(text, "0"))
			err = pcat_scanner_note_damage(scanner, dir, path);
		if (err)
			return err;
	}
	return 0;
}

static int find_cpus(struct pcat_scanner *scanner, const struct pcat_dir *dir,
		     const struct pcat_strings *names)
{
	struct pcat_facts *facts = scanner->facts;
	struct pcat_set present = { 0 };
	struct pcat_set online;
	int err = read_list(scanner, dir, "online", &online);

	pcat_for_each(name, names) {
		int number = number_after(*name, "cpu");

		if (!err && number >= 0)
			err = pcat_set_add(scanner->arena, &present, number);
	}
	if (!err && pcat_set_is_empty(&online))
		err = find_online_by_folder(scanner, dir, &present, &online);
	pcat_set_remove_all(&present, &online);
	facts->offline = present;
	pcat_set_for_each(number, &online) {
		if (!err)
			err = pcat_facts_add_cpu(scanner->arena, facts, number);
	}
	return err;
}

static void assign(struct pcat_facts *facts, const struct pcat_set *cpus,
		   enum pcat_level level, int32_t place)
{
	pcat_set_for_each(number, cpus) {
		struct pcat_cpu *cpu = pcat_facts_find_cpu(facts, number);

		if (!cpu || cpu->place[level] != PCAT_UNKNOWN)
			continue;
		if (place == PCAT_UNKNOWN)
			place = number;
		cpu->place[level] = place;
	}
}

/* One list places all its CPUs, so that the others' lists need not be read. */
static int scan_siblings(struct pcat_scanner *scanner, const struct pcat_dir *dir,
			 const char *path, const struct pcat_cpu *cpu,
			 enum pcat_level level)
{
	struct pcat_set siblings;
	int err;

	if (cpu->place[level] != PCAT_UNKNOWN)
		return 0;
	err = read_list(scanner, dir, path, &siblings);
	if (!err)
		assign(scanner->facts, &siblings, level, PCAT_UNKNOWN);
	return err;
}

static int scan_topology(struct pcat_scanner *scanner, const struct pcat_dir *cpu_dir,
			 struct pcat_cpu *cpu)
{
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	int64_t socket = PCAT_UNKNOWN;
	int64_t die = PCAT_UNKNOWN;
	int err = pcat_scanner_enter(scanner, cpu_dir, "topology", &dir, NULL);

	if (err || dir.fd < 0)
		return err;
	err = pcat_scanner_read_number(scanner, &dir, "physical_package_id", INT32_MAX,
				       &socket);
	if (!err)
		err = pcat_scanner_read_number(scanner, &dir, "die_id", INT32_MAX, &die);
	cpu->place[PCAT_LEVEL_SOCKET] = (int32_t)socket;
	cpu->place[PCAT_LEVEL_DIE] = (int32_t)die;
	if (!err)
		err = scan_siblings(scanner, &dir, "cluster_cpus_list", cpu,
				    PCAT_LEVEL_CLUSTER);
	if (!err)
		err = scan_siblings(scanner, &dir, "thread_siblings_list", cpu,
				    PCAT_LEVEL_CORE);
	if (!err)
		err = scan_siblings(scanner, &dir, "core_cpus_list", cpu,
				    PCAT_LEVEL_CORE);
	return err;
}

static int scan_l3(struct pcat_scanner *scanner, const struct pcat_dir *cpu_dir,
		   const struct pcat_cpu *cpu)
{
	PCAT_SCOPED_DIR struct pcat_dir caches = PCAT_NO_DIR;
	struct pcat_strings names;
	int err = pcat_scanner_enter(scanner, cpu_dir, "cache", &caches, &names);

	for (size_t i = 0; !err && i < names.count; i++) {
		PCAT_SCOPED_DIR struct pcat_dir cache = PCAT_NO_DIR;
		int64_t level = PCAT_UNKNOWN;

		if (number_after(names.items[i], "index") < 0)
			continue;
		err = pcat_scanner_enter(scanner, &caches, names.items[i], &cache, NULL);
		if (!err && cache.fd >= 0)
			err = pcat_scanner_read_number(scanner, &cache, "level",
						       INT32_MAX, &level);
		if (!err && level == 3)
			err = scan_siblings(scanner, &cache, "shared_cpu_list", cpu,
					    PCAT_LEVEL_L3);
	}
	return err;
}

static int scan_cpu(struct pcat_scanner *scanner, const struct pcat_dir *cpus_dir,
		    struct pcat_cpu *cpu)
{
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	const char *name =
		pcat_format(scanner->scratch, "cpu%d", cpu->place[PCAT_LEVEL_CPU]);
	int64_t midr = PCAT_UNKNOWN;
	int err =
		name ? pcat_scanner_enter(scanner, cpus_dir, name, &dir, NULL) : -ENOMEM;

	if (err || dir.fd < 0)
		return err;
	err = scan_topology(scanner, &dir, cpu);
	if (!err && cpu->place[PCAT_LEVEL_L3] == PCAT_UNKNOWN)
		err = scan_l3(scanner, &dir, cpu);
	if (!err)
		err = pcat_scanner_read_number(
			scanner, &dir, "regs/identification/midr_el1", UINT32_MAX, &midr);
	cpu->midr = midr == PCAT_UNKNOWN ? 0 : (uint32_t)midr;
	return err;
}

static int scan_nodes(struct pcat_scanner *scanner)
{
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	struct pcat_strings names;
	int err = pcat_scanner_enter(scanner, &scanner->root, PCAT_NODES_PATH, &dir,
				     &names);

	for (size_t i = 0; !err && i < names.count; i++) {
		int node = number_after(names.items[i], "node");
		struct pcat_set cpus;
		const char *path;

		if (node < 0)
			continue;
		path = pcat_format(scanner->scratch, "%s/cpulist", names.items[i]);
		err = path ? read_list(scanner, &dir, path, &cpus) : -ENOMEM;
		if (!err)
			assign(scanner->facts, &cpus, PCAT_LEVEL_NODE, node);
	}
	return err;
}

int pcat_scan_cpus(struct pcat_scanner *scanner)
{
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	struct pcat_strings names;
	int err =
		pcat_scanner_enter(scanner, &scanner->root, PCAT_CPUS_PATH, &dir, &names);

	if (err || dir.fd < 0)
		return err;
	err = find_cpus(scanner, &dir, &names);
	pcat_for_each(cpu, &scanner->facts->cpus) {
		if (!err)
			err = scan_cpu(scanner, &dir, cpu);
	}
	return err ? err : scan_nodes(scanner);
}
