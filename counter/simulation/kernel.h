/*
 * A simulated kernel for any machine, behind the system-call seam. events.c opens and
 * reads events, scheduler.c lets time pass, and simulation.c has the rest of the seam
 * and the public calls. Its clock moves only when it is told to.
 */
#pragma once

#include "base/system.h"
#include "catalog/plan/demands.h"
#include "counter/simulation/scenario.h"

struct pcat_simulated_pmu {
	struct pcat_supply supply;
	bool refuses_exclusion;
	bool needs_exclude_guest;
};

struct pcat_simulated_event {
	int fd;
	bool is_open;
	uint64_t serial; /* the order of opening */
	struct perf_event_attr attr;
	struct pcat_code code;
	struct pcat_demand demand;
	pid_t pid; /* -1 for a whole CPU, and for a cgroup */
	int cpu;
	struct pcat_simulated_event *leader; /* itself, for a leader */
	struct pcat_simulated_event *next;   /* in its group, or among the closed */

	bool is_enabled;
	bool is_lost; /* it is pinned, and found no counter */
	bool is_dead; /* its CPU went offline */
	uint64_t enabled;
	uint64_t running;

	/* Its value is settled_value, plus its rate over the time it has run since. */
	uint64_t settled_value;
	uint64_t settled_running;
	const struct pcat_rate *rate; /* NULL if the default holds */
	double default_rate;
};

/* A group that wants the counters of one PMU on one CPU. */
struct pcat_contender {
	struct pcat_simulated_event *leader;
	const struct pcat_pmu *pmu;
	int cpu;
	uint64_t running; /* its share of the time that is passing */
};

struct pmucat_simulation {
	struct pcat_system system;
	size_t references; /* its owner's, and one for each set of counters */
	struct pcat_arena arena;
	const struct pcat_machine *machine;
	const char *kind;
	struct pcat_simulated_pmu *pmus; /* in the machine's order */
	struct pcat_scenario scenario;
	/* These use the handle that is opening counters, and go when it is done. */
	struct pcat_constraints constraints;
	struct pcat_arena constraint_arena;

	uint64_t now;
	uint64_t rotation_ns; /* how long each turn of the groups lasts */
	size_t phase;	      /* the position of the one in force */
	PCAT_VECTOR(struct pcat_simulated_event *) events; /* by descriptor */
	struct pcat_simulated_event *closed;		   /* to use again */
	size_t open_count;
	uint64_t last_serial;
	/* Room for all the events, so that time can pass without an allocation. */
	PCAT_VECTOR(struct pcat_contender) contenders;

	/* The one file under /proc that is open. */
	char file_text[96];
	size_t file_offset;
};

/* Events get the descriptors from PCAT_FIRST_EVENT_FD up. */
enum {
	PCAT_SIMULATED_FILE_FD = 3,
	PCAT_SIMULATED_FOLDER_FD,
	PCAT_FIRST_EVENT_FD,
};
/* The process has stdin, stdout and stderr open. */
#define PCAT_STANDARD_DESCRIPTORS 3

#define pcat_for_each_member(member, leader) /* NOLINTNEXTLINE(*-macro-parentheses) */ \
	for (struct pcat_simulated_event *member = (leader); (member);                 \
	     (member) = (member)->next)

static inline struct pcat_phase *
pcat_current_phase(const struct pmucat_simulation *kernel)
{
	return &kernel->scenario.phases.items[kernel->phase];
}

/* simulation.c */

/* A kernel for the handle's machine, with an empty scenario. */
int pcat_simulation_new(struct pmucat *cat, struct pmucat_simulation **result);
/* Call it before a handle opens counters. Fails if that has another machine. */
int pcat_simulation_serve(struct pmucat_simulation *kernel, struct pmucat *cat);

/* events.c */

/* NULL unless the descriptor is an open event. */
struct pcat_simulated_event *
pcat_find_simulated_event(const struct pmucat_simulation *kernel, int fd);
/* The system calls on events. */
int pcat_simulate_open(void *context, struct perf_event_attr *attr, pid_t pid, int cpu,
		       int group_fd, unsigned long flags);
int pcat_simulate_ioctl(void *context, int fd, unsigned long request, uintptr_t argument);
ssize_t pcat_simulate_read(struct pmucat_simulation *kernel, int fd, void *bytes,
			   size_t size);
int pcat_simulate_close(struct pmucat_simulation *kernel, int fd);
/* Makes each member of the leader's group a group of its own. */
void pcat_dissolve_group(struct pcat_simulated_event *leader);

/* rates.c */

uint64_t pcat_simulated_value(const struct pcat_simulated_event *event);
/* Gives the event the rate that holds now, looking at the phases from first on. */
void pcat_update_rate(const struct pmucat_simulation *kernel,
		      struct pcat_simulated_event *event, size_t first);
/* Whether the scenario tells what the open event counts, wherever it will run. */
bool pcat_simulation_has_rate(const struct pmucat_simulation *kernel, int fd,
			      bool is_gauge);

/* scheduler.c */

/* Adds the group's enabled members to the schedule: all of them, or none. */
bool pcat_schedule_group(struct pcat_schedule *schedule,
			 struct pcat_simulated_event *leader);
/* Whether the group of that leader would get counters, if time passed. */
bool pcat_simulation_would_run(struct pmucat_simulation *kernel, int fd);
/* Lets time pass, and follows the timeline. */
void pcat_simulation_run(struct pmucat_simulation *kernel, uint64_t ns);
/* Brings the events up to date with the current phase. */
void pcat_apply_phase(struct pmucat_simulation *kernel);
/* Starts the events that wait for their process to call exec. */
void pcat_simulate_exec(struct pmucat_simulation *kernel);
