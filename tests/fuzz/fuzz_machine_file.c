/*
 * A machine file. One that is accepted must build, be stored and be written again whole.
 */
#include "base/buffer.h"
#include "sysfs/load.h"
#include "sysfs/machine/machine.h"
#include "sysfs/pack.h"
#include "sysfs/yaml/read.h"
#include "sysfs/yaml/write.h"
#include "tests/fuzz/harness.h"

/* Larger machines are legal, but would leave time for few inputs. */
#define MOST_PARTS_CHECKED 2000

/*
 * Whatever it extends, it gets one stock machine, so that no input names a file to read.
 */
static int read_facts(struct pcat_diag *diag, struct pcat_arena *arena, const char *text,
		      struct pcat_facts *facts)
{
	const struct pcat_yaml *extends = NULL;
	struct pcat_facts base;
	struct pcat_yaml root;
	bool found;
	int err = pcat_yaml_parse(diag, arena, "input", text, &root);

	if (!err)
		err = pcat_read_machine_head(diag, &root, &extends);
	if (!err && extends)
		require(!pcat_load_stock(diag, arena, "sifive-p550", &base, &found) &&
			found);
	return err ? err
		   : pcat_read_machine(diag, arena, &root, extends ? &base : NULL, facts);
}

static void check_facts(struct pcat_diag *diag, struct pcat_arena *arena,
			struct pcat_facts *facts)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer hardware = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer types = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pcat_machine machine;
	struct pcat_facts unpacked;

	facts->name = "fuzzed";
	require(!pcat_machine_build(arena, facts, &machine));
	pcat_pack_hardware(&hardware, facts);
	pcat_pack_types(&types, facts);
	require(!pcat_unpack_facts(arena,
				   (struct pcat_bytes){ hardware.bytes, hardware.length },
				   types.bytes, &unpacked));
	/* The writer reads its text back, and fails if that gives other facts. */
	if (pcat_write_machine(diag, facts, &text))
		fail_requirement(pcat_diag_message(diag), __FILE__, __LINE__);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_diag diag = { 0 };
	struct pcat_facts facts;
	int err = read_facts(&diag, &arena, input_text(&arena, data, size), &facts);

	require_reason(err, pcat_diag_message(&diag));
	if (!err && facts.pmus.count + facts.cpus.count < MOST_PARTS_CHECKED)
		check_facts(&diag, &arena, &facts);
	pcat_diag_clear(&diag);
	return 0;
}
