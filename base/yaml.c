#include "base/yaml.h"

#include <string.h>
#include <yaml.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/nearest.h"
#include "base/text.h"

struct loader {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	const char *path;
	const char *text;
	yaml_parser_t parser;
	yaml_event_t event;
	struct pcat_map anchors;
	size_t nodes; /* an alias counts as all that it stands for */
	int deepest;
};

struct anchor {
	struct pcat_yaml node;
	size_t nodes;
	int height;
};

static int load_node(struct loader *loader, struct pcat_yaml *node, int depth);

/* These look like spaces, so libyaml's message alone would puzzle. */
static const char *invisible_cause(const char *text, size_t line)
{
	const char *start = text;

	for (; line && strchr(start, '\n'); line--)
		start = strchr(start, '\n') + 1;
	if (start[strspn(start, " ")] == '\t')
		return "; indent with spaces, not tabs";
	return strstr(text, "\xc2\xa0")
		       ? "; the file has a no-break space, which YAML takes for a letter"
		       : "";
}

static int next_event(struct loader *loader)
{
	const yaml_parser_t *parser = &loader->parser;
	const char *cause;

	yaml_event_delete(&loader->event);
	if (yaml_parser_parse(&loader->parser, &loader->event))
		return 0;
	if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
		return -ENOMEM;
	cause = invisible_cause(loader->text, parser->problem_mark.line);
	if (parser->context)
		return pcat_fail(loader->diag, -EINVAL,
				 "%s:%zu: bad YAML: %s %s from line %zu%s", loader->path,
				 parser->problem_mark.line + 1, parser->problem,
				 parser->context, parser->context_mark.line + 1, cause);
	return pcat_fail(loader->diag, -EINVAL, "%s:%zu: bad YAML: %s%s", loader->path,
			 parser->problem_mark.line + 1, parser->problem, cause);
}

static int load_scalar(struct loader *loader, struct pcat_yaml *node)
{
	const yaml_event_t *event = &loader->event;
	char *text = pcat_copy_bytes(loader->arena, event->data.scalar.value,
				     event->data.scalar.length);

	if (!text)
		return -ENOMEM;
	if (strlen(text) != event->data.scalar.length)
		return pcat_yaml_fail(loader->diag, node,
				      "a value holds a NUL character");
	node->text = pcat_trim(text);
	node->is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
			(!*text || !strcmp(text, "~") || pcat_equal_nocase(text, "null"));
	return 0;
}

/* Reads a key and its value into child. */
static int load_pair(struct loader *loader, struct pcat_map *seen,
		     struct pcat_yaml *child, int depth)
{
	struct pcat_yaml key;
	int err = load_node(loader, &key, depth);

	if (err)
		return err;
	if (key.kind != PCAT_YAML_SCALAR)
		return pcat_yaml_fail(loader->diag, &key,
				      "a key must be a word; quote it if it has braces");
	if (pcat_map_get(seen, key.text))
		return pcat_yaml_fail(loader->diag, &key, "duplicate key '%s'", key.text);
	err = pcat_map_put(loader->arena, seen, key.text, loader);
	if (!err)
		err = next_event(loader);
	if (!err)
		err = load_node(loader, child, depth);
	child->key = key.text;
	child->line = key.line;
	return err;
}

/* Reads an item of a list into child, and moves *after_comma past it. */
static int load_item(struct loader *loader, size_t *after_comma, struct pcat_yaml *child,
		     int depth)
{
	const yaml_event_t *event = &loader->event;
	bool is_plain = event->type == YAML_SCALAR_EVENT &&
			event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
	bool is_joined = is_plain && event->start_mark.index == *after_comma;
	int err;

	*after_comma = is_plain ? event->end_mark.index + strlen(",") : SIZE_MAX;
	err = load_node(loader, child, depth);
	child->is_joined = is_joined;
	return err;
}

static int load_children(struct loader *loader, struct pcat_yaml *node, int depth)
{
	const yaml_event_t *event = &loader->event;
	size_t after_comma = SIZE_MAX; /* where an item joined to the last would start */
	struct pcat_map seen = { 0 };

	for (;;) {
		struct pcat_yaml child;
		int err = next_event(loader);

		if (err)
			return err;
		if (event->type == YAML_SEQUENCE_END_EVENT ||
		    event->type == YAML_MAPPING_END_EVENT)
			return 0;
		if (node->kind == PCAT_YAML_MAP)
			err = load_pair(loader, &seen, &child, depth + 1);
		else
			err = load_item(loader, &after_comma, &child, depth + 1);
		if (!err)
			err = pcat_append(loader->arena, &node->children, child);
		if (err)
			return err;
	}
}

static int count_nodes(struct loader *loader, const struct pcat_yaml *node, size_t nodes,
		       int depth)
{
	loader->nodes += nodes;
	if (depth > loader->deepest)
		loader->deepest = depth;
	if (depth > PCAT_MAX_YAML_DEPTH)
		return pcat_yaml_fail(loader->diag, node,
				      "nested deeper than the limit of %d levels",
				      PCAT_MAX_YAML_DEPTH);
	if (loader->nodes > PCAT_MAX_YAML_NODES)
		return pcat_yaml_fail(
			loader->diag, node,
			"more than the limit of %d values, with YAML aliases expanded",
			PCAT_MAX_YAML_NODES);
	return 0;
}

static int load_alias(struct loader *loader, struct pcat_yaml *node, int depth)
{
	const char *name = (const char *)loader->event.data.alias.anchor;
	const struct anchor *anchor = pcat_map_get(&loader->anchors, name);
	size_t line = node->line;

	if (!anchor)
		return pcat_yaml_fail(
			loader->diag, node,
			"no anchor '&%s' comes before this; quote a value that starts with '*'",
			name);
	*node = anchor->node;
	node->line = line;
	return count_nodes(loader, node, anchor->nodes, depth + anchor->height);
}

static const char *anchor_of(const yaml_event_t *event)
{
	if (event->type == YAML_SCALAR_EVENT)
		return (const char *)event->data.scalar.anchor;
	if (event->type == YAML_SEQUENCE_START_EVENT)
		return (const char *)event->data.sequence_start.anchor;
	return (const char *)event->data.mapping_start.anchor;
}

/* Reads the node that starts at the current event. */
static int load_node(struct loader *loader, struct pcat_yaml *node, int depth)
{
	yaml_event_type_t type = loader->event.type;
	size_t nodes_before = loader->nodes;
	int deepest_before = loader->deepest;
	struct anchor *anchor;
	const char *name;
	int err;

	*node = (struct pcat_yaml){ .path = loader->path,
				    .line = loader->event.start_mark.line + 1 };
	if (type == YAML_ALIAS_EVENT)
		return load_alias(loader, node, depth);
	name = anchor_of(&loader->event);
	if (pcat_adopt(loader->arena, &name))
		return -ENOMEM;
	loader->deepest = depth;
	err = count_nodes(loader, node, 1, depth);
	if (err)
		return err;
	if (type == YAML_SCALAR_EVENT) {
		err = load_scalar(loader, node);
	} else {
		node->kind =
			type == YAML_MAPPING_START_EVENT ? PCAT_YAML_MAP : PCAT_YAML_LIST;
		err = load_children(loader, node, depth);
	}
	if (!err && name) {
		anchor = pcat_new(loader->arena, struct anchor);
		if (!anchor)
			return -ENOMEM;
		*anchor = (struct anchor){ *node, loader->nodes - nodes_before,
					   loader->deepest - depth };
		err = pcat_map_put(loader->arena, &loader->anchors, name, anchor);
	}
	if (deepest_before > loader->deepest)
		loader->deepest = deepest_before;
	return err;
}

static int load_stream(struct loader *loader, struct pcat_yaml *root)
{
	*root = (struct pcat_yaml){
		.path = loader->path, .line = 1, .text = "", .is_null = true
	};
	for (;;) {
		struct pcat_yaml document;
		int err = next_event(loader);

		if (err || loader->event.type == YAML_STREAM_END_EVENT)
			return err;
		if (loader->event.type != YAML_DOCUMENT_START_EVENT)
			continue;
		err = next_event(loader);
		if (!err)
			err = load_node(loader, &document, 0);
		if (err)
			return err;
		if (document.is_null)
			continue;
		if (!root->is_null)
			return pcat_yaml_fail(
				loader->diag, &document,
				"a second YAML document; give it a file of its own");
		*root = document;
	}
}

int pcat_yaml_parse(struct pcat_diag *diag, struct pcat_arena *arena, const char *path,
		    const char *text, struct pcat_yaml *root)
{
	struct loader loader = {
		.diag = diag, .arena = arena, .path = path, .text = text
	};
	int err;

	if (pcat_adopt(arena, &loader.path) || !yaml_parser_initialize(&loader.parser))
		return -ENOMEM;
	yaml_parser_set_input_string(&loader.parser, (const unsigned char *)text,
				     strlen(text));
	err = load_stream(&loader, root);
	yaml_event_delete(&loader.event);
	yaml_parser_delete(&loader.parser);
	return err;
}

int pcat_yaml_load(struct pcat_diag *diag, struct pcat_arena *arena, const char *path,
		   struct pcat_yaml *root)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	int err = pcat_read_text(diag, path, PCAT_MAX_YAML_FILE, &text);

	return err ? err : pcat_yaml_parse(diag, arena, path, text.bytes, root);
}

int pcat_yaml_expect(struct pcat_diag *diag, const struct pcat_yaml *node,
		     enum pcat_yaml_kind kind, const char *what)
{
	static const char *const kinds[] = {
		[PCAT_YAML_SCALAR] = "a single value",
		[PCAT_YAML_LIST] = "a list",
		[PCAT_YAML_MAP] = "a map of 'key: value' lines",
	};

	if (node->kind == kind || node->is_null)
		return 0;
	return pcat_yaml_fail(diag, node, "%s must be %s, not %s", what, kinds[kind],
			      kinds[node->kind]);
}

static int fail_unknown_key(struct pcat_diag *diag, const struct pcat_yaml *child,
			    const char *const *keys, size_t count)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer known = { 0 };
	struct pcat_nearest nearest = { .word = child->key };
	const char *hint;

	for (size_t i = 0; i < count; i++) {
		pcat_nearest_offer(&nearest, keys[i]);
		pcat_buffer_separate(&known, ", ");
		pcat_buffer_add(&known, keys[i]);
	}
	hint = pcat_nearest_hint(&arena, &nearest);
	if (!hint || known.failed)
		return -ENOMEM;
	return pcat_yaml_fail(diag, child, "unknown key '%s' (the keys here are %s)%s",
			      child->key, pcat_buffer_text(&known), hint);
}

int pcat_yaml_pick(struct pcat_diag *diag, const struct pcat_yaml *map,
		   const char *const *keys, size_t count, const struct pcat_yaml **values)
{
	int err =
		pcat_yaml_expect(diag, map, PCAT_YAML_MAP, map->key ? map->key : "this");

	memset(values, 0, count * sizeof(*values));
	if (err)
		return err;
	pcat_for_each(child, &map->children) {
		size_t i = 0;

		while (i < count && !pcat_equal_loosely(keys[i], child->key))
			i++;
		if (i == count)
			return fail_unknown_key(diag, child, keys, count);
		if (values[i])
			return pcat_yaml_fail(diag, child, "duplicate key '%s'",
					      child->key);
		values[i] = child;
	}
	return 0;
}
