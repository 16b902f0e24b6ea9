#include "sysfs/mock/mock.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "sysfs/constants.h"
#include "sysfs/load.h"
#include "sysfs/machine/cpu_id.h"
#include "sysfs/mali/gpu.h"
#include "sysfs/mock/builder.h"
#include "sysfs/pack.h"
#include "sysfs/scan/scan.h"
#include "sysfs/scan/scanner.h"
#include "sysfs/yaml/write.h"

/* The tree grows in here, and moves up once it is whole. */
#define UNFINISHED ".pmucat-unfinished"
#define TRACING_PATH "sys/kernel/tracing"
#define KERNEL_PATH "proc/sys/kernel"

/* Without sys/ a folder is no machine, so that comes last. */
static const char *const top_entries[] = { PCAT_MARKER_NAME, "proc", "sys" };

static void build_gpu(struct pcat_builder *builder, const struct pcat_pmu_facts *gpu)
{
	const char *driver = gpu->files[PCAT_FILE_GPU_DRIVER];
	const char *device;

	if (driver && pcat_is_mainline_gpu_driver(driver)) {
		device = pcat_build_path(builder, PCAT_DRIVERS_PATH, driver);
		pcat_build_folder(builder, pcat_build_path(builder, device, gpu->name));
		return;
	}
	device = pcat_build_path(
		builder, pcat_build_path(builder, PCAT_MISC_PATH, gpu->name), "device");
	pcat_build_folder(builder, device);
	if (gpu->files[PCAT_FILE_GPUINFO])
		pcat_build_file(builder, device, "gpuinfo",
				gpu->files[PCAT_FILE_GPUINFO]);
}

static void build_pmu(struct pcat_builder *builder, const struct pcat_pmu_facts *pmu)
{
	const struct pcat_folders *folders = &builder->facts->folders.items[pmu->folders];
	/* sys/devices/system is taken by the CPUs. */
	bool is_linked = strcmp(pmu->name, "system");
	const char *top = pcat_build_path(
		builder, is_linked ? "sys/devices" : PCAT_DEVICES_PATH, pmu->name);

	for (int file = 0; file < PCAT_FILE_GPUINFO; file++) {
		if (pmu->files[file])
			pcat_build_file(builder, top, pcat_pmu_file_names[file],
					pmu->files[file]);
	}
	for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++) {
		const char *path =
			pcat_build_path(builder, top, pcat_folder_names[folder]);

		pcat_for_each(file, &folders->files[folder])
			pcat_build_file(builder, path, file->name, file->text);
	}
	if (is_linked)
		pcat_build_link(builder, PCAT_DEVICES_PATH, pmu->name,
				pcat_build_path(builder, "../../../devices", pmu->name));
}

static void build_tracepoints(struct pcat_builder *builder)
{
	const struct pcat_tracepoints *tracepoints = &builder->facts->tracepoints;

	/* Unlike a folder without permissions, a file cannot be listed by root either. */
	if (tracepoints->state == PCAT_TRACEFS_UNREADABLE)
		pcat_build_file(builder, TRACING_PATH, "events", PCAT_DAMAGED);
	if (tracepoints->state == PCAT_TRACEFS_READ)
		pcat_build_folder(builder, TRACING_PATH "/events");
	pcat_for_each(id, &tracepoints->ids) {
		char *name = pcat_copy(builder->scratch, id->name);
		const char *category = pcat_build_path(builder, TRACING_PATH "/events",
						       strsep(&name, ":"));

		pcat_build_file(builder, pcat_build_path(builder, category, name), "id",
				id->text);
	}
}

static void build_unless_empty(struct pcat_builder *builder, const char *folder,
			       const char *name, const struct pcat_buffer *text)
{
	if (text->length)
		pcat_build_bytes(builder, folder, name,
				 (struct pcat_bytes){ text->bytes, text->length });
}

static void build_proc_and_marker(struct pcat_builder *builder)
{
	PCAT_CLEANUP(pcat_identity_files_release)
	struct pcat_identity_files files = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer marker = { 0 };
	const struct pcat_facts *facts = builder->facts;

	builder->err = pcat_make_identity_files(facts, &files);
	if (!builder->err)
		builder->err = pcat_write_marker(facts, &marker);
	pcat_build_folder(builder, KERNEL_PATH);
	build_unless_empty(builder, "", PCAT_MARKER_NAME, &marker);
	build_unless_empty(builder, "proc", "cpuinfo", &files.cpuinfo);
	build_unless_empty(builder, "proc", "sysinfo", &files.sysinfo);
	build_unless_empty(builder, "proc", "service_levels", &files.service_levels);
	if (facts->arch)
		pcat_build_file(builder, KERNEL_PATH, "arch", facts->arch);
	if (facts->nmi_watchdog != PCAT_UNKNOWN)
		pcat_build_file(builder, KERNEL_PATH, "nmi_watchdog",
				facts->nmi_watchdog ? "1" : "0");
}

/* The TSC's frequency is in cpuinfo. */
static void build_constants(struct pcat_builder *builder)
{
	for (size_t i = 0; i < PCAT_CONSTANT_FACT_COUNT; i++) {
		const struct pcat_constant_fact *fact = &pcat_constant_facts[i];
		const char *text = pcat_files_get(&builder->facts->constants, fact->name);

		if (text && fact->folder)
			pcat_build_file(builder, fact->folder, fact->file, text);
	}
	if (pcat_facts_constant(builder->facts, PCAT_HAS_PMEM))
		pcat_build_file(builder, PCAT_ACPI_TABLES_PATH, PCAT_PMEM_TABLE, "");
}

static int build_tree(struct pcat_builder *builder)
{
	build_proc_and_marker(builder);
	pcat_build_folder(builder, PCAT_DEVICES_PATH);
	pcat_for_each(pmu, &builder->facts->pmus) {
		if (pcat_pmu_facts_is_gpu(pmu))
			build_gpu(builder, pmu);
		else
			build_pmu(builder, pmu);
	}
	pcat_build_cpus(builder);
	build_constants(builder);
	build_tracepoints(builder);
	return builder->err;
}

static int check_scan(struct pcat_builder *builder, const char *root)
{
	struct pcat_facts again;
	bool is_same = false;
	int err = pcat_load_tree(builder->diag, builder->scratch, root, &again);

	if (!err)
		err = pcat_scan_tracepoints(builder->diag, builder->scratch, root, NULL,
					    &again.tracepoints);
	if (!err)
		err = pcat_compare_facts(builder->facts, &again, &is_same);
	if (err || is_same)
		return err;
	return pcat_fail(
		builder->diag, -EINVAL,
		"%s: no sysfs tree can show this machine as it is; look at its verbatim values, GPUs and tracepoints",
		builder->label);
}

static int check_emptiness(struct pcat_diag *diag, const char *folder)
{
	DIR *stream = opendir(folder);
	const struct dirent *entry;
	int err = 0;

	if (!stream)
		return pcat_fail_path(diag, -errno, folder);
	while (!err && (entry = readdir(stream))) {
		if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
			err = pcat_fail(
				diag, -ENOTEMPTY,
				"%s is not empty: it holds '%s'; name a new or empty folder",
				folder, entry->d_name);
	}
	closedir(stream);
	return err;
}

static int move_up(struct pcat_builder *builder)
{
	PCAT_SCOPED_FD int top =
		openat(builder->fd, "..", O_PATH | O_DIRECTORY | O_CLOEXEC);
	size_t moved = 0;
	int err;

	while (top >= 0 && moved < PCAT_COUNT(top_entries) &&
	       !renameat(builder->fd, top_entries[moved], top, top_entries[moved]))
		moved++;
	if (moved == PCAT_COUNT(top_entries))
		return 0;
	err = pcat_fail_path(builder->diag, -errno, builder->label);
	while (moved--)
		renameat(top, top_entries[moved], builder->fd, top_entries[moved]);
	return err;
}

static int fill_folder(struct pcat_builder *builder, const char *unfinished)
{
	int err;

	if (mkdir(unfinished, 0700))
		return pcat_fail_path(builder->diag, -errno, builder->label);
	builder->fd = open(unfinished, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	err = builder->fd < 0 ? pcat_fail_path(builder->diag, -errno, builder->label)
			      : build_tree(builder);
	if (!err)
		err = check_scan(builder, unfinished);
	if (!err)
		err = move_up(builder);
	pcat_close_fd(&builder->fd);
	pcat_remove_tree(unfinished);
	return err;
}

int pcat_write_mock(struct pcat_diag *diag, const struct pcat_facts *facts,
		    const char *folder)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pcat_builder builder = {
		.diag = diag, .scratch = &scratch, .facts = facts, .label = folder
	};
	const char *unfinished = pcat_format(&scratch, "%s/" UNFINISHED, folder);
	bool existed = !access(folder, F_OK);
	int err;

	if (!unfinished)
		return -ENOMEM;
	if (!*folder)
		return pcat_fail(diag, -EINVAL, "the folder's name is empty");
	err = existed ? check_emptiness(diag, folder)
		      : pcat_make_parents(diag, unfinished);
	/* A path with ".." after a missing folder can lead to one that is there. */
	if (!err && !existed)
		err = check_emptiness(diag, folder);
	if (!err)
		err = fill_folder(&builder, unfinished);
	if (err && !existed)
		rmdir(folder);
	return err;
}
