#include <errno.h>

#include "cli/records/json.h"
#include "cli/session.h"

static int run(const struct invocation *call)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	struct record_writer writer = { .file = stdout };
	int status;

	if (!call->argument_count)
		return usage_error(call, "name a stored machine");
	status = open_handle(call, PMUCAT_NO_MACHINE, &cat);
	for (char **name = call->arguments; status != STATUS_TROUBLE && *name; name++) {
		int err = pmucat_forget(cat, *name);

		if (err) {
			report_failure(cat);
			status = err == -ENOENT ? STATUS_NO : STATUS_TROUBLE;
		} else if (call->json) {
			json_t *record = new_object();

			put_string(record, "name", *name);
			write_record(&writer, record);
		}
	}
	if (call->json)
		end_records(&writer);
	return status;
}

const struct command forget_command = {
	.name = "forget",
	.arguments = "NAME...",
	.summary = "Remove stored machines from the catalog",
	.most_arguments = ANY_NUMBER,
	.run = run,
};
