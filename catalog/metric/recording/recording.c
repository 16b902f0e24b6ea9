#include "catalog/metric/recording/recording.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/encode/tool_events.h"

#define LONGEST_NUMBER 64
#define NANOSECONDS 1e9

/* "1,234" is refused: it may mean 1234, and perf never prints three decimals. */
int pcat_read_decimal(const char *text, double *number)
{
	const char *comma = strchr(text, ',');
	size_t length = strlen(text);
	char copy[LONGEST_NUMBER];

	if (!pcat_is_digit(*text) || length >= sizeof(copy) ||
	    text[strspn(text, PCAT_DIGITS ".,eE+-")] || (comma && strlen(comma + 1) == 3))
		return -EINVAL;
	memcpy(copy, text, length + 1);
	if (comma)
		copy[comma - text] = '.';
	return pcat_parse_real(copy, number);
}

int pcat_read_count(struct pcat_recording *recording, const char *text,
		    struct pcat_recorded_count *count)
{
	int err;

	count->value = NAN;
	count->is_unsupported = pcat_equal_nocase(text, "<not supported>");
	if (count->is_unsupported || pcat_equal_nocase(text, "<not counted>"))
		return 0;
	err = pcat_read_decimal(text, &count->value);
	if (!err || err == -ENOMEM)
		return err;
	return pcat_recording_fail(
		recording, "'%.40s' is no count%s", text,
		pcat_is_digit(*text) ? "; write it without thousands separators" : "");
}

int pcat_read_comment(struct pcat_recording *recording, const char *line)
{
	if (!recording->counts.count || !pcat_after_prefix(line, "# started on"))
		return 0;
	return pcat_recording_fail(
		recording,
		"a second run of perf starts here; give each run a file of its own");
}

static int find_interval(struct pcat_recording *recording, double time)
{
	struct pcat_recorded_interval added = { .time = time, .seconds = NAN };
	size_t count = recording->intervals.count;
	double last = count ? recording->intervals.items[count - 1].time : 0;

	if (count && (last == time || (isnan(last) && isnan(time))))
		return 0;
	if (time < last || (count && isnan(last)))
		return pcat_recording_fail(
			recording,
			"the time goes back, as if a second run starts here; give each run a file of its own");
	return pcat_append(recording->arena, &recording->intervals, added);
}

/* If the line is a clock's, sets count->clock and turns the value into seconds. */
static void read_clock(const struct pcat_count_line *line,
		       struct pcat_recorded_count *count)
{
	const char *event = line->spec ? line->spec : line->event;
	const char *in_pmu = pcat_after_prefix(event, "tool/");

	for (int clock = PCAT_DURATION_TIME; clock < PCAT_CLOCK_COUNT; clock++) {
		const char *rest = pcat_after_prefix_nocase(in_pmu ? in_pmu : event,
							    pcat_tool_event_name(clock));

		if (!rest || !strchr(":/", *rest))
			continue;
		count->clock = clock;
		count->value /= pcat_equal(count->unit, "msec") ? 1e3 : NANOSECONDS;
	}
}

/* perf gives duration_time only for the first place, and it holds for them all. */
static void take_length(struct pcat_recorded_interval *interval,
			const struct pcat_count_line *line,
			const struct pcat_recorded_count *count)
{
	if (line->elapsed > 0 && isnan(interval->seconds))
		interval->seconds = line->elapsed;
	if (count->clock == PCAT_DURATION_TIME && !(interval->seconds > 0) &&
	    !isnan(count->value))
		interval->seconds = count->value;
}

/* perf's places, by their last part: CPU3, S0, N1, S0-D0, S0-D0-C3 and so on. */
static void understand_label(struct pcat_recorded_place *place)
{
	static const struct {
		const char *prefix;
		enum pcat_level level;
	} parts[] = {
		{ "CPU", PCAT_LEVEL_CPU }, { "S", PCAT_LEVEL_SOCKET },
		{ "N", PCAT_LEVEL_NODE },  { "D", PCAT_LEVEL_DIE },
		{ "ID", PCAT_LEVEL_L3 },   { "CLS", PCAT_LEVEL_CLUSTER },
		{ "C", PCAT_LEVEL_CORE },
	};
	const char *dash = strrchr(place->label, '-');

	place->number = -1;
	place->level = *place->label ? PCAT_LEVEL_CPU : PCAT_LEVEL_HOST;
	place->is_of_tasks = *place->label;
	for (size_t i = 0; i < PCAT_COUNT(parts); i++) {
		const char *digits = pcat_after_prefix(dash ? dash + 1 : place->label,
						       parts[i].prefix);
		uint64_t number;

		if (!digits || pcat_parse_digits(digits, 10, &number) ||
		    number > INT32_MAX)
			continue;
		place->level = parts[i].level;
		place->is_of_tasks = false;
		if (!dash && i < 3)
			place->number = (int64_t)number;
	}
}

static int find_place(struct pcat_recording *recording,
		      const struct pcat_count_line *line,
		      const struct pcat_recorded_place **found)
{
	struct pcat_arena *arena = recording->arena;
	const char *label = line->place ? line->place : "";
	struct pcat_recorded_place *place;

	if (line->cgroup && *line->cgroup)
		label = pcat_format(arena, "%s%scgroup %s", label, *label ? " " : "",
				    line->cgroup);
	*found = label ? pcat_map_get(&recording->places_by_label, label) : NULL;
	if (*found)
		return 0;
	if (recording->places.count == PCAT_MAX_RECORDED_PLACES)
		return pcat_recording_fail(recording, "more than the limit of %d places",
					   PCAT_MAX_RECORDED_PLACES);
	*found = place = pcat_new(arena, struct pcat_recorded_place);
	if (!place || !label || pcat_adopt(arena, &label) ||
	    pcat_map_put(arena, &recording->places_by_label, label, place))
		return -ENOMEM;
	place->position = recording->places.count;
	place->label = label;
	place->is_package_id = !line->has_own_numbering;
	understand_label(place);
	place->is_of_tasks |= line->cgroup && *line->cgroup;
	return pcat_append(arena, &recording->places, place);
}

/* Without merging, perf writes "NAME [PMU]". */
static int split_name(struct pcat_arena *arena, const char *key,
		      struct pcat_recorded_event *event)
{
	char *name = pcat_copy(arena, key);
	char *bracket = name ? strstr(name, " [") : NULL;

	if (bracket && pcat_has_suffix(name, "]")) {
		name[strlen(name) - 1] = '\0';
		*bracket = '\0';
		event->pmu = bracket + strlen(" [");
	}
	event->name = name;
	return name ? 0 : -ENOMEM;
}

static int find_event(struct pcat_recording *recording,
		      const struct pcat_count_line *line,
		      const struct pcat_recorded_event **found)
{
	struct pcat_arena *arena = recording->arena;
	const char *key = line->pmu
				  ? pcat_format(arena, "%s [%s]", line->event, line->pmu)
				  : line->event;
	struct pcat_recorded_event *event;

	*found = key ? pcat_map_get(&recording->events_by_name, key) : NULL;
	if (*found)
		return 0;
	if (recording->events.count == PCAT_MAX_RECORDED_EVENTS)
		return pcat_recording_fail(recording, "more than the limit of %d events",
					   PCAT_MAX_RECORDED_EVENTS);
	*found = event = pcat_new(arena, struct pcat_recorded_event);
	if (!event || !key || pcat_adopt(arena, &key) || split_name(arena, key, event) ||
	    pcat_map_put(arena, &recording->events_by_name, key, event))
		return -ENOMEM;
	event->position = recording->events.count;
	event->spec = line->spec;
	return pcat_adopt(arena, &event->spec)
		       ? -ENOMEM
		       : pcat_append(arena, &recording->events, event);
}

int pcat_add_count_line(struct pcat_recording *recording,
			const struct pcat_count_line *line)
{
	struct pcat_recorded_count count = line->count;
	int err = find_interval(recording, line->time);

	if (err)
		return err;
	count.interval = recording->intervals.count - 1;
	read_clock(line, &count);
	take_length(&recording->intervals.items[count.interval], line, &count);
	if (count.clock == PCAT_DURATION_TIME)
		return 0;
	count.order = recording->counts.count;
	if (count.unit && !*count.unit)
		count.unit = "";
	else if (pcat_adopt(recording->arena, &count.unit))
		return -ENOMEM;
	err = find_place(recording, line, &count.place);
	if (!err && !count.clock)
		err = find_event(recording, line, &count.event);
	return err ? err : pcat_append(recording->arena, &recording->counts, count);
}

static int compare_counts(const void *left, const void *right)
{
	const struct pcat_recorded_count *first = left;
	const struct pcat_recorded_count *second = right;

	if (first->interval != second->interval)
		return first->interval < second->interval ? -1 : 1;
	if (first->place != second->place)
		return first->place->position < second->place->position ? -1 : 1;
	return first->order < second->order ? -1 : 1;
}

/*
 * Intervals tell their own length. The first may follow one that was cut off the file, so
 * it is taken to start at 0 only if it is not much longer than the second.
 */
static void infer_durations(struct pcat_recording *recording)
{
	struct pcat_recorded_interval *intervals = recording->intervals.items;
	size_t count = recording->intervals.count;

	for (size_t i = 0; i < count; i++) {
		double length = intervals[i].time - (i ? intervals[i - 1].time : 0);
		bool is_doubtful = !i && count > 2 &&
				   length > 1.5 * (intervals[1].time - intervals[0].time);

		if (isnan(intervals[i].seconds) && !is_doubtful)
			intervals[i].seconds = length;
	}
}

/* perf 6.1 gives the command's CPU time as if it were the first of several places'. */
static void drop_commands_times(struct pcat_recording *recording)
{
	const struct pcat_recorded_place *timed = NULL;

	pcat_for_each(count, &recording->counts) {
		if (!count->clock || isnan(count->value))
			continue;
		if (timed && timed != count->place)
			return;
		timed = count->place;
	}
	if (!timed || !timed->is_package_id || recording->places.count == 1)
		return;
	pcat_for_each(count, &recording->counts) {
		if (count->clock)
			count->value = NAN;
	}
}

static bool is_json(const char *text)
{
	for (;; text += strcspn(text, "\n")) {
		text += strspn(text, " \t\n");
		if (*text != '#')
			return *text == '{' || *text == '[';
	}
}

int pcat_read_recording(struct pcat_recording *recording, const char *path)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	int err = pcat_read_text(recording->diag, path, PCAT_MAX_TEXT_FILE, &text);

	recording->path = strcmp(path, "-") ? path : "standard input";
	if (!err && text.length && strstr(text.bytes, "Performance counter stats for"))
		return pcat_fail(
			recording->diag, -EINVAL,
			"%s is perf's output for people; record with `perf stat -x,` or `perf stat -j`",
			recording->path);
	if (!err && text.length)
		err = is_json(text.bytes) ? pcat_read_json_counts(recording, text.bytes)
					  : pcat_read_csv_counts(recording, text.bytes);
	if (!err && !recording->intervals.count)
		return pcat_fail(recording->diag, -EINVAL, "%s holds no counts",
				 recording->path);
	infer_durations(recording);
	drop_commands_times(recording);
	pcat_sort(&recording->counts, compare_counts);
	return err;
}
