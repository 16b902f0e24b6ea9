#include <inttypes.h>

#include "base/text.h"
#include "sysfs/constants.h"
#include "sysfs/yaml/reader.h"

/* Sets *value to 0 for "unknown". */
static int read_value(struct pcat_reader *reader, const struct pcat_yaml *node,
		      const struct pcat_constant_fact *fact, uint64_t *value)
{
	double number = 0;
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_SCALAR, fact->name);

	if (err)
		return err;
	if (!node->is_null && !pcat_equal_nocase(node->text, PCAT_WORD_UNKNOWN))
		err = pcat_parse_real(node->text, &number);
	if (err == -ENOMEM)
		return err;
	if (err || number < 0 || number > (double)fact->max ||
	    number != (double)(uint64_t)number)
		return pcat_reader_fail(reader, node,
					"%s is '%s'; write a whole number up to %" PRIu64
					", or unknown",
					fact->name, node->text, fact->max);
	*value = (uint64_t)number;
	return 0;
}

int pcat_read_constants(struct pcat_reader *reader, const struct pcat_yaml *node)
{
	const struct pcat_yaml *values[PCAT_CONSTANT_FACT_COUNT];
	const char *keys[PCAT_CONSTANT_FACT_COUNT];
	struct pcat_files constants = { 0 };
	int err = pcat_yaml_expect(reader->diag, node, PCAT_YAML_MAP, node->key);

	for (size_t i = 0; i < PCAT_CONSTANT_FACT_COUNT; i++)
		keys[i] = pcat_constant_facts[i].name;
	if (!err)
		err = pcat_yaml_pick(reader->diag, node, keys, PCAT_COUNT(keys), values);
	for (size_t i = 0; !err && i < PCAT_CONSTANT_FACT_COUNT; i++) {
		uint64_t value = pcat_facts_constant(reader->facts, keys[i]);

		if (values[i])
			err = read_value(reader, values[i], &pcat_constant_facts[i],
					 &value);
		if (!err)
			err = pcat_add_constant(reader->arena, &constants, keys[i],
						value);
	}
	reader->facts->constants = constants;
	return err;
}
