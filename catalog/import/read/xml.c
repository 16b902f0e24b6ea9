#include "catalog/import/read/xml.h"

#include <expat.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/import/read/files.h"

struct builder {
	XML_Parser parser;
	struct pcat_arena *arena;
	const char *path;
	struct pcat_xml *open[PCAT_MAX_XML_DEPTH];
	size_t depth;
	size_t element_count;
	struct pcat_buffer text;
	int err;
	const char *problem; /* NULL for lack of memory */
};

static void give_up(struct builder *builder, int err, const char *problem)
{
	builder->err = err;
	builder->problem = problem;
	XML_StopParser(builder->parser, XML_FALSE);
}

static const char **copy_attributes(struct pcat_arena *arena, const char **attributes)
{
	const char **copies;
	size_t count = 0;

	while (attributes[count])
		count++;
	copies = pcat_alloc(arena, count + 1, sizeof(*copies));
	for (size_t i = 0; copies && i < count; i++) {
		char *copy = pcat_copy(arena, attributes[i]);

		if (!copy)
			return NULL;
		copies[i] = pcat_trim(copy);
	}
	return copies;
}

static int open_element(struct builder *builder, const char *name,
			const char **attributes)
{
	struct pcat_xml *element = pcat_new(builder->arena, struct pcat_xml);

	if (!element)
		return -ENOMEM;
	*element = (struct pcat_xml){
		.name = pcat_copy(builder->arena, name),
		.path = builder->path,
		.line = XML_GetCurrentLineNumber(builder->parser),
		.text = "",
		.attributes = copy_attributes(builder->arena, attributes),
	};
	if (!element->name || !element->attributes ||
	    (builder->depth &&
	     pcat_append(builder->arena, &builder->open[builder->depth - 1]->children,
			 element)))
		return -ENOMEM;
	builder->open[builder->depth++] = element;
	pcat_buffer_clear(&builder->text);
	return 0;
}

static void on_start(void *data, const char *name, const char **attributes)
{
	struct builder *builder = data;

	if (builder->depth == PCAT_MAX_XML_DEPTH)
		give_up(builder, -EINVAL, "elements are nested deeper than the limit");
	else if (++builder->element_count > PCAT_MAX_XML_ELEMENTS)
		give_up(builder, -EFBIG, "more elements than the limit");
	else if (open_element(builder, name, attributes))
		give_up(builder, -ENOMEM, NULL);
}

static void on_text(void *data, const char *text, int length)
{
	struct pcat_buffer *kept = &((struct builder *)data)->text;

	for (int i = 0; i < length; i++) {
		if (!pcat_is_blank(text[i]))
			pcat_buffer_add_bytes(kept, &text[i], 1);
		else if (kept->length && kept->bytes[kept->length - 1] != ' ')
			pcat_buffer_add(kept, " ");
	}
}

static void on_end(void *data, const char *name)
{
	struct builder *builder = data;
	struct pcat_xml *element;
	char *text;

	(void)name;
	/* Expat still reports the end of an empty element whose start stopped it. */
	if (builder->err)
		return;
	element = builder->open[--builder->depth];
	if (element->children.count)
		return;
	text = pcat_buffer_copy(&builder->text, builder->arena);
	if (text)
		element->text = pcat_trim(text);
	else
		give_up(builder, -ENOMEM, NULL);
}

/* Entities could make a small file into a huge text. */
static void on_doctype(void *data, const char *name, const char *system_id,
		       const char *public_id, int has_subset)
{
	(void)name;
	(void)system_id;
	(void)public_id;
	(void)has_subset;
	give_up(data, -EINVAL, "a DOCTYPE is not accepted");
}

static int parse(struct pcat_import *import, struct builder *builder,
		 const struct pcat_buffer *text)
{
	XML_Parser parser = builder->parser;

	XML_SetUserData(parser, builder);
	XML_SetElementHandler(parser, on_start, on_end);
	XML_SetCharacterDataHandler(parser, on_text);
	XML_SetStartDoctypeDeclHandler(parser, on_doctype);
	if (XML_Parse(parser, text->bytes, (int)text->length, XML_TRUE) == XML_STATUS_OK)
		return 0;
	if (builder->err == -ENOMEM || XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY)
		return -ENOMEM;
	return pcat_fail(import->diag, builder->err ? builder->err : -EINVAL,
			 "%s:%zu: %s", builder->path,
			 (size_t)XML_GetCurrentLineNumber(parser),
			 builder->err ? builder->problem
				      : XML_ErrorString(XML_GetErrorCode(parser)));
}

int pcat_xml_load(struct pcat_import *import, struct pcat_arena *arena, const char *path,
		  const char *root_name, const struct pcat_xml **root)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct builder builder = { .arena = arena, .path = path };
	int err = path ? pcat_import_read(import, path, &text) : -ENOMEM;

	if (err)
		return err;
	/* The text is UTF-8 by now, whatever its first line says. */
	builder.parser = XML_ParserCreate("UTF-8");
	if (!builder.parser)
		return -ENOMEM;
	err = parse(import, &builder, &text);
	XML_ParserFree(builder.parser);
	pcat_buffer_release(&builder.text);
	if (err)
		return err;
	*root = builder.open[0];
	if (strcmp((*root)->name, root_name))
		return pcat_xml_fail(import, *root, "expected <%s>, not <%s>", root_name,
				     (*root)->name);
	return 0;
}

const char *pcat_xml_attribute(const struct pcat_xml *element, const char *name)
{
	for (const char **pair = element->attributes; *pair; pair += 2) {
		if (!strcmp(pair[0], name))
			return *pair[1] ? pair[1] : NULL;
	}
	return NULL;
}

const struct pcat_xml *pcat_xml_next(const struct pcat_xml *element, const char *name,
				     size_t *position)
{
	while (*position < element->children.count) {
		const struct pcat_xml *child = element->children.items[(*position)++];

		if (!strcmp(child->name, name))
			return child;
	}
	return NULL;
}

const char *pcat_xml_child_text(const struct pcat_xml *element, const char *name)
{
	size_t position = 0;
	const struct pcat_xml *child = pcat_xml_next(element, name, &position);

	return child && *child->text ? child->text : NULL;
}
