/* What the completion scripts offer. They only split the line and quote the result. */
#include <stdlib.h>
#include <string.h>

#include "cli/records/json.h"
#include "cli/session.h"
#include "cli/text/output.h"

struct completion {
	struct invocation line; /* the command and options that are typed already */
	const char *word;	/* at the cursor */
	const char *part;	/* the end of the word, which an offer replaces */
	json_t *offered;
};

static void offer(struct completion *completion, const char *name, const char *suffix)
{
	char *word;

	if (strncasecmp(name, completion->part, strlen(completion->part)))
		return;
	word = format_text("%.*s%s%s", (int)(completion->part - completion->word),
			   completion->word, name, suffix);
	if (!json_object_get(completion->offered, word)) {
		put_bool(completion->offered, word, true);
		print_safely(stdout, word);
		putchar('\n');
	}
	free(word);
}

/* Makes the part start after the last of those characters. */
static void skip_past(struct completion *completion, const char *separators)
{
	for (const char *at = completion->part; (at = strpbrk(at, separators));)
		completion->part = ++at;
}

static void offer_words(struct completion *completion, const char *words)
{
	char *copy = must(strdup(words));

	for (char *rest = copy; rest;)
		offer(completion, strsep(&rest, " |"), "");
	free(copy);
}

static void offer_commands(struct completion *completion)
{
	for (const struct command_group *group = command_groups; group->task; group++) {
		for (const struct command *const *each = group->commands; *each; each++)
			offer(completion, (*each)->name, "");
	}
}

static void offer_options(struct completion *completion,
			  const struct command_option *options)
{
	for (; options && options->name; options++) {
		char *name = format_text("--%s", options->name);

		offer(completion, name, "");
		free(name);
	}
}

static void offer_some_machines(struct completion *completion, bool with_stock)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	const struct pmucat_machine *machine;
	struct pmucat_machines *machines;

	if (open_handle(&completion->line, PMUCAT_NO_MACHINE, &cat) ||
	    pmucat_list_machines(cat, &machines))
		return;
	for (size_t i = 0; (machine = pmucat_machines_get(machines, i)); i++) {
		if (with_stock || strcmp(pmucat_machine_get_location(machine), "stock"))
			offer(completion, pmucat_machine_get_name(machine), "");
	}
	pmucat_machines_free(machines);
}

static void offer_machines(struct completion *completion)
{
	offer_some_machines(completion, true);
}

static void offer_stored_machines(struct completion *completion)
{
	offer_some_machines(completion, false);
}

static void offer_pmus(struct completion *completion, struct pmucat *cat,
		       const char *suffix)
{
	static const char prefix[] = "uncore_";
	const struct pmucat_pmu *pmu;
	struct pmucat_pmus *pmus;

	if (pmucat_list_pmus(cat, NULL, &pmus))
		return;
	for (size_t i = 0; (pmu = pmucat_pmus_get(pmus, i)); i++) {
		const char *family = pmucat_pmu_get_family(pmu);

		offer(completion, family, suffix);
		if (*completion->part && !strncmp(family, prefix, strlen(prefix)))
			offer(completion, family + strlen(prefix), suffix);
		if (strlen(completion->part) > strlen(family))
			offer(completion, pmucat_pmu_get_name(pmu), suffix);
	}
	pmucat_pmus_free(pmus);
}

static void offer_families(struct completion *completion)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;

	if (!open_handle(&completion->line, 0, &cat))
		offer_pmus(completion, cat, "");
}

/* pmu is NULL outside slashes. */
static void offer_events(struct completion *completion, struct pmucat *cat,
			 const char *pmu)
{
	const struct pmucat_filter filter = {
		.size = sizeof(filter),
		.pattern = *completion->part ? completion->part : NULL,
		.pmu = pmu,
	};
	struct pmucat_events *events;

	if (pmucat_list_events(cat, &filter, &events))
		return;
	for (size_t i = 0; i < pmucat_events_get_count(events); i++)
		offer(completion, pmucat_event_get_name(pmucat_events_get(events, i)),
		      pmu ? "/" : "");
	pmucat_events_free(events);
}

static void offer_names(struct completion *completion)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;

	if (!open_handle(&completion->line, 0, &cat))
		offer_events(completion, cat, NULL);
}

static void offer_terms(struct completion *completion, struct pmucat *cat,
			const char *name)
{
	static const char *const common[] = { "config", "config1", "config2", "cpu",
					      "name",	"period",  "freq" };
	const struct pmucat_pmu *pmu;
	struct pmucat_pmus *pmus;
	const char *field;
	const char *bits;

	if (pmucat_list_pmus(cat, name, &pmus))
		return;
	for (size_t i = 0; (pmu = pmucat_pmus_get(pmus, i)); i++) {
		for (size_t j = 0; (field = pmucat_pmu_get_format(pmu, j, &bits)); j++)
			offer(completion, field, "=");
	}
	for (size_t i = 0; pmucat_pmus_get_count(pmus) && i < COUNT_OF(common); i++)
		offer(completion, common[i], "=");
	pmucat_pmus_free(pmus);
}

/* Returns the PMU whose slashes are open at the end of the spec, or NULL; free() it. */
static char *find_open_pmu(const char *spec)
{
	const char *start = spec;
	const char *slash = NULL;

	for (const char *at = spec; *at; at++) {
		if (*at == '/' && strncmp(start, "mem:", strlen("mem:")))
			slash = slash ? NULL : at;
		else if (!slash && (*at == ',' || *at == '{'))
			start = at + 1;
	}
	return slash ? must(strndup(start, slash - start)) : NULL;
}

static void offer_specs(struct completion *completion)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	char *pmu;

	if (open_handle(&completion->line, 0, &cat))
		return;
	pmu = find_open_pmu(completion->part);
	skip_past(completion, pmu ? ",/" : ",{");
	if (!pmu || completion->part[-1] == '/')
		offer_events(completion, cat, pmu);
	if (pmu)
		offer_terms(completion, cat, pmu);
	else
		offer_pmus(completion, cat, "/");
	free(pmu);
}

static void offer_metrics(struct completion *completion)
{
	SCOPED_HANDLE struct pmucat *cat = NULL;
	const struct pmucat_metric *metric;
	struct pmucat_metrics *metrics;
	const char *group;

	if (open_handle(&completion->line, 0, &cat) ||
	    pmucat_list_metrics(cat, NULL, NULL, &metrics))
		return;
	skip_past(completion, ",");
	for (size_t i = 0; (metric = pmucat_metrics_get(metrics, i)); i++) {
		offer(completion, pmucat_metric_get_name(metric), "");
		for (size_t j = 0; (group = pmucat_metric_get_group(metric, j)); j++)
			offer(completion, group, "");
	}
	pmucat_metrics_free(metrics);
}

/* What an option's value, or else a command's argument, can be. Others are files. */
static const struct {
	const char *place;
	void (*offer)(struct completion *completion);
	const char *words;
} choices[] = {
	{ "--machine", offer_machines, NULL },
	{ "--event", offer_specs, NULL },
	{ "--metric", offer_metrics, NULL },
	{ "--pmu", offer_families, NULL },
	{ "--scope", NULL, "host socket: die: node:" },
	{ "--origin", NULL, "captured modelled" },
	{ "--format", NULL, "text json csv prometheus" },
	{ "encode", offer_specs, NULL },
	{ "explain", offer_specs, NULL },
	{ "decode", offer_specs, NULL },
	{ "plan", offer_specs, NULL },
	{ "list", offer_names, NULL },
	{ "metrics", offer_metrics, NULL },
	{ "pmus", offer_families, NULL },
	{ "forget", offer_stored_machines, NULL },
	{ "diff", offer_machines, NULL },
	{ "check", offer_machines, NULL },
	{ "help", offer_commands, NULL },
	{ "update", NULL, "intel linux arm arm-telemetry mali" },
};

static void offer_for(struct completion *completion, const char *place)
{
	for (size_t i = 0; i < COUNT_OF(choices); i++) {
		if (strcmp(choices[i].place, place))
			continue;
		if (choices[i].words)
			offer_words(completion, choices[i].words);
		else
			choices[i].offer(completion);
	}
}

static void offer_values(struct completion *completion,
			 const struct command_option *option)
{
	char *place = format_text("--%s", option->name);

	if (strchr(option->value, '|'))
		offer_words(completion, option->value);
	else
		offer_for(completion, place);
	free(place);
}

/* The text follows the dashes: "db=c.db" for a long option, or "mz16" for a letter. */
static const struct command_option *find_in(const struct command_option *options,
					    const char *text, bool is_long,
					    const char **value)
{
	for (; options && options->name; options++) {
		size_t length = strlen(options->name);

		if (!options->value || has_optional_value(options))
			continue;
		if (!is_long && *text == options->letter) {
			*value = text[1] ? text + 1 : NULL;
			return options;
		}
		if (is_long && !strncmp(text, options->name, length) &&
		    strchr("=", text[length])) {
			*value = text[length] ? text + length + 1 : NULL;
			return options;
		}
	}
	return NULL;
}

/*
 * The option with a value that the word names, or NULL. Sets *value to what the word has
 * of that value, as in --db=c.db and -mz16, or to NULL. Flags may come first, as in -jm.
 */
static const struct command_option *find_option(const struct invocation *line,
						const char *word, const char **value)
{
	bool is_long = !strncmp(word, "--", 2);

	if (*word != '-')
		return NULL;
	for (const char *text = word + (is_long ? 2 : 1); *text; text++) {
		const struct command_option *option =
			find_in(global_options, text, is_long, value);

		if (!option && line->command)
			option = find_in(line->command->options, text, is_long, value);
		if (option || is_long)
			return option;
	}
	return NULL;
}

static void complete_word(struct completion *completion)
{
	const struct command *command = completion->line.command;
	const char *value = NULL;
	const struct command_option *option =
		find_option(&completion->line, completion->word, &value);

	if (option && value) {
		completion->part = value;
		offer_values(completion, option);
	} else if (*completion->word == '-') {
		offer_options(completion, command ? command->options : NULL);
		offer_options(completion, global_options);
	} else if (command) {
		offer_for(completion, command->name);
	} else {
		offer_commands(completion);
	}
}

static void complete_line(struct completion *completion, char *const *words, size_t count)
{
	struct invocation *line = &completion->line;

	for (size_t i = 0; i < count; i++) {
		struct given_option given = { 0 };
		bool is_argument = *words[i] != '-';

		if (!strcmp(words[i], "--") || (is_argument && line->command &&
						line->command->arguments_end_options))
			return;
		if (is_argument && !line->command)
			line->command = find_command(words[i]);
		given.option = find_option(line, words[i], &given.value);
		if (!given.option)
			continue;
		if (!given.value && i + 1 == count) {
			offer_values(completion, given.option);
			return;
		}
		if (!given.value)
			given.value = words[++i];
		line->options[line->option_count++] = given;
	}
	complete_word(completion);
}

static int run(const struct invocation *call)
{
	struct completion completion = { 0 };

	if (!call->argument_count)
		return usage_error(call, "give the words of a command line");
	completion.word = completion.part = call->arguments[call->argument_count - 1];
	completion.offered = new_object();
	completion.line.options =
		must(calloc(call->argument_count, sizeof(*completion.line.options)));
	complete_line(&completion, call->arguments, call->argument_count - 1);
	release_arguments(&completion.line);
	json_decref(completion.offered);
	return STATUS_YES;
}

const struct command complete_command = {
	.name = "complete",
	.arguments = "-- WORD...",
	.summary =
		"Print what the last word could become, for pmucat's completion scripts",
	.most_arguments = ANY_NUMBER,
	.run = run,
};
