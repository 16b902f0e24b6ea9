#include "sysfs/yaml/write.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "sysfs/machine/cpu_id.h"
#include "sysfs/pack.h"
#include "sysfs/yaml/read.h"
#include "sysfs/yaml/writer.h"

static void write_label(struct pcat_emitter *out, const struct pcat_facts *facts)
{
	pcat_emit_pair(out, "version",
		       pcat_format(&out->scratch, "%d", PCAT_MACHINE_FILE_VERSION));
	if (facts->name)
		pcat_emit_pair(out, "name", facts->name);
	pcat_emit_pair(out, "origin", pcat_origin_name(facts->origin));
}

static void write_damaged(struct pcat_emitter *out, const struct pcat_facts *facts)
{
	if (!facts->damaged.count)
		return;
	pcat_emit_text(out, "damaged");
	pcat_emit_list(out, PCAT_ON_MANY_LINES);
	pcat_for_each(path, &facts->damaged)
		pcat_emit_text(out, *path);
	pcat_emit_list_end(out);
}

static void write_identity(struct pcat_emitter *out, const struct pcat_facts *facts)
{
	const char *usual = facts->cpu_id;
	const char *example;

	pcat_emit_contents(out, "arch", facts->arch ? facts->arch : PCAT_WORD_UNKNOWN,
			   facts->arch &&
				   pcat_equal_nocase(facts->arch, PCAT_WORD_UNKNOWN));
	if (facts->cpu_id) {
		int err =
			pcat_respell_cpu_id(&out->scratch, facts->arch, &usual, &example);

		out->failed |= err == -ENOMEM;
		pcat_emit_contents(out, "cpu_id", facts->cpu_id,
				   err || strcmp(usual, facts->cpu_id));
	}
	if (facts->nmi_watchdog != PCAT_UNKNOWN)
		pcat_emit_pair(out, "nmi_watchdog", facts->nmi_watchdog ? "1" : "0");
}

static void write_constants(struct pcat_emitter *out, const struct pcat_files *constants)
{
	if (!constants->count)
		return;
	pcat_emit_text(out, "constants");
	pcat_emit_map(out, PCAT_ON_MANY_LINES);
	pcat_for_each(constant, constants)
		pcat_emit_pair(out, constant->name, constant->text);
	pcat_emit_map_end(out);
}

static void write_tracepoints(struct pcat_emitter *out,
			      const struct pcat_tracepoints *tracepoints)
{
	const char *previous = NULL;

	if (tracepoints->state == PCAT_TRACEFS_UNREADABLE)
		pcat_emit_pair(out, "tracepoints", PCAT_WORD_UNREADABLE);
	if (tracepoints->state != PCAT_TRACEFS_READ)
		return;
	pcat_emit_text(out, "tracepoints");
	pcat_emit_map(out, PCAT_ON_MANY_LINES);
	pcat_for_each(id, &tracepoints->ids) {
		size_t length = strcspn(id->name, ":");

		if (!previous || strncmp(previous, id->name, length + 1)) {
			if (previous)
				pcat_emit_map_end(out);
			pcat_emit_text(out,
				       pcat_copy_bytes(&out->scratch, id->name, length));
			pcat_emit_map(out, PCAT_ON_MANY_LINES);
		}
		pcat_emit_contents(out, id->name + length + 1, id->text,
				   pcat_fault_in_tracepoint_id(id->text));
		previous = id->name;
	}
	if (previous)
		pcat_emit_map_end(out);
	pcat_emit_map_end(out);
}

static int check_reading(struct pcat_diag *diag, const struct pcat_facts *facts,
			 const struct pcat_buffer *text)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_facts again;
	struct pcat_yaml root;
	bool is_same = false;
	int err;

	if (text->length > PCAT_MAX_YAML_FILE)
		return pcat_fail(
			diag, -EFBIG,
			"the machine needs a file larger than the limit of %zu MiB",
			PCAT_MAX_YAML_FILE >> 20);
	err = pcat_yaml_parse(diag, &arena, "snapshot", text->bytes, &root);
	if (!err)
		err = pcat_read_machine(diag, &arena, &root, NULL, &again);
	if (!err)
		err = pcat_compare_facts(facts, &again, &is_same);
	if (is_same || err == -ENOMEM)
		return err;
	return pcat_fail(diag, -EINVAL,
			 "a machine file cannot hold this machine whole: %s",
			 err ? pcat_diag_message(diag) : "it would read back otherwise");
}

int pcat_write_machine(struct pcat_diag *diag, const struct pcat_facts *facts,
		       struct pcat_buffer *text)
{
	struct pcat_emitter out;
	int err;

	pcat_buffer_add(text,
			"# A machine for pmucat. Use it with: pmucat --sysroot FILE\n");
	if (facts->origin == PCAT_MODELLED)
		pcat_buffer_add(
			text,
			"# Modelled, not captured from hardware: type numbers and the like are assumed.\n");
	pcat_emit_begin(&out, text);
	write_label(&out, facts);
	write_identity(&out, facts);
	write_constants(&out, &facts->constants);
	err = pcat_write_cpus(&out, facts);
	if (!err)
		err = pcat_write_pmus(&out, facts);
	write_tracepoints(&out, &facts->tracepoints);
	write_damaged(&out, facts);
	if (pcat_emit_finish(&out) || err || text->failed)
		return -ENOMEM;
	return check_reading(diag, facts, text);
}

int pcat_write_marker(const struct pcat_facts *facts, struct pcat_buffer *text)
{
	struct pcat_emitter out;

	pcat_buffer_add(text, "# This tree was written by: pmucat mock\n");
	pcat_emit_begin(&out, text);
	write_label(&out, facts);
	write_damaged(&out, facts);
	return pcat_emit_finish(&out) || text->failed ? -ENOMEM : 0;
}
