#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "sysfs/scan/scanner.h"

static bool is_usable_name(const char *name)
{
	size_t length = strlen(name);

	return pcat_is_printable(name, length) && !pcat_is_blank(name[0]) &&
	       !pcat_is_blank(name[length - 1]);
}

static int scan_folder(struct pcat_scanner *scanner, const struct pcat_dir *pmu,
		       const char *folder, struct pcat_files *files)
{
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	struct pcat_strings names;
	int err = pcat_scanner_enter(scanner, pmu, folder, &dir, &names);

	for (size_t i = 0; !err && i < names.count; i++) {
		struct pcat_file file = { .name = names.items[i] };

		if (!is_usable_name(file.name)) {
			err = pcat_scanner_note_damage(scanner, &dir, file.name);
			continue;
		}
		err = pcat_dir_read(scanner->arena, &dir, file.name, &file.text);
		if (!err && file.text)
			err = pcat_adopt(scanner->arena, &file.name);
		if (!err && file.text)
			err = pcat_append(scanner->arena, files, file);
	}
	return err;
}

static int scan_pmu(struct pcat_scanner *scanner, const struct pcat_dir *dir,
		    const char *name)
{
	struct pcat_pmu_facts pmu = { .name = name };
	struct pcat_folders folders = { 0 };
	int err = pcat_adopt(scanner->arena, &pmu.name);

	if (scanner->facts->pmus.count == PCAT_MAX_PMUS)
		return -E2BIG;
	/* A PMU whose folder cannot be entered is kept, so that its family misses it. */
	for (int file = 0; !err && dir->fd >= 0 && file < PCAT_FILE_GPUINFO; file++)
		err = pcat_dir_read(scanner->arena, dir, pcat_pmu_file_names[file],
				    &pmu.files[file]);
	for (int folder = 0; !err && dir->fd >= 0 && folder < PCAT_FOLDER_COUNT; folder++)
		err = scan_folder(scanner, dir, pcat_folder_names[folder],
				  &folders.files[folder]);
	if (!pmu.files[PCAT_FILE_TYPE])
		pmu.files[PCAT_FILE_TYPE] = PCAT_DAMAGED;
	return err ? err
		   : pcat_facts_add_pmu(scanner->arena, scanner->facts, &pmu, &folders);
}

static int scan_bus_entry(struct pcat_scanner *scanner, const struct pcat_dir *bus,
			  const char *name)
{
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	int err;

	if (!is_usable_name(name))
		return pcat_scanner_note_damage(scanner, bus, name);
	err = pcat_dir_open(bus, name, &dir);
	return pcat_is_resource_error(err) ? err : scan_pmu(scanner, &dir, name);
}

/* Without the bus, a device is a PMU if it has a numeric type. */
static int scan_device(struct pcat_scanner *scanner, const struct pcat_dir *devices,
		       const char *name)
{
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	const char *type = NULL;
	uint64_t number;
	int err = pcat_dir_open(devices, name, &dir);

	if (!err)
		err = pcat_dir_read(scanner->scratch, &dir, "type", &type);
	if (pcat_is_resource_error(err))
		return err;
	if (!type || pcat_parse_number(type, &number) || !is_usable_name(name))
		return 0;
	return scan_pmu(scanner, &dir, name);
}

int pcat_scan_pmus(struct pcat_scanner *scanner)
{
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	struct pcat_strings names;
	int err = pcat_scanner_enter(scanner, &scanner->root, PCAT_DEVICES_PATH, &dir,
				     &names);
	bool has_bus = dir.fd >= 0;

	if (!err && !has_bus)
		err = pcat_scanner_enter(scanner, &scanner->root, "sys/devices", &dir,
					 &names);
	for (size_t i = 0; !err && i < names.count; i++) {
		if (has_bus)
			err = scan_bus_entry(scanner, &dir, names.items[i]);
		else
			err = scan_device(scanner, &dir, names.items[i]);
	}
	return err;
}
