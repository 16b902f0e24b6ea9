#include "cli/serve/answers.h"

#include <stdlib.h>
#include <string.h>

#include "cli/records/inspection.h"
#include "cli/records/metrics.h"
#include "cli/records/plan.h"
#include "cli/serve/budget.h"

/* Takes over the record. */
static void reply_with_record(struct request *request, json_t *record)
{
	FILE *stream = begin_reply(request);

	write_json(stream, record);
	fputc('\n', stream);
	end_reply(stream);
	json_decref(record);
}

static struct record_writer begin_records(struct request *request)
{
	return (struct record_writer){ .file = begin_reply(request) };
}

/* Takes over the record. Returns false once the reply has no room for more. */
static bool add_record(struct request *request, struct record_writer *writer,
		       json_t *record)
{
	write_record(writer, record);
	return reply_may_grow(request, writer->file);
}

static void finish_records(struct record_writer *writer)
{
	end_records(writer);
	end_reply(writer->file);
}

static void reply_with_records(struct request *request, const json_t *records)
{
	struct record_writer writer = begin_records(request);

	for (size_t i = 0; i < json_array_size(records); i++) {
		if (!add_record(request, &writer,
				json_incref(json_array_get(records, i))))
			break;
	}
	finish_records(&writer);
}

void answer_health(struct request *request)
{
	json_t *record = new_object();

	put_string(record, "status", "ok");
	put_string(record, "version", pmucat_version());
	reply_with_record(request, record);
}

void answer_machines(struct request *request, struct pmucat *cat)
{
	struct pmucat_machines *machines;
	struct record_writer writer;
	int err = pmucat_list_machines(cat, &machines);

	if (err) {
		refuse_for(request, cat, err);
		return;
	}
	writer = begin_records(request);
	for (size_t i = 0; i < pmucat_machines_get_count(machines); i++) {
		if (!add_record(request, &writer,
				machine_record(pmucat_machines_get(machines, i))))
			break;
	}
	finish_records(&writer);
	pmucat_machines_free(machines);
}

static json_t *socket_records(const struct pmucat *cat)
{
	json_t *records = new_array();

	for (size_t i = 0; pmucat_get_socket_cpus(cat, i); i++) {
		json_t *record = new_object();

		put_integer(record, "socket", (int64_t)i);
		put_integer(record, "package_id", pmucat_get_socket_package_id(cat, i));
		put_string(record, "cpus", pmucat_get_socket_cpus(cat, i));
		append(records, record);
	}
	return records;
}

/* What the lists lack. An empty list, which costs little, has the hints of the whole. */
static int add_hints(struct pmucat *cat, json_t *hints)
{
	const struct pmucat_filter filter = { .size = sizeof(filter), .pattern = " " };
	struct pmucat_metrics *metrics = NULL;
	struct pmucat_events *events = NULL;
	int err = pmucat_list_events(cat, &filter, &events);

	if (!err)
		err = pmucat_list_metrics(cat, &filter, NULL, &metrics);
	for (size_t i = 0; !err && pmucat_events_get_hint(events, i); i++)
		append_once(hints, pmucat_events_get_hint(events, i));
	for (size_t i = 0; !err && pmucat_metrics_get_hint(metrics, i); i++)
		append_once(hints, pmucat_metrics_get_hint(metrics, i));
	pmucat_metrics_free(metrics);
	pmucat_events_free(events);
	return err;
}

/* With the sockets, the warnings and the hints, which the command prints as text. */
void answer_machine(struct request *request, struct pmucat *cat)
{
	json_t *hints = new_array();
	json_t *warnings;
	json_t *record;
	int err = add_hints(cat, hints);

	if (err) {
		json_decref(hints);
		refuse_for(request, cat, err);
		return;
	}
	record = machine_record(pmucat_get_machine(cat));
	warnings = new_array();
	for (size_t i = 0; pmucat_get_warning(cat, i); i++)
		append(warnings, new_string(pmucat_get_warning(cat, i)));
	put(record, "topology", socket_records(cat));
	put(record, "warnings", warnings);
	put(record, "hints", hints);
	put_string_if_set(record, "table_hint", pmucat_get_table_hint(cat));
	reply_with_record(request, record);
}

void answer_pmus(struct request *request, struct pmucat *cat)
{
	struct record_writer writer;
	struct pmucat_pmus *pmus;
	int err = pmucat_list_pmus(cat, parameter_value(request, "pattern"), &pmus);

	if (err) {
		refuse_for(request, cat, err);
		return;
	}
	writer = begin_records(request);
	for (size_t i = 0; i < pmucat_pmus_get_count(pmus); i++) {
		if (!add_record(request, &writer,
				pmu_record(cat, pmucat_pmus_get(pmus, i))))
			break;
	}
	finish_records(&writer);
	pmucat_pmus_free(pmus);
}

/* What the lists of events and of metrics both take. */
struct listing {
	const char *query; /* NULL for the whole list */
	struct pmucat_filter filter;
	size_t limit; /* 0 for none */
	size_t offset;
};

static bool read_listing(struct request *request, struct listing *listing)
{
	bool wants_all = false;

	*listing = (struct listing){
		.query = parameter_value(request, "q"),
		.filter.size = sizeof(listing->filter),
		.filter.pattern = parameter_value(request, "pattern"),
		.filter.pmu = parameter_value(request, "pmu"),
		.filter.source = parameter_value(request, "source"),
	};
	if (!read_number(request, "limit", &listing->limit) ||
	    !read_number(request, "offset", &listing->offset) ||
	    !read_flag(request, "all", &wants_all))
		return false;
	listing->filter.flags = wants_all ? PMUCAT_LIST_ALL : 0;
	return true;
}

static void reply_with_page(struct request *request, const struct listing *listing,
			    const void *list, size_t total,
			    json_t *(*record_at)(const void *list, size_t position))
{
	struct record_writer writer = begin_records(request);

	for (size_t i = listing->offset;
	     i < total && (!listing->limit || i - listing->offset < listing->limit);
	     i++) {
		if (!add_record(request, &writer, record_at(list, i)))
			break;
	}
	finish_records(&writer);
	request->reply.is_paged = true;
	request->reply.total = total;
}

static json_t *event_at(const void *events, size_t position)
{
	return event_record(pmucat_events_get(events, position));
}

void answer_events(struct request *request, struct pmucat *cat)
{
	struct pmucat_events *events = NULL;
	struct listing listing;
	int err;

	if (!read_listing(request, &listing))
		return;
	err = listing.query
		      ? pmucat_search_events(cat, listing.query, &listing.filter, &events)
		      : pmucat_list_events(cat, &listing.filter, &events);
	if (err)
		refuse_for(request, cat, err);
	else
		reply_with_page(request, &listing, events,
				pmucat_events_get_count(events), event_at);
	pmucat_events_free(events);
}

static json_t *metric_at(const void *metrics, size_t position)
{
	return metric_record(pmucat_metrics_get(metrics, position));
}

void answer_metrics(struct request *request, struct pmucat *cat)
{
	struct pmucat_metrics *metrics = NULL;
	struct listing listing;
	int err;

	if (!read_listing(request, &listing))
		return;
	err = listing.query ? pmucat_search_metrics(cat, listing.query, &listing.filter,
						    &metrics)
			    : pmucat_list_metrics(cat, &listing.filter, NULL, &metrics);
	if (err)
		refuse_for(request, cat, err);
	else
		reply_with_page(request, &listing, metrics,
				pmucat_metrics_get_count(metrics), metric_at);
	pmucat_metrics_free(metrics);
}

static struct pmucat_placement placement_of(const struct request *request)
{
	return (struct pmucat_placement){
		.size = sizeof(struct pmucat_placement),
		.cpus = parameter_value(request, "cpus"),
		.scope = parameter_value(request, "scope"),
	};
}

typedef int metric_answerer(struct pmucat *cat, const struct metric_request *question,
			    json_t **records);

static void answer_by_metric(struct request *request, struct pmucat *cat,
			     metric_answerer *answer)
{
	const char **names = parameter_values(request, "metric");
	const char **constants = parameter_values(request, "set");
	const struct metric_request question = {
		.names = names,
		.options = { .size = sizeof(question.options), .constants = constants },
		.placement = placement_of(request),
		.format = find_format(parameter_value(request, "format")),
	};
	json_t *records;
	int err = answer(cat, &question, &records);

	if (err)
		refuse_for(request, cat, err);
	else
		reply_with_records(request, records);
	json_decref(records);
	free(constants);
	free(names);
}

/* Sets *record even on failure. A spec that is refused has a record, like any other. */
typedef int spec_answerer(const struct request *request, struct pmucat *cat,
			  const char *spec, json_t **record);

static void answer_each_spec(struct request *request, struct pmucat *cat,
			     spec_answerer *answer)
{
	const char **specs = parameter_values(request, "spec");
	struct record_writer writer = begin_records(request);
	int err = 0;

	for (const char **spec = specs; !err && *spec; spec++) {
		json_t *record;

		err = answer(request, cat, *spec, &record);
		if (err && pmucat_get_error_code(cat))
			err = 0;
		if (!add_record(request, &writer, record))
			break;
	}
	finish_records(&writer);
	if (err)
		refuse_for(request, cat, err);
	free(specs);
}

static int encode_spec(const struct request *request, struct pmucat *cat,
		       const char *spec, json_t **record)
{
	const struct pmucat_placement placement = placement_of(request);

	return encode_to_record(cat, spec, &placement,
				find_format(parameter_value(request, "format")), record);
}

void answer_encode(struct request *request, struct pmucat *cat)
{
	const char *format = parameter_value(request, "format");

	if (format && !find_format(format))
		refuse(request, BAD_REQUEST, "unknown format '%s'; there are perf and c",
		       format);
	else if (has_parameter(request, "metric"))
		answer_by_metric(request, cat, metric_encoding_records);
	else
		answer_each_spec(request, cat, encode_spec);
}

static int explain_spec(const struct request *request, struct pmucat *cat,
			const char *spec, json_t **record)
{
	const struct pmucat_placement placement = placement_of(request);

	return explanation_record(cat, spec, &placement, record);
}

void answer_explain(struct request *request, struct pmucat *cat)
{
	if (has_parameter(request, "metric"))
		answer_by_metric(request, cat, metric_explanation_records);
	else
		answer_each_spec(request, cat, explain_spec);
}

static int decode_spec(const struct request *request, struct pmucat *cat,
		       const char *spec, json_t **record)
{
	(void)request;
	return decoding_record(cat, spec, record);
}

void answer_decode(struct request *request, struct pmucat *cat)
{
	answer_each_spec(request, cat, decode_spec);
}

static void plan_specs(struct request *request, struct pmucat *cat)
{
	const struct pmucat_placement placement = placement_of(request);
	const char **specs = parameter_values(request, "spec");
	json_t *records;
	int err = plan_records(cat, specs, &placement, &records);

	if (err) {
		refuse_for(request, cat, err);
	} else {
		reply_with_records(request, records);
	}
	json_decref(records);
	free(specs);
}

void answer_plan(struct request *request, struct pmucat *cat)
{
	if (has_parameter(request, "metric"))
		answer_by_metric(request, cat, metric_plan_records);
	else
		plan_specs(request, cat);
}
