#include "catalog/import/formats/metrics.h"

int pcat_import_metric_record(struct pcat_record *record,
			      struct pcat_metric_definition *metric,
			      struct pcat_import_table *table)
{
	struct pcat_import *import = record->file->import;

	if (!metric->formula)
		pcat_record_fail(record, NULL, "the metric has no formula");
	if (record->err == -EINVAL && metric->name) {
		metric->problem =
			pcat_copy(record->scratch, pcat_diag_message(import->diag));
		if (import->diag->is_out_of_memory || !metric->problem ||
		    pcat_import_warn(import, "%s; the metric %s is unavailable",
				     metric->problem, metric->name))
			return -ENOMEM;
		pcat_diag_clear(import->diag);
		metric->formula = "";
		metric->scale = 0;
	} else if (record->err) {
		return record->err;
	}
	return pcat_import_add_metric(import, table, metric);
}
