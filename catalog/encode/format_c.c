/* Configs as C initialisers. */
#include <inttypes.h>
#include <linux/perf_event.h>

#include "catalog/encode/configs.h"
#include "catalog/handle/handle.h"

/* A name from a table or a machine must not be able to end the comment. */
static void add_to_comment(struct pcat_buffer *text, const char *words)
{
	for (; *words; words++) {
		pcat_buffer_add_bytes(text, words, 1);
		if ((words[0] == '*' && words[1] == '/') ||
		    (words[0] == '/' && words[1] == '*'))
			pcat_buffer_add(text, " ");
	}
}

static void add_members(struct pcat_buffer *text, const struct perf_event_attr *attr)
{
	const struct {
		const char *name;
		uint64_t value;
	} members[] = {
		{ "bp_type", attr->bp_type },
		{ attr->freq ? "sample_freq" : "sample_period", attr->sample_period },
		{ "freq", attr->freq },
		{ "exclude_user", attr->exclude_user },
		{ "exclude_kernel", attr->exclude_kernel },
		{ "exclude_hv", attr->exclude_hv },
		{ "exclude_idle", attr->exclude_idle },
		{ "exclude_host", attr->exclude_host },
		{ "exclude_guest", attr->exclude_guest },
		{ "precise_ip", attr->precise_ip },
		{ "pinned", attr->pinned },
		{ "exclusive", attr->exclusive },
	};

	for (size_t i = 0; i < PCAT_COUNT(members); i++) {
		if (members[i].value)
			pcat_buffer_printf(text, "\t.%s = %" PRIu64 "%s,\n",
					   members[i].name, members[i].value,
					   members[i].value > INT64_MAX ? "U" : "");
	}
}

static int add_config(struct pmucat *cat, struct pcat_buffer *text,
		      const struct pmucat_config *config)
{
	union pcat_whole_attr whole;
	int err;

	/* The other events of a list are still of use. */
	if (config->pmu_kind == PCAT_PMU_TOOL) {
		pcat_buffer_printf(text, "/* %s has no perf_event_attr */\n",
				   config->event->entry.definition->name);
		return 0;
	}
	err = pmucat_fill_attr(cat, config, &whole.attr, sizeof(whole));
	if (err)
		return err;
	pcat_buffer_add(text, "/* ");
	add_to_comment(text, config->spec);
	pcat_buffer_add(text, " on ");
	add_to_comment(text, config->pmu);
	pcat_buffer_printf(
		text,
		", CPUs %s */\n{\n\t.size = sizeof(struct perf_event_attr),\n\t.type = %" PRIu32
		",\n",
		config->cpus_text, whole.attr.type);
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		if (!word || config->settings.words[word])
			pcat_buffer_printf(text, "\t.%s = 0x%" PRIx64 ",\n",
					   pcat_word_names[word],
					   config->settings.words[word]);
	}
	add_members(text, &whole.attr);
	pcat_buffer_add(text, "},\n");
	return 0;
}

int pmucat_configs_format_c(struct pmucat *cat, const struct pmucat_configs *configs,
			    char **text)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer buffer = { 0 };
	int err = 0;

	for (size_t i = 0; !err && i < configs->list.count; i++)
		err = add_config(cat, &buffer, &configs->list.items[i]);
	if (!err && !pcat_buffer_reserve(&buffer, 0))
		err = -ENOMEM;
	if (!err)
		*text = pcat_buffer_take(&buffer);
	return pcat_done(&cat->diag, err);
}
