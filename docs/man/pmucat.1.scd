pmucat(1)

# NAME

pmucat - find PMUs, and turn event names into perf_event_attr values and CPUs

# SYNOPSIS

*pmucat* [_OPTION_...] _COMMAND_ [_ARGUMENT_...]

# DESCRIPTION

pmucat tells what can be counted on a Linux machine, and what to pass to
*perf_event_open*(2) on which CPUs. It answers for this host, for a sysfs tree,
for a machine file, or for a stored or stock machine.

# OPTIONS

These go before or after the command.

*--sysroot* _PATH_
	Answer for this folder with sys/ and proc/, or for this machine file.

*-m*, *--machine* _NAME_
	Answer for a stored machine, else for a stock one.

*--db* _FILE_
	Use this catalog.

*--aliases* _FILE_
	Read more aliases and events. It may be repeated.

*-j*, *--json*
	Print one JSON array of records. Scripts may rely on it; the text layout
	may change.

*-h*, *--help*
	Show help for pmucat or for the command, as *pmucat help* [_COMMAND_] does.

*-V*, *--version*
	Show the version.

# FINDING EVENTS

*pmus* [*--verbose*] [*--unfold*] [_PATTERN_]
	Show the PMUs, folded by family. *--verbose* (*-v*) adds formats and caps.

*list* [*--pmu* _WORD_] [*--source* _NAME_] [*--all*] [*--group*] [*--probe*] [_PATTERN_]
	List usable events, by a part of the name or by a glob. *--all* adds
	deprecated and unavailable ones, with the reason. *--group* folds names by
	the part before the first dot. *--probe* opens each one on this host.

*search* [*--limit* _N_] [*--pmu* _WORD_] [*--source* _NAME_] [*--all*] _WORD_...
	Find events and metrics by words in their names and descriptions, best first.

# ENCODING

*--file* (*-f*) reads one spec on each line, from standard input for *-*; a
*#* at a line's start or after a blank starts a comment. The boxes of a family
share a row where they agree, and *--unfold* shows each.
*--cpus* (*-C*) keeps what counts for those CPUs. *--scope* keeps what lies in
*host*, *socket:*_N_, *die:*_N_ or *node:*_N_.

*encode* [*--file* _FILE_] [*--cpus* _LIST_] [*--scope* _SCOPE_] [*--format* *perf*|*c*] _SPEC_...
	Give each attr and the CPUs to open it on. *--format* prints a string for
	*perf stat -e*, or C initialisers.

*explain* [*--cpus* _LIST_] [*--scope* _SCOPE_] _SPEC_...
	Draw the fields over the config bits, and show every source that has the
	name, which of them won and where they disagree.

*decode* [*--file* _FILE_] _SPEC_...
	Turn a raw value or a list of terms back into terms and names.

*plan* [*--file* _FILE_] [*--cpus* _LIST_] [*--scope* _SCOPE_] _SPEC_...
	Split events into the fewest groups that fit the counters, opening nothing.

# METRICS

*--metric* (*-M*) takes metrics, groups of them and globs, with commas between, and
may be repeated. *encode*, *explain*, *plan* and *check* take it in place of specs.
*--set* _NAME_=_VALUE_ gives a constant that the machine does not tell.

*metrics* [*--pmu* _WORD_] [*--source* _NAME_] [*--all*] [*--set* _NAME_=_VALUE_] [_PATTERN_]
	List usable metrics, such as *cpu.ipc*, by a part of the name, a glob or a
	group. *--all* adds the rest, with the reason.

*eval* *--metric* _NAMES_ [*--set* _NAME_=_VALUE_] _FILE_
	Compute metrics from what *perf stat* recorded with *-x,* or *-j*, or
	*pmucat stat* with *--json*. The status is 1 if a metric has no value.

# COUNTING

*stat* [*--event* _SPECS_] [*--all-cpus* | *--cpus* _LIST_ | *--scope* _SCOPE_ | *--pid* _PID_] [*--* _COMMAND_...]
	Count for a command, a process or CPUs, and return the command's status.
	*--cgroup* _CGROUP_ counts only what runs in a cgroup. *--duration* _SECONDS_
	ends the count, and sends any command SIGTERM. *--simulate* _FILE_ counts on
	any machine, on a virtual clock, at the rates in that file.

	*--metric* _NAMES_ adds the values of metrics, and *--set* _NAME_=_VALUE_ gives
	them a constant. *--topdown*[=_LEVEL_] draws the top-down tree.

	*--per-cpu*, *--per-socket*, *--per-node*, *--per-pmu* and *--per-core* (a
	GPU's) give a row for each. *--interval* _MS_ prints as it goes. *--output*
	_FILE_ takes the results in place of standard error. *--format* is text, json,
	csv or prometheus. *--human* shortens numbers with K, M and G.

*doctor*
	Explain why counting works or fails here, with the remedy.

# MACHINES

*scan* [*--name* _NAME_] [_PATH_...]
	Store the machine, or those trees and machine files. The host needs no scan.

*machines*
	List the stored and stock machines.

*forget* _NAME_...
	Remove stored machines.

*snapshot* [*--output* _FILE_] [*--name* _NAME_] [*--origin* _ORIGIN_]
	Write the machine as one YAML file.

*mock* [*--name* _NAME_] [*--origin* _ORIGIN_] _DIR_
	Write the machine as a sysfs and procfs tree, into a new or empty folder.

*diff* _A_ _B_
	Show what differs between two machines, given by name or path.

*check* [*--file* _FILE_] [*--metric* _NAMES_] [*--probe*] [_MACHINE_...]
	Check that every event, group and metric works on every machine; by
	default, on every stored one but the host. *--probe* checks the host too,
	and opens each event and group on it.

# TABLES

*update* [*--system*] [*--timeout* _SECONDS_] [_NAME_[=_URL_]...]
	Download event tables with git, and import them. The names are intel,
	linux, arm, arm-telemetry and mali; by default all but mali. A _URL_ or a
	path gives a mirror. A source that fails keeps its earlier import. The unit
	pmucat-update.timer, once enabled, does this weekly for all users.

*update* *--offline* [*--system*] [*--source-dir* _DIR_]
	Import the newest /usr/src/linux-source-\* archive, and what the installed
	perf lists. For a machine with no network, you can also update another,
	and copy its catalog.

*import* [*--cpu* _ID_] [*--pmu* _NAME_] [*--system*] _PATH_...
	Add Linux's, Intel's or Arm's events and metrics, Arm's Mali database, or
	the output of *perf list --details* or *--json*. A _PATH_ is a folder, a
	file or an archive.

*tables* [*--all*] [*--system*] [*--remove* _NAME_...]
	List the imported tables with their URL, commit and date, or remove them.

# BROWSING

*serve* [*--listen* _HOST_:_PORT_ | *unix:*_PATH_]
	Give the same answers over HTTP, by default on 127.0.0.1:7450, with a page
	to browse them. It runs *pmucat-serve*, as does the unit pmucat.service.

*help* [_COMMAND_]
	Show the commands, or one command's options.

# SPECS

```
cycles:u                           a name, with modifiers
cpu/event=0xd1,umask=0x20/k        a PMU and terms
imc/cas_count_read/                an event on a family of PMUs
r20d1                              a raw value
spr::OCR:DEMAND_DATA_RD_L3_MISS    libpfm4's own encoding
sched:sched_switch                 a tracepoint
mem:0x1000/8:w                     a breakpoint
{cycles,instructions}:u            a group
```

# EXAMPLES

Get the vendors' event tables, then find an event and its config:

```
pmucat update
pmucat search l3 miss
pmucat encode MEM_LOAD_RETIRED.L3_MISS:u
```

Ask about a machine that you do not have:

```
pmucat -m spr-2s encode --scope socket:1 imc/cas_count_read/
pmucat -m spr-2s decode 0x20d1
pmucat -m spr-2s explain -M cpu.ipc
```

Get a string for *perf stat -e*, or one value for a script:

```
pmucat -m adl-hybrid encode --format perf instructions
pmucat -m spr-2s --json encode cycles | jq -r '.[0].opens[0].cpus'
```

Count events and a metric for a command:

```
pmucat stat -e page-faults -M cpu.ipc -- make
```

Take a snapshot on each node, then check a list of events against them all:

```
pmucat snapshot -o node1.yaml
pmucat check -f events.txt node*.yaml
```

# EXIT STATUS

0 for yes. 1 for no: an event does not resolve, nothing matches, or machines
differ. 2 for bad usage, a bad file or an I/O error.

# ENVIRONMENT

*PMUCAT_DB*
	The catalog, unless *--db* is given.

*PMUCAT_SYSTEM_DB*, *PMUCAT_SYSTEM_ALIASES*
	Other places for the system's catalog and its folder of alias files.

*NO_COLOR*
	No colour on a terminal.

# FILES

$XDG_DATA_HOME/pmucat/catalog.db
	The user's catalog.

/var/lib/pmucat/catalog.db
	Tables for every user.

$XDG_CACHE_HOME/pmucat/
	The cache. Deleting it loses nothing.

\*.yaml and \*.yml in /etc/pmucat/ and $XDG_CONFIG_HOME/pmucat/
	Aliases and events.

# SEE ALSO

*libpmucat*(3), *perf_event_open*(2), *perf-stat*(1), and the manual in
share/doc/pmucat.
