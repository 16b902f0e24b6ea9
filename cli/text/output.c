#include "cli/text/output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void print_safely(FILE *file, const char *text)
{
	flockfile(file);
	for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
		/* U+0080 to U+009F are controls too. */
		bool is_high_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;

		if (is_high_control)
			fprintf(file, "\\x%02x", *++at);
		else if ((*at < ' ' && *at != '\n') || *at == 0x7f)
			fprintf(file, "\\x%02x", *at);
		else
			putc_unlocked(*at, file);
	}
	funlockfile(file);
}

void complain(const char *format, ...)
{
	va_list args;
	char *message;

	va_start(args, format);
	if (vasprintf(&message, format, args) < 0)
		message = NULL;
	va_end(args);
	fflush(stdout);
	fputs("pmucat: ", stderr);
	print_safely(stderr, message ? message : "out of memory");
	fputc('\n', stderr);
	free(message);
}

bool wants_colour(FILE *file)
{
	const char *refusal = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");

	return isatty(fileno(file)) && !(refusal && *refusal) &&
	       !(terminal && !strcmp(terminal, "dumb"));
}
