#include "tests/support/answers.h"

#include <inttypes.h>
#include <linux/capability.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "catalog/handle/handle.h"

#define CPUS "sys/devices/system/cpu"
#define WORD_COUNT 5

static struct pcat_arena arena;
static PCAT_VECTOR(struct pmucat *) handles;
static PCAT_VECTOR(struct pmucat_configs *) lists;

static void set_privileged(bool is_privileged)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };

	assert_int_equal(syscall(SYS_capget, &header, sets), 0);
	for (size_t i = 0; i < PCAT_COUNT(sets); i++)
		sets[i].effective = is_privileged ? sets[i].permitted : 0;
	assert_int_equal(syscall(SYS_capset, &header, sets), 0);
}

void act_as_ordinary_user(void)
{
	set_privileged(false);
}

int leave_handles(void **state)
{
	while (handles.count)
		pmucat_close(handles.items[--handles.count]);
	while (lists.count)
		pmucat_configs_free(lists.items[--lists.count]);
	handles.capacity = lists.capacity = 0;
	handles.items = NULL;
	lists.items = NULL;
	pcat_arena_release(&arena);
	set_privileged(true);
	return leave_scratch(state);
}

static void write_siblings(const char *folder, const char *file, int cpu, int size)
{
	if (size)
		write_file(text_of("%s/%s", folder, file),
			   text_of("%d-%d\n", cpu - cpu % size,
				   cpu - cpu % size + size - 1));
}

void write_topology(const char *root, struct topology topology)
{
	write_tree(root, text_of(CPUS "/online: 0-%d", topology.cpus - 1));
	for (int cpu = 0; cpu < topology.cpus; cpu++) {
		const char *folder = text_of("%s/" CPUS "/cpu%d", root, cpu);

		write_tree(folder, text_of("topology/physical_package_id: %d",
					   36 + 8406 * (cpu / topology.socket)));
		if (topology.die)
			write_tree(folder, text_of("topology/die_id: %d",
						   cpu % topology.socket / topology.die));
		if (topology.l3)
			write_tree(folder, "cache/index3/level: 3");
		write_siblings(folder, "cache/index3/shared_cpu_list", cpu, topology.l3);
		write_siblings(folder, "topology/cluster_cpus_list", cpu,
			       topology.cluster);
		write_siblings(folder, "topology/thread_siblings_list", cpu,
			       topology.core);
		if (topology.node && cpu % topology.node == 0)
			write_siblings(text_of("%s/sys/devices/system/node/node%d", root,
					       cpu / topology.node),
				       "cpulist", cpu, topology.node);
	}
}

void write_box(const char *root, const char *name, int type, const char *mask)
{
	const char *folder = text_of("%s/sys/bus/event_source/devices/%s", root, name);

	write_tree(folder, text_of("type: %d\n"
				   "format/event: config:0-7\n"
				   "format/umask: config:8-15\n"
				   "events/reads: event=0x4,umask=0x3",
				   type));
	if (mask)
		write_tree(folder, text_of("cpumask: %s", mask));
}

void write_intel_cpuinfo(const char *root, int model)
{
	write_file(text_of("%s/proc/cpuinfo", root),
		   text_of("processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\n"
			   "model\t\t: %d\nstepping\t: 4\n",
			   model));
}

static void write_core(const char *name, int type)
{
	write_tree(text_of("tree/sys/bus/event_source/devices/%s", name),
		   text_of("type: %d\n"
			   "format/event: config:0-7\n"
			   "format/umask: config:8-15\n"
			   "format/edge: config:18\n"
			   "format/any: config:21\n"
			   "format/inv: config:23\n"
			   "format/cmask: config:24-31\n"
			   "events/instructions: event=0xc0",
			   type));
}

static void write_common_parts(void)
{
	write_topology("tree", (struct topology){ .cpus = 8, .socket = 4, .node = 2 });
	write_tree("tree", "PMU/software/type: 1\n"
			   "PMU/tracepoint/type: 2\n"
			   "PMU/breakpoint/type: 5\n"
			   "sys/kernel/tracing/events/sched/sched_switch/id: 300");
}

void write_server(void)
{
	write_common_parts();
	write_core("cpu", 4);
	write_tree("tree", "PMU/cpu/format/ldlat: config1:0-15\n"
			   "PMU/cpu/events/mem-loads: event=0xcd,umask=0x1,ldlat=3");
	write_box("tree", "uncore_imc_0", 20, "0,4");
	write_box("tree", "uncore_imc_1", 21, "0,4");
}

void write_hybrid(void)
{
	write_common_parts();
	write_core("cpu_core", 4);
	write_core("cpu_atom", 10);
	write_tree("tree", "PMU/cpu_core/cpus: 0-3\n"
			   "PMU/cpu_core/format/ldlat: config1:0-15\n"
			   "PMU/cpu_core/events/slots: event=0,umask=0x4\n"
			   "PMU/cpu_atom/cpus: 4-7");
}

int try_open(struct pmucat_options options, struct pmucat **cat)
{
	int err;

	options.size = sizeof(options);
	err = pmucat_open(&options, cat);
	assert_int_equal(pcat_append(&arena, &handles, *cat), 0);
	return err;
}

struct pmucat *must_open(struct pmucat_options options)
{
	struct pmucat *cat;

	if (try_open(options, &cat))
		fail_msg("%s", pmucat_get_error(cat));
	return cat;
}

struct pmucat *open_tree(const char *lines)
{
	write_tree("tree", lines);
	return must_open(
		(struct pmucat_options){ .root = "tree", .flags = PMUCAT_NO_CATALOG });
}

struct pmucat *open_server(const char *lines)
{
	write_server();
	return open_tree(lines);
}

struct pmucat *open_hybrid(const char *lines)
{
	write_hybrid();
	return open_tree(lines);
}

struct pmucat *open_as_host(struct pmucat_options options)
{
	struct pmucat *cat;

	options.size = sizeof(options);
	assert_int_equal(pcat_handle_new(&options, &cat), 0);
	assert_int_equal(pcat_append(&arena, &handles, cat), 0);
	cat->host_root = "tree";
	if (pmucat_refresh(cat))
		fail_msg("%s", pmucat_get_error(cat));
	return cat;
}

static struct pmucat_configs *try_encode(struct pmucat *cat, const char *spec,
					 const char *cpus, const char *scope)
{
	const struct pmucat_placement placement = { sizeof(placement), cpus, scope };
	struct pmucat_configs *configs = NULL;

	if (!pmucat_encode(cat, spec, cpus || scope ? &placement : NULL, &configs))
		assert_int_equal(pcat_append(&arena, &lists, configs), 0);
	return configs;
}

struct pmucat_configs *configs_of(struct pmucat *cat, const char *spec, const char *cpus,
				  const char *scope)
{
	struct pmucat_configs *configs = try_encode(cat, spec, cpus, scope);

	if (!configs)
		fail_msg("%s: %s", spec, pmucat_get_error(cat));
	return configs;
}

static const char *describe_members(const struct perf_event_attr *attr)
{
	const struct {
		const char *name;
		uint64_t value;
	} members[] = {
		{ "bp_type", attr->bp_type },
		{ attr->freq ? "freq" : "period", attr->sample_period },
		{ "-user", attr->exclude_user },
		{ "-kernel", attr->exclude_kernel },
		{ "-hv", attr->exclude_hv },
		{ "-idle", attr->exclude_idle },
		{ "-host", attr->exclude_host },
		{ "-guest", attr->exclude_guest },
		{ "precise", attr->precise_ip },
		{ "pinned", attr->pinned },
		{ "exclusive", attr->exclusive },
	};
	const char *text = "";

	for (size_t i = 0; i < PCAT_COUNT(members); i++) {
		if (members[i].value)
			text = text_of("%s %s", text, members[i].name);
		if (members[i].value > 1)
			text = text_of("%s=%" PRIu64, text, members[i].value);
	}
	return text;
}

static const char *describe_open(const struct pmucat_config *config)
{
	/* The kernel's ABI, in 64-bit words. */
	static const size_t places[WORD_COUNT] = { 1, 7, 8, 16, 17 };
	union {
		struct perf_event_attr attr;
		uint64_t words[32];
	} whole;
	const char *text;

	assert_int_equal(pmucat_fill_attr(NULL, config, &whole.attr, sizeof(whole)), 0);
	text = text_of("%s %u 0x%" PRIx64, pmucat_config_get_pmu(config), whole.attr.type,
		       whole.words[places[0]]);
	for (int word = 1; word < WORD_COUNT; word++) {
		if (whole.words[places[word]])
			text = text_of("%s config%d=0x%" PRIx64, text, word,
				       whole.words[places[word]]);
	}
	return text_of("%s%s @%s", text, describe_members(&whole.attr),
		       pmucat_config_get_cpus(config));
}

const char *placed_opens(struct pmucat *cat, const char *spec, const char *cpus,
			 const char *scope)
{
	const struct pmucat_configs *configs = try_encode(cat, spec, cpus, scope);
	const char *code = pmucat_get_error_code(cat);
	const char *text = "";

	if (!configs)
		return text_of("%s: %s", code ? code : "failure", pmucat_get_error(cat));
	for (size_t i = 0; i < pmucat_configs_get_count(configs); i++)
		text = text_of("%s%s%s", text, i ? "; " : "",
			       describe_open(pmucat_configs_get(configs, i)));
	return text;
}

const char *spec_warnings(struct pmucat *cat, const char *spec, const char *cpus,
			  const char *scope)
{
	const struct pmucat_configs *configs = configs_of(cat, spec, cpus, scope);
	const char *text = "";

	for (size_t i = 0; pmucat_configs_get_warning(configs, i); i++)
		text = text_of("%s%s\n", text, pmucat_configs_get_warning(configs, i));
	return text;
}

const char *handle_warnings(const struct pmucat *cat)
{
	const char *text = "";

	for (size_t i = 0; pmucat_get_warning(cat, i); i++)
		text = text_of("%s%s\n", text, pmucat_get_warning(cat, i));
	return text;
}

uint64_t next_random(uint64_t *seed)
{
	*seed ^= *seed << 13;
	*seed ^= *seed >> 7;
	*seed ^= *seed << 17;
	return *seed;
}
