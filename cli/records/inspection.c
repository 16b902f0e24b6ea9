#include "cli/records/inspection.h"

#include <stdlib.h>

#include "cli/records/metrics.h"

int search_records(struct pmucat *cat, const char *query,
		   const struct pmucat_filter *filter, size_t limit, json_t **records)
{
	struct pmucat_metrics *metrics = NULL;
	struct pmucat_events *events;
	int err = pmucat_search_events(cat, query, filter, &events);

	*records = new_array();
	if (err)
		return err;
	for (size_t i = 0; i < pmucat_events_get_count(events) && (!limit || i < limit);
	     i++)
		append(*records, event_record(pmucat_events_get(events, i)));
	pmucat_events_free(events);
	if (limit && json_array_size(*records) == limit)
		return 0;
	err = pmucat_search_metrics(cat, query, filter, &metrics);
	for (size_t i = 0; !err && i < pmucat_metrics_get_count(metrics) &&
			   (!limit || json_array_size(*records) < limit);
	     i++) {
		json_t *record = metric_record(pmucat_metrics_get(metrics, i));

		put_string(record, "kind", "metric");
		append(*records, record);
	}
	pmucat_metrics_free(metrics);
	return err;
}

static json_t *field_record(const struct pmucat_field *field)
{
	json_t *record = new_object();

	put_string(record, "name", pmucat_field_get_name(field));
	put_string(record, "word", word_names[pmucat_field_get_word(field)]);
	put_string(record, "bits", pmucat_field_get_bits(field));
	put_hex(record, "mask", pmucat_field_get_mask(field));
	put_hex(record, "value", pmucat_field_get_value(field));
	return record;
}

static json_t *strings_array(const struct pmucat_encoding *encoding,
			     const char *(*get)(const struct pmucat_encoding *, size_t))
{
	json_t *array = new_array();

	for (size_t i = 0; get(encoding, i); i++)
		append(array, new_string(get(encoding, i)));
	return array;
}

/* What explain and decode both tell of an encoding. */
static json_t *words_record(const struct pmucat_encoding *encoding)
{
	int64_t type = pmucat_encoding_get_type(encoding);
	json_t *record = new_object();
	json_t *fields = new_array();
	json_t *stray = new_object();

	put_string(record, "spec", pmucat_encoding_get_spec(encoding));
	put_string(record, "pmu", pmucat_encoding_get_pmu(encoding));
	put(record, "instances", strings_array(encoding, pmucat_encoding_get_instance));
	put_integer_or_null(record, "type", type);
	for (size_t word = 0; pmucat_encoding_has_attr(encoding) && word < CONFIG_WORDS;
	     word++) {
		if (!word || pmucat_encoding_get_word(encoding, word))
			put_hex(record, word_names[word],
				pmucat_encoding_get_word(encoding, word));
		if (pmucat_encoding_get_stray_bits(encoding, word))
			put_hex(stray, word_names[word],
				pmucat_encoding_get_stray_bits(encoding, word));
	}
	put_string(record, "terms", pmucat_encoding_get_terms(encoding));
	for (size_t i = 0; pmucat_encoding_get_field(encoding, i); i++)
		append(fields, field_record(pmucat_encoding_get_field(encoding, i)));
	put(record, "fields", fields);
	put(record, "stray_bits", stray);
	put(record, "notes", strings_array(encoding, pmucat_encoding_get_note));
	return record;
}

static json_t *left_out_records(const struct pmucat_inspection *inspection)
{
	json_t *records = new_array();
	const char *reason;
	const char *pmus;

	for (size_t i = 0;
	     (pmus = pmucat_inspection_get_left_out(inspection, i, &reason)); i++) {
		json_t *record = new_object();

		put_string(record, "pmus", pmus);
		put_string(record, "reason", reason);
		append(records, record);
	}
	return records;
}

static json_t *origin_record(const struct pmucat_origin *origin)
{
	json_t *record = event_record(pmucat_origin_get_event(origin));

	json_object_del(record, "spec");
	put_string(record, "table", pmucat_origin_get_table(origin));
	put_string(record, "status", pmucat_origin_get_status(origin));
	put_string_if_set(record, "detail", pmucat_origin_get_detail(origin));
	return record;
}

static json_t *explained_record(const struct pmucat_encoding *encoding)
{
	json_t *record = words_record(encoding);
	json_t *sources = new_array();

	put_string(record, "cpus", pmucat_encoding_get_cpus(encoding));
	put_string(record, "domain", pmucat_encoding_get_domain(encoding));
	put(record, "event", event_record(pmucat_encoding_get_event(encoding)));
	for (size_t i = 0; pmucat_encoding_get_origin(encoding, i); i++)
		append(sources, origin_record(pmucat_encoding_get_origin(encoding, i)));
	put(record, "sources", sources);
	return record;
}

/* Some configs have no such form, and the rest of the explanation stands without it. */
static void put_formatted(json_t *record, const char *key, struct pmucat *cat,
			  const struct pmucat_configs *configs,
			  int (*format)(struct pmucat *, const struct pmucat_configs *,
					char **))
{
	char *text = NULL;

	if (!format(cat, configs, &text))
		put_string(record, key, text);
	free(text);
}

int explanation_record(struct pmucat *cat, const char *spec,
		       const struct pmucat_placement *placement, json_t **record)
{
	struct pmucat_inspection *inspection;
	const struct pmucat_configs *configs;
	json_t *encodings;
	int err = pmucat_explain(cat, spec, placement, &inspection);

	if (err) {
		*record = refusal_record(cat, spec);
		return err;
	}
	configs = pmucat_inspection_get_configs(inspection);
	*record = encoding_record(spec, configs);
	encodings = new_array();
	for (size_t i = 0; pmucat_inspection_get_encoding(inspection, i); i++)
		append(encodings,
		       explained_record(pmucat_inspection_get_encoding(inspection, i)));
	put(*record, "encodings", encodings);
	put(*record, "left_out", left_out_records(inspection));
	put_formatted(*record, "perf", cat, configs, pmucat_configs_format_perf);
	put_formatted(*record, "c", cat, configs, pmucat_configs_format_c);
	pmucat_inspection_free(inspection);
	return 0;
}

static void add_matches(json_t *record, const struct pmucat_encoding *encoding,
			size_t position)
{
	const struct pmucat_match *match;

	for (size_t i = 0; (match = pmucat_encoding_get_match(encoding, i)); i++) {
		json_t *event = event_record(pmucat_match_get_event(match));
		const char *list =
			pmucat_match_is_exact(match) ? "matches" : "near_matches";

		put_string_if_set(event, "added_terms",
				  pmucat_match_get_added_terms(match));
		put_integer(event, "encoding", (int64_t)position);
		append(json_object_get(record, list), event);
	}
}

int decoding_record(struct pmucat *cat, const char *spec, json_t **record)
{
	const struct pmucat_encoding *encoding;
	struct pmucat_inspection *inspection;
	int err = pmucat_decode(cat, spec, &inspection);

	if (err) {
		*record = refusal_record(cat, spec);
		return err;
	}
	*record = new_object();
	put_string(*record, "spec", spec);
	put(*record, "matches", new_array());
	put(*record, "near_matches", new_array());
	put(*record, "encodings", new_array());
	for (size_t i = 0; (encoding = pmucat_inspection_get_encoding(inspection, i));
	     i++) {
		append(json_object_get(*record, "encodings"), words_record(encoding));
		add_matches(*record, encoding, i);
	}
	put(*record, "left_out", left_out_records(inspection));
	pmucat_inspection_free(inspection);
	return 0;
}
