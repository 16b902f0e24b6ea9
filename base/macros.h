/* Small macros that every folder uses. */
#pragma once

#define PCAT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PCAT_PRINTF(format_at, first_at) \
	__attribute__((format(printf, format_at, first_at)))
#define PCAT_CLEANUP(function) __attribute__((cleanup(function)))
