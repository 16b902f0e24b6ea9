/* Bounds on input, far above real use. docs/limits.md lists them for users. */
#pragma once

#define PCAT_MAX_CPU 65535
#define PCAT_MAX_PMUS 65536
#define PCAT_MAX_GPUS 64
#define PCAT_MAX_SPEC_LENGTH 65536
#define PCAT_MAX_ALIAS_DEPTH 16
#define PCAT_MAX_ALIAS_STEPS 4096
#define PCAT_MAX_SYSFS_FILE ((size_t)256 << 10)
#define PCAT_MAX_DIRECTORY_ENTRIES 200000
#define PCAT_MAX_TEXT_FILE ((size_t)64 << 20)
#define PCAT_MAX_SPEC_FILE ((size_t)16 << 20)
#define PCAT_MAX_YAML_FILE ((size_t)16 << 20)
#define PCAT_MAX_YAML_DEPTH 32
#define PCAT_MAX_YAML_NODES 1000000
#define PCAT_MAX_EXTENDS_DEPTH 16
#define PCAT_MAX_MACHINE_SIZE ((size_t)128 << 20)
#define PCAT_MAX_MOCK_SIZE ((size_t)2000 << 20)
