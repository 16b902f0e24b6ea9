/* The handle's machine, written out as a file or a tree. */
#include <string.h>

#include "base/options.h"
#include "base/output.h"
#include "base/text.h"
#include "catalog/sources/tracepoints.h"
#include "sysfs/mock/mock.h"
#include "sysfs/yaml/write.h"

static bool is_trimmed_text(const char *text)
{
	size_t length = strlen(text);

	return length && pcat_is_printable(text, length) && !pcat_is_blank(text[0]) &&
	       !pcat_is_blank(text[length - 1]);
}

static int gather_facts(struct pmucat *cat, struct pcat_arena *arena,
			const struct pmucat_export_options *given,
			struct pcat_facts *facts)
{
	struct pcat_tracepoints tracepoints;
	struct pmucat_export_options options;
	int err = pcat_copy_options(&cat->diag, &options, sizeof(options), given);

	if (!err)
		err = pcat_need_view(cat);
	if (!err)
		err = pcat_view_tracepoints(cat->view, arena, NULL, &tracepoints);
	if (err)
		return err;
	*facts = cat->view->facts;
	facts->tracepoints = tracepoints;
	if (options.name && !is_trimmed_text(options.name))
		return pcat_fail(
			&cat->diag, -EINVAL,
			"a machine's name must be printable text, without blanks around it");
	if (options.name)
		facts->name = options.name;
	if (options.origin && !pcat_origin_from_name(options.origin, &facts->origin))
		return pcat_fail(&cat->diag, -EINVAL,
				 "the origin is 'captured' or 'modelled', not '%s'",
				 options.origin);
	return 0;
}

static int write_snapshot(struct pmucat *cat, const struct pmucat_export_options *options,
			  struct pcat_buffer *text)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_facts facts;
	int err = gather_facts(cat, &arena, options, &facts);

	return err ? err : pcat_write_machine(&cat->diag, &facts, text);
}

int pmucat_format_snapshot(struct pmucat *cat,
			   const struct pmucat_export_options *options, char **text)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer buffer = { 0 };
	int err = write_snapshot(cat, options, &buffer);

	if (!err)
		*text = pcat_buffer_take(&buffer);
	return pcat_done(&cat->diag, err);
}

int pmucat_write_snapshot(struct pmucat *cat, const struct pmucat_export_options *options,
			  const char *path)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	int err = write_snapshot(cat, options, &text);

	if (!err)
		err = pcat_replace_file(&cat->diag, path,
					(struct pcat_bytes){ text.bytes, text.length });
	return pcat_done(&cat->diag, err);
}

int pmucat_write_mock(struct pmucat *cat, const struct pmucat_export_options *options,
		      const char *folder)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_facts facts;
	int err = gather_facts(cat, &arena, options, &facts);

	return pcat_done(&cat->diag,
			 err ? err : pcat_write_mock(&cat->diag, &facts, folder));
}
