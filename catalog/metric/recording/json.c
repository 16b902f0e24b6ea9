/* What `perf stat -j` and `pmucat stat --json` write: objects, alone or in arrays. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "catalog/metric/recording/recording.h"

#define LONGEST_PLACE 32

static const char *text_of(const json_t *record, const char *key)
{
	return json_string_value(json_object_get(record, key));
}

/* Leaves *number as it is if the record has none. perf quotes some numbers. */
static int read_number(struct pcat_recording *recording, const json_t *record,
		       const char *key, double *number)
{
	const json_t *value = json_object_get(record, key);
	int err = -EINVAL;

	if (!value || json_is_null(value))
		return 0;
	if (json_is_string(value))
		err = pcat_read_decimal(json_string_value(value), number);
	if (json_is_number(value) && json_number_value(value) >= 0) {
		*number = json_number_value(value);
		return 0;
	}
	return !err || err == -ENOMEM
		       ? err
		       : pcat_recording_fail(recording, "\"%s\" is no number from 0 up",
					     key);
}

/* Spells a place as perf's CSV does. place has room for that. */
static int read_place(struct pcat_recording *recording, const json_t *record, char *place,
		      struct pcat_count_line *line)
{
	static const struct {
		const char *key;
		const char *prefix;
	} parts[] = { { "cpu", "CPU" },	    { "socket", "S" }, { "node", "N" },
		      { "die", "D" },	    { "core", "C" },   { "cache", "ID" },
		      { "cluster", "CLS" }, { "thread", "" } };

	for (size_t i = 0; !line->place && i < PCAT_COUNT(parts); i++) {
		const char *text = text_of(record, parts[i].key);
		double number = NAN;
		int err;

		if (text && text[strspn(text, PCAT_DIGITS)]) {
			line->place = text;
			break;
		}
		err = read_number(recording, record, parts[i].key, &number);
		if (err)
			return err;
		if (number > INT32_MAX)
			return pcat_recording_fail(recording, "\"%s\" is too large",
						   parts[i].key);
		if (isnan(number))
			continue;
		snprintf(place, LONGEST_PLACE, "%s%" PRId32, parts[i].prefix,
			 (int32_t)number);
		line->place = place;
	}
	return 0;
}

static int read_perf_count(struct pcat_recording *recording, const json_t *record,
			   struct pcat_count_line *line)
{
	const char *text = text_of(record, "counter-value");
	double percent = 100;
	int err = text ? pcat_read_count(recording, text, &line->count)
		       : read_number(recording, record, "counter-value",
				     &line->count.value);

	if (!err)
		err = read_number(recording, record, "interval", &line->time);
	if (!err)
		err = read_number(recording, record, "pcnt-running", &percent);
	line->count.coverage = percent / 100;
	line->count.unit = text_of(record, "unit") ? text_of(record, "unit") : "";
	line->cgroup = text_of(record, "cgroup");
	return err;
}

/* Every record of a run has the same. */
static int read_target(struct pcat_recording *recording, const json_t *record)
{
	if (recording->target || !text_of(record, "target"))
		return 0;
	recording->target = text_of(record, "target");
	recording->cpus = text_of(record, "cpus");
	recording->scope = text_of(record, "scope");
	recording->is_simulated = json_is_true(json_object_get(record, "simulated"));
	if (pcat_adopt(recording->arena, &recording->target) ||
	    pcat_adopt(recording->arena, &recording->cpus) ||
	    pcat_adopt(recording->arena, &recording->scope))
		return -ENOMEM;
	return 0;
}

static int read_own_count(struct pcat_recording *recording, const json_t *record,
			  struct pcat_count_line *line)
{
	double enabled = 0;
	double running = 0;
	double raw = NAN;
	int err = read_number(recording, record, "estimate", &line->count.value);

	if (!err)
		err = read_number(recording, record, "time", &line->time);
	if (!err)
		err = read_number(recording, record, "elapsed", &line->elapsed);
	if (!err)
		err = read_number(recording, record, "enabled", &enabled);
	if (!err)
		err = read_number(recording, record, "running", &running);
	if (!err)
		err = read_number(recording, record, "raw", &raw);
	line->count.is_confined = raw == line->count.value;
	line->elapsed /= 1e9;
	line->count.coverage = running < enabled ? running / enabled : 1;
	line->count.is_unsupported =
		pcat_equal(text_of(record, "status"), "not-supported");
	line->has_own_numbering = true;
	line->spec = text_of(record, "spec");
	line->pmu = text_of(record, "pmu");
	recording->is_user_only |= json_is_true(json_object_get(record, "user_only"));
	return err ? err : read_target(recording, record);
}

static int read_record(struct pcat_recording *recording, const json_t *record)
{
	struct pcat_count_line line = { .time = NAN,
					.event = text_of(record, "event"),
					.count.value = NAN };
	bool is_perfs = json_object_get(record, "counter-value");
	char place[LONGEST_PLACE];
	int err;

	if (!line.event && (json_object_get(record, "metric") ||
			    json_object_get(record, "metric-value")))
		return 0;
	if (!line.event || !(is_perfs || json_object_get(record, "estimate")))
		return pcat_recording_fail(
			recording,
			"this is no record of `perf stat -j` or `pmucat stat --json`, which has \"event\", and \"counter-value\" or \"estimate\"");
	err = is_perfs ? read_perf_count(recording, record, &line)
		       : read_own_count(recording, record, &line);
	if (!err)
		err = read_place(recording, record, place, &line);
	return err ? err : pcat_add_count_line(recording, &line);
}

static bool has_decimal_comma(const char *start, const char *failed)
{
	while (failed > start && pcat_is_digit(failed[-1]))
		failed--;
	return failed > start + 1 && failed[-1] == ',' && pcat_is_digit(failed[-2]);
}

static void count_lines(struct pcat_recording *recording, const char *start,
			size_t length)
{
	for (size_t i = 0; i < length; i++)
		recording->line += start[i] == '\n';
}

/* Reads the object at *at, and moves past it. */
static int read_object(struct pcat_recording *recording, char **at)
{
	json_error_t error;
	json_t *record;
	int err = pcat_parse_json(*at, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL,
				  &record, &error);

	if (err)
		return err;
	if (!record) {
		count_lines(recording, *at, (size_t)error.position);
		return pcat_recording_fail(
			recording, "bad JSON: %s",
			has_decimal_comma(*at, *at + error.position)
				? "a number has a decimal comma; run perf with LC_ALL=C"
				: error.text);
	}
	err = read_record(recording, record);
	json_decref(record);
	count_lines(recording, *at, (size_t)error.position);
	*at += error.position;
	return err;
}

/* One object at a time, so that memory stays small and messages have their line. */
int pcat_read_json_counts(struct pcat_recording *recording, char *text)
{
	bool is_in_array = false;
	int err = 0;

	for (recording->line = 1; !err && *text;) {
		if (*text == '{') {
			err = read_object(recording, &text);
		} else if (*text == '#') {
			err = pcat_read_comment(recording, text);
			text += strcspn(text, "\n");
		} else if (*text == '[' && recording->counts.count) {
			err = pcat_recording_fail(
				recording,
				"a second run starts here; give each run a file of its own");
		} else if (strchr(is_in_array ? " \t\n,]" : " \t\n[", *text)) {
			is_in_array = *text == '[' || (is_in_array && *text != ']');
			recording->line += *text++ == '\n';
		} else {
			err = pcat_recording_fail(
				recording,
				"this is no JSON record; use -o FILE to keep other output apart");
		}
	}
	if (!err && is_in_array)
		return pcat_recording_fail(recording,
					   "the file ends before its last ']'");
	return err;
}
