#include "catalog/sources/user_metrics.h"

#include <string.h>

#include "base/text.h"
#include "catalog/sources/metric_entry.h"

enum metric_key {
	NAME,
	DESCRIPTION,
	UNIT,
	SCALE,
	THRESHOLD,
	FORMULA, /* from here on, a value may be a list */
	GROUPS,
	METRIC_KEY_COUNT
};

static int add_text(struct pcat_view *view, const struct pcat_yaml *node,
		    const char *what, struct pcat_strings *texts)
{
	int err = pcat_yaml_expect(view->diag, node, PCAT_YAML_SCALAR, what);

	return err || node->is_null ? err : pcat_append(&view->arena, texts, node->text);
}

static int read_texts(struct pcat_view *view, const struct pcat_yaml *node,
		      const char *what, struct pcat_strings *texts)
{
	int err = 0;

	if (!node || node->kind != PCAT_YAML_LIST)
		return node ? add_text(view, node, what, texts) : 0;
	for (size_t i = 0; !err && i < node->children.count; i++)
		err = add_text(view, &node->children.items[i], what, texts);
	return err;
}

/* Both halves of [a / 1,000] are formulas, so nothing later would notice the cut. */
static int read_formulas(struct pcat_view *view, const struct pcat_yaml *node,
			 struct pcat_strings *formulas)
{
	for (size_t i = 0; node && i < node->children.count; i++) {
		const struct pcat_yaml *item = &node->children.items[i];

		if (item->is_joined)
			return pcat_yaml_fail(
				view->diag, item,
				"YAML splits '%s,%s' at its comma; quote it if it is one formula, or put a blank after the comma",
				item[-1].text, item->text);
	}
	return read_texts(view, node, "a formula", formulas);
}

static int read_groups(struct pcat_view *view, const struct pcat_yaml *node,
		       const char **groups)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer joined = { 0 };
	struct pcat_strings names = { 0 };
	int err = read_texts(view, node, "a group", &names);

	if (err || !names.count)
		return err;
	pcat_for_each(name, &names) {
		pcat_buffer_separate(&joined, ";");
		pcat_buffer_add(&joined, *name);
	}
	*groups = pcat_buffer_copy(&joined, &view->arena);
	return *groups ? 0 : -ENOMEM;
}

static int read_map(struct pcat_view *view, const struct pcat_yaml *node,
		    struct pcat_metric_entry *entry)
{
	static const char *const keys[METRIC_KEY_COUNT] = {
		"name", "description", "unit", "scale", "threshold", "formula", "groups"
	};
	struct pcat_metric_definition *definition = &entry->definition;
	const struct pcat_yaml *values[METRIC_KEY_COUNT];
	const char *texts[METRIC_KEY_COUNT] = { 0 };
	int err = pcat_yaml_pick(view->diag, node, keys, METRIC_KEY_COUNT, values);

	for (int key = 0; !err && key < FORMULA; key++) {
		if (values[key] && !values[key]->is_null) {
			err = pcat_yaml_expect(view->diag, values[key], PCAT_YAML_SCALAR,
					       keys[key]);
			texts[key] = values[key]->text;
		}
	}
	if (!err && texts[SCALE])
		err = pcat_parse_real(texts[SCALE], &definition->scale);
	else if (err)
		return err;
	if (err == -ENOMEM)
		return err;
	if (err || definition->scale <= 0)
		return pcat_yaml_fail(view->diag, values[SCALE],
				      "the scale '%s' is no positive number such as 100",
				      texts[SCALE]);
	if (texts[NAME] && node->key)
		return pcat_yaml_fail(view->diag, values[NAME], "%s has a name already",
				      node->key);
	if (texts[NAME])
		definition->name = texts[NAME];
	definition->description = texts[DESCRIPTION];
	definition->unit = texts[UNIT];
	definition->threshold = texts[THRESHOLD];
	err = read_groups(view, values[GROUPS], &definition->groups);
	return err ? err : read_formulas(view, values[FORMULA], &entry->recipes);
}

static bool is_good_name(const char *name)
{
	if (!pcat_is_letter(*name) && *name != '_')
		return false;
	while (pcat_is_letter(*name) || pcat_is_digit(*name) ||
	       (*name && strchr("_.-", *name)))
		name++;
	return !*name;
}

static int check_entry(struct pcat_view *view, const struct pcat_yaml *node,
		       const struct pcat_metric_entry *entry)
{
	const char *name = entry->definition.name;

	if (!name)
		return pcat_yaml_fail(view->diag, node, "a metric needs a name");
	if (!is_good_name(name))
		return pcat_yaml_fail(
			view->diag, node,
			"'%s' cannot be a metric's name; start with a letter, and use letters, digits, '_', '.' and '-'",
			name);
	if (!entry->recipes.count)
		return pcat_yaml_fail(
			view->diag, node,
			"the metric '%s' has no formula; one with a '#' needs quotes",
			name);
	pcat_for_each(earlier, &view->user_metrics) {
		if (!strcmp((*earlier)->definition.name, name))
			return pcat_yaml_fail(view->diag, node,
					      "the metric '%s' is defined already, at %s",
					      name, (*earlier)->origin);
	}
	return 0;
}

int pcat_read_user_metric(struct pcat_view *view, const struct pcat_yaml *node)
{
	struct pcat_metric_entry entry = {
		.definition = { .name = node->key, .target = "", .scale = 1 },
		.source = PCAT_SOURCE_USER,
		.origin = pcat_format(&view->arena, "%s:%zu", node->path, node->line),
		.cores = view->machine.cores,
	};
	struct pcat_metric_entry *kept;
	int err = node->kind == PCAT_YAML_MAP ? read_map(view, node, &entry)
					      : read_formulas(view, node, &entry.recipes);

	if (!err)
		err = entry.origin ? check_entry(view, node, &entry) : -ENOMEM;
	if (err)
		return err;
	entry.definition.formula = pcat_strings_get(&entry.recipes, 0);
	kept = pcat_new(&view->arena, struct pcat_metric_entry);
	if (!kept)
		return -ENOMEM;
	*kept = entry;
	return pcat_append(&view->arena, &view->user_metrics, kept);
}
