#include "catalog/hardware/cpu_match.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

#define MIDR_VERSION_BITS 0x00f0000fU
#define X86_ID_DASHES 3

/* Of the "m,n" in "{m,n}", and no more than the limit. */
static uint64_t largest_bound(const char *bounds)
{
	uint64_t largest = 0;

	do {
		uint64_t bound = 0;

		if (pcat_read_digits(&bounds, 10, &bound) == -ERANGE ||
		    bound > PCAT_MAX_PATTERN_COST)
			return PCAT_MAX_PATTERN_COST;
		if (bound > largest)
			largest = bound;
	} while (*bounds++ == ',');
	return largest;
}

/* regcomp() copies what is repeated, so nested repeats multiply its time and memory. */
static const char *limit_problem(const char *pattern)
{
	uint64_t cost = 1;

	if (strlen(pattern) > PCAT_MAX_PATTERN_LENGTH)
		return "it is longer than the limit of 256 characters";
	for (const char *at = pattern; *at; at++) {
		if (*at == '\\' && at[1] && pcat_is_digit(*++at))
			return "back-references are not allowed";
		if (*at == '+' && at > pattern && strchr(")+*?}", at[-1]))
			cost *= 2;
		if (*at == '{')
			cost *= largest_bound(at + 1) + 1;
		if (cost > PCAT_MAX_PATTERN_COST)
			return "its repeat counts multiply to more than the limit of 4096";
	}
	return NULL;
}

static int compile(const char *pattern, regex_t *regex)
{
	char whole[PCAT_MAX_PATTERN_LENGTH + sizeof("^()$")];

	snprintf(whole, sizeof(whole), "^(%s)$", pattern);
	return regcomp(regex, whole, REG_EXTENDED | REG_ICASE | REG_NOSUB);
}

int pcat_check_pattern(const char *pattern, const char **problem)
{
	regex_t regex;
	int code;

	*problem = limit_problem(pattern);
	if (*problem)
		return 0;
	code = compile(pattern, &regex);
	if (code == REG_ESPACE)
		return -ENOMEM;
	if (code)
		*problem = "it is no extended regular expression";
	else
		regfree(&regex);
	return 0;
}

/* Most patterns are ruled out by their plain start, without the cost of compiling. */
static bool start_rules_out(const char *pattern, const char *text)
{
	size_t plain = strcspn(pattern, "^$.[(\\*+?{|");
	int depth = 0;

	for (const char *at = pattern + plain; *at; at++) {
		depth += (*at == '(') - (*at == ')');
		if (*at == '\\' || (*at == '|' && depth <= 0))
			return false;
	}
	if (plain && pattern[plain] && strchr("*?{", pattern[plain]))
		plain--;
	for (size_t i = 0; i < plain; i++) {
		if (pcat_lower(pattern[i]) != pcat_lower(text[i]))
			return true;
	}
	return false;
}

static int matches_either(const char *pattern, const char *text, const char *shorter)
{
	regex_t regex;
	int code;

	if (start_rules_out(pattern, text) || limit_problem(pattern))
		return 0;
	code = compile(pattern, &regex);
	if (code)
		return code == REG_ESPACE ? -ENOMEM : 0;
	/* glibc's regexec() reports a failed allocation as no match. */
	errno = 0;
	code = regexec(&regex, text, 0, NULL, 0);
	if (code == REG_NOMATCH && shorter)
		code = regexec(&regex, shorter, 0, NULL, 0);
	if (code && errno == ENOMEM)
		code = REG_ESPACE;
	regfree(&regex);
	return code == REG_ESPACE ? -ENOMEM : !code;
}

int pcat_pattern_matches(const char *pattern, const char *text)
{
	return matches_either(pattern, text, NULL);
}

int pcat_cpu_id_matches(const char *pattern, const char *cpu_id)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *without_stepping;
	int dashes = 0;

	for (const char *at = cpu_id; *at; at++)
		dashes += *at == '-';
	if (dashes != X86_ID_DASHES)
		return pcat_pattern_matches(pattern, cpu_id);
	without_stepping = pcat_copy_bytes(&arena, cpu_id, strrchr(cpu_id, '-') - cpu_id);
	return without_stepping ? matches_either(pattern, cpu_id, without_stepping)
				: -ENOMEM;
}

bool pcat_midr_matches(const char *wanted, uint32_t midr)
{
	uint64_t number;

	return midr && !pcat_parse_number(wanted, &number) && number <= UINT32_MAX &&
	       (number & PCAT_MIDR_PART_BITS) == (midr & PCAT_MIDR_PART_BITS) &&
	       (number & MIDR_VERSION_BITS) <= (midr & MIDR_VERSION_BITS);
}

int pcat_cpu_matches(const char *wanted, const struct pcat_machine *machine,
		     const struct pcat_pmu *pmu)
{
	if (machine->facts->cpu_id)
		return pcat_cpu_id_matches(wanted, machine->facts->cpu_id);
	return pcat_midr_matches(wanted, pcat_machine_midr(machine, pmu));
}
