#include <string.h>

#include "base/text.h"
#include "sysfs/scan/scan.h"
#include "sysfs/scan/tree.h"

static const char *const event_folders[] = {
	"sys/kernel/tracing/events",
	"sys/kernel/debug/tracing/events",
};

static int scan_tracepoint(struct pcat_arena *arena, const struct pcat_dir *dir,
			   const char *category, const char *name, struct pcat_files *ids)
{
	PCAT_SCOPED_DIR struct pcat_dir event = PCAT_NO_DIR;
	struct pcat_file id = { .text = PCAT_DAMAGED };
	int err = pcat_dir_open(dir, name, &event);

	/* Files such as "enable" lie beside the events. */
	if (err == -ENOTDIR || err == -ENOENT)
		return 0;
	if (!err)
		err = pcat_dir_read(arena, &event, "id", &id.text);
	if (pcat_is_resource_error(err))
		return err;
	if (!id.text)
		return 0;
	id.name = pcat_format(arena, "%s:%s", category, name);
	if (!id.name)
		return -ENOMEM;
	return pcat_is_printable(id.name, strlen(id.name)) ? pcat_append(arena, ids, id)
							   : 0;
}

static int scan_category(struct pcat_arena *arena, const struct pcat_dir *events,
			 const char *category, struct pcat_files *ids)
{
	PCAT_SCOPED_DIR struct pcat_dir dir = PCAT_NO_DIR;
	struct pcat_strings names = { 0 };
	int err = pcat_dir_open(events, category, &dir);

	if (err == -ENOTDIR || err == -ENOENT)
		return 0;
	if (!err)
		err = pcat_dir_list(&dir, &names);
	for (size_t i = 0; !err && i < names.count; i++)
		err = scan_tracepoint(arena, &dir, category, names.items[i], ids);
	return err;
}

static int scan_events(struct pcat_arena *arena, const struct pcat_dir *root,
		       const char *path, const char *category, struct pcat_files *ids)
{
	PCAT_SCOPED_DIR struct pcat_dir events = PCAT_NO_DIR;
	struct pcat_strings names = { 0 };
	int err = pcat_dir_open(root, path, &events);

	if (!err)
		err = pcat_dir_list(&events, &names);
	for (size_t i = 0; !err && i < names.count; i++) {
		if (!category || pcat_equal_loosely(category, names.items[i]))
			err = scan_category(arena, &events, names.items[i], ids);
	}
	return err;
}

/* Some systems let anyone list tracefs, but only root read the ids. */
static bool all_are_unreadable(const struct pcat_files *ids)
{
	pcat_for_each(id, ids) {
		if (strcmp(id->text, PCAT_DAMAGED))
			return false;
	}
	return ids->count > 1;
}

int pcat_scan_tracepoints(struct pcat_diag *diag, struct pcat_arena *arena,
			  const char *root, const char *category,
			  struct pcat_tracepoints *tracepoints)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_SCOPED_DIR struct pcat_dir top = PCAT_NO_DIR;
	int err = pcat_dir_open_root(diag, &scratch, root, &top);

	if (err)
		return err;
	*tracepoints = (struct pcat_tracepoints){ .state = PCAT_TRACEFS_ABSENT };
	for (size_t i = 0; i < PCAT_COUNT(event_folders); i++) {
		struct pcat_files ids = { 0 };

		err = scan_events(arena, &top, event_folders[i], category, &ids);
		if (pcat_is_resource_error(err))
			return pcat_fail_path(diag, err, root);
		if (!err && !all_are_unreadable(&ids)) {
			pcat_files_sort(&ids);
			*tracepoints =
				(struct pcat_tracepoints){ PCAT_TRACEFS_READ, ids };
			break;
		}
		if (err != -ENOENT)
			tracepoints->state = PCAT_TRACEFS_UNREADABLE;
	}
	return 0;
}
