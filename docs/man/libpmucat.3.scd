libpmucat(3)

# NAME

libpmucat - turn event names into perf_event_attr values and CPUs, and count

# SYNOPSIS

```
#include <pmucat.h>

int pmucat_open(const struct pmucat_options *options, struct pmucat **cat);
int pmucat_encode(struct pmucat *cat, const char *spec,
                  const struct pmucat_placement *placement,
                  struct pmucat_configs **configs);
int pmucat_fill_attr(struct pmucat *cat, const struct pmucat_config *config,
                     struct perf_event_attr *attr, size_t size);
int pmucat_config_next_cpu(const struct pmucat_config *config, int after);
const char *pmucat_get_error(const struct pmucat *cat);
void pmucat_configs_free(struct pmucat_configs *configs);
void pmucat_close(struct pmucat *cat);
```

Build with *pkg-config --cflags --libs pmucat*, or with CMake's
*find_package(pmucat)*.

# DESCRIPTION

*pmucat_open*() gives a handle for one machine, by default this host.
*pmucat_encode*() turns a spec, as in *pmucat*(1), into one config for each PMU
that counts it. *pmucat_fill_attr*() and *pmucat_config_next_cpu*() give what
*perf_event_open*(2) needs. *pmucat_counters_open*() opens, groups and scales the
events for you, on this host or, after *pmucat_simulation_open*(), on any machine.

The library does whatever *pmucat*(1) does. The header describes every function,
with its ownership and errors.

A handle is a consistent view, which changes only in *pmucat_refresh*(). One
thread uses it at a time, and separate handles are independent. The library never
prints, exits, starts a thread or sets the environment.

# RETURN VALUE

A function that returns *int* gives 0 or a negative errno. *pmucat_get_error*()
then has the reason, and *pmucat_get_error_code*() a stable code if a spec was
refused. *pmucat_open*() sets the handle even when it fails; close it either way.

The functions that end in *\_next_cpu* differ: they give the next CPU after the one
that is passed, or -1 after the last. Pass -1 for the first.

# SEE ALSO

*pmucat*(1), *perf_event_open*(2), and the examples in share/doc/pmucat/examples.
