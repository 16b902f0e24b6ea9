/* Bounds on input, far above real use. docs/limits.md lists them for users. */
#pragma once

#define PCAT_MAX_CPU 65535
#define PCAT_MAX_PMUS 65536
#define PCAT_MAX_GPUS 64
#define PCAT_MAX_SPEC_LENGTH 65536
#define PCAT_MAX_GLOBS 256 /* of tracepoints, in one call */
#define PCAT_MAX_GLOB_LENGTH 512
#define PCAT_MAX_GLOB_MATCHES 8192
#define PCAT_MAX_QUERY_LENGTH 1024
#define PCAT_MAX_ALIAS_DEPTH 16
#define PCAT_MAX_ALIAS_STEPS 4096
#define PCAT_MAX_FORMULA_LENGTH 1048576
#define PCAT_MAX_FORMULA_NESTING 100
#define PCAT_MAX_FORMULA_DEPTH 500 /* in operations, with the metrics that it uses */
#define PCAT_MAX_METRIC_PARAMETER 1024
#define PCAT_MAX_METRIC_VALUES 2000000
#define PCAT_MAX_RECORDED_EVENTS 10000
#define PCAT_MAX_RECORDED_PLACES 10000
#define PCAT_MAX_PLANNED_EVENTS 8192 /* on one PMU */
/* The kernel reads at most 16 KiB from a group: three words, and two for each member. */
#define PCAT_MAX_GROUP_MEMBERS 1022
/* For all the searches of one plan; but each may take the least. */
#define PCAT_MAX_PLAN_STEPS 4000000
#define PCAT_LEAST_PLAN_STEPS 50000
#define PCAT_MAX_SYSFS_FILE ((size_t)256 << 10)
#define PCAT_MAX_DIRECTORY_ENTRIES 200000
#define PCAT_MAX_TEXT_FILE ((size_t)64 << 20)
#define PCAT_MAX_SPEC_FILE ((size_t)16 << 20)
#define PCAT_MAX_YAML_FILE ((size_t)16 << 20)
#define PCAT_MAX_YAML_DEPTH 32
#define PCAT_MAX_YAML_NODES 1000000
#define PCAT_MAX_JSON_VALUES 2000000
#define PCAT_MAX_XML_DEPTH 16
#define PCAT_MAX_XML_ELEMENTS 1000000
#define PCAT_MAX_EXTENDS_DEPTH 16
#define PCAT_MAX_MACHINE_SIZE ((size_t)128 << 20)
#define PCAT_MAX_MOCK_SIZE ((size_t)2000 << 20)
#define PCAT_MAX_IMPORT_BYTES ((size_t)1 << 30)
#define PCAT_MAX_IMPORT_FILES 50000
#define PCAT_MAX_IMPORT_DEPTH 8
#define PCAT_MAX_IMPORT_EVENTS 1000000
#define PCAT_MAX_IMPORT_SELECTORS 5000
#define PCAT_MAX_IMPORT_NAME 512
#define PCAT_MAX_ARCHIVE_MEMBERS 500000
#define PCAT_MAX_ARCHIVE_BYTES (4ULL << 30) /* unpacked */
#define PCAT_MAX_ARCHIVE_TABLES ((size_t)512 << 20)
#define PCAT_MAX_ARCHIVE_PATH 512
#define PCAT_MAX_MAP_LINE 4096
#define PCAT_MAX_COUNTERS 256
#define PCAT_MAX_SIMULATED_RATES 32768 /* one for each event and PMU */
#define PCAT_MAX_SIMULATED_CHANGES 4096
#define PCAT_MAX_SIMULATED_RATE 1e15
#define PCAT_MAX_SIMULATED_SECONDS 1e9
#define PCAT_MAX_CACHE_BYTES ((size_t)512 << 20)
#define PCAT_MAX_CACHE_FILES 1000
#define PCAT_MAX_CACHE_DAYS 30
