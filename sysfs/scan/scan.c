#include "sysfs/scan/scan.h"

#include <string.h>

#include "base/text.h"
#include "sysfs/scan/scanner.h"

int pcat_scanner_note_damage(struct pcat_scanner *scanner, const struct pcat_dir *dir,
			     const char *name)
{
	char *path = pcat_dir_path(scanner->arena, dir, name);

	if (!path)
		return -ENOMEM;
	if (!pcat_is_printable(path, strlen(path))) {
		for (char *at = path; *at; at++) {
			if (!pcat_is_printable(at, 1))
				*at = '?';
		}
	}
	return pcat_append(scanner->arena, &scanner->facts->damaged, path);
}

int pcat_scanner_enter(struct pcat_scanner *scanner, const struct pcat_dir *parent,
		       const char *path, struct pcat_dir *dir, struct pcat_strings *names)
{
	int err = pcat_dir_open(parent, path, dir);

	if (!err && names)
		err = pcat_dir_list(dir, names);
	if (!err)
		return 0;
	pcat_dir_close(dir);
	if (names)
		*names = (struct pcat_strings){ 0 };
	if (pcat_is_resource_error(err))
		return err;
	return err == -ENOENT ? 0 : pcat_scanner_note_damage(scanner, parent, path);
}

int pcat_scanner_read_number(struct pcat_scanner *scanner, const struct pcat_dir *dir,
			     const char *path, int64_t max, int64_t *number)
{
	const char *text;
	uint64_t value;
	int err = pcat_dir_read(scanner->scratch, dir, path, &text);

	*number = PCAT_UNKNOWN;
	if (err || !text || !strcmp(text, "-1"))
		return err;
	if (pcat_parse_number(text, &value) || value > (uint64_t)max)
		return pcat_scanner_note_damage(scanner, dir, path);
	*number = (int64_t)value;
	return 0;
}

static int scan_parts(struct pcat_scanner *scanner)
{
	int64_t watchdog = PCAT_UNKNOWN;
	int err = pcat_scan_pmus(scanner);

	if (!err)
		err = pcat_scan_gpus(scanner);
	if (!err)
		err = pcat_scan_cpus(scanner);
	if (!err)
		err = pcat_scan_identity(scanner);
	if (!err)
		err = pcat_scan_constants(scanner);
	if (!err)
		err = pcat_scanner_read_number(scanner, &scanner->root,
					       PCAT_WATCHDOG_PATH, 1, &watchdog);
	scanner->facts->nmi_watchdog = (int)watchdog;
	return err ? err : pcat_facts_finish(scanner->arena, scanner->facts);
}

int pcat_scan(struct pcat_diag *diag, struct pcat_arena *arena, const char *root,
	      struct pcat_facts *facts)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_SCOPED_DIR struct pcat_dir top = PCAT_NO_DIR;
	PCAT_SCOPED_DIR struct pcat_dir sys = PCAT_NO_DIR;
	struct pcat_scanner scanner = { .arena = arena,
					.scratch = &scratch,
					.facts = facts };
	int err = pcat_dir_open_root(diag, &scratch, root, &top);

	if (err)
		return err;
	err = pcat_dir_open(&top, "sys", &sys);
	if (err == -ENOENT || err == -ENOTDIR)
		return pcat_fail(diag, err,
				 "%s: no sys/ folder in it; a root holds sys/ and proc/",
				 root);
	if (err == -EXDEV)
		return pcat_fail(diag, err, "%s: sys is a link that leaves the tree",
				 root);
	pcat_facts_init(facts);
	top.met_io_error = &facts->met_io_error;
	scanner.root = top;
	if (!err)
		err = scan_parts(&scanner);
	if (err == -E2BIG)
		return pcat_fail(diag, err, "%s: more PMUs than the limit", root);
	return err ? pcat_fail_path(diag, err, root) : 0;
}
