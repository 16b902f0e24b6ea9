#!/usr/bin/env python3
"""Resolves events, and counts metrics for each socket, through libpmucat and ctypes.

    ./count.py -m spr-2s -e imc/cas_count_read/
    ./count.py -m spr-2s -s ../agent/intel.yaml cpu.ipc memory.read_bandwidth
    sudo ./count.py cpu.ipc
"""
import argparse
import contextlib
import itertools
import math
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_int64, c_void_p, sizeof
from typing import NamedTuple, TypeVar

from libpmucat import PER_SOCKET, TARGET_CPUS, CounterOptions, Options, lib, string_array

Item = TypeVar("Item")


class PmucatError(OSError):
    """The errno of a call that failed, with the library's reason."""


class Config(NamedTuple):
    pmu: str
    type: int
    words: tuple[int, ...]  # config, config1, config2 and config3
    cpus: str


class Value(NamedTuple):
    metric: str
    pmu: str  # on a hybrid CPU, a metric has a value for each kind of core
    socket: int | None  # None for the whole machine
    number: float | None  # None if it has no value, and the reason then says why
    unit: str
    reason: str


def check(result: int, get_error: Callable[[c_void_p], bytes], owner: c_void_p) -> None:
    if result < 0:
        raise PmucatError(-result, os.fsdecode(get_error(owner)) or os.strerror(-result))


def check_errno(result: int) -> None:
    """For the few calls that leave no message."""
    if result < 0:
        raise PmucatError(-result, os.strerror(-result))


def items(get: Callable[[c_void_p, int], Item | None], owner: c_void_p) -> Iterator[Item]:
    """Walks one of the library's lists, which give NULL past their end."""
    for position in itertools.count():
        item = get(owner, position)
        if item is None:
            return
        yield item


@contextlib.contextmanager
def open_machine(name: str | None = None) -> Iterator[c_void_p]:
    """A handle for a stored or stock machine, or for the host."""
    machine = None if name is None else os.fsencode(name)
    options = Options(size=sizeof(Options), machine=machine)
    cat = c_void_p()
    try:
        # A handle that failed to open holds the reason, and must be closed too.
        check(lib.pmucat_open(byref(options), byref(cat)), lib.pmucat_get_error, cat)
        yield cat
    finally:
        lib.pmucat_close(cat)


def copy_config(config: int) -> Config:
    return Config(
        pmu=os.fsdecode(lib.pmucat_config_get_pmu(config)),
        type=lib.pmucat_config_get_type(config),
        words=tuple(lib.pmucat_config_get_word(config, word) for word in range(4)),
        cpus=os.fsdecode(lib.pmucat_config_get_cpus(config)),
    )


def resolve(cat: c_void_p, spec: str) -> list[Config]:
    """One config for each kind of core, or each uncore box, that has the event."""
    configs = c_void_p()
    result = lib.pmucat_encode(cat, os.fsencode(spec), None, byref(configs))
    check(result, lib.pmucat_get_error, cat)
    try:
        return list(map(copy_config, items(lib.pmucat_configs_get, configs)))
    finally:
        lib.pmucat_configs_free(configs)


def copy_value(value: int) -> Value:
    metric = lib.pmucat_value_get_metric(value)
    number = lib.pmucat_value_get_number(value)
    socket = c_int64(-1)
    lib.pmucat_value_get_part(value, byref(socket))
    return Value(
        metric=os.fsdecode(lib.pmucat_metric_get_name(metric)),
        pmu=os.fsdecode(lib.pmucat_value_get_pmu(value)),
        socket=None if socket.value < 0 else socket.value,
        number=None if math.isnan(number) else number,
        unit=os.fsdecode(lib.pmucat_metric_get_unit(metric)),
        reason=os.fsdecode(lib.pmucat_value_get_reason(value)),
    )


def count(
    cat: c_void_p, metrics: Sequence[str], seconds: int, simulation_file: str | None = None
) -> list[Value]:
    """Counts on every CPU, for real unless there is a simulation file."""
    simulation, counters, values = c_void_p(), c_void_p(), c_void_p()
    try:
        if simulation_file is not None:
            path = os.fsencode(simulation_file)
            result = lib.pmucat_simulation_open(cat, path, byref(simulation))
            check(result, lib.pmucat_get_error, cat)
        options = CounterOptions(size=sizeof(CounterOptions), target=TARGET_CPUS,
                                 simulation=simulation, metrics=string_array(metrics))
        result = lib.pmucat_counters_open(cat, None, byref(options), byref(counters))
        check(result, lib.pmucat_get_error, cat)

        check(lib.pmucat_counters_start(counters), lib.pmucat_counters_get_error, counters)
        for _ in range(seconds):
            if simulation:
                check_errno(lib.pmucat_simulation_advance(simulation, 10**9))
            else:
                time.sleep(1)
        check(lib.pmucat_counters_stop(counters), lib.pmucat_counters_get_error, counters)

        for warning in map(os.fsdecode, items(lib.pmucat_counters_get_warning, counters)):
            warnings.warn(warning, stacklevel=2)
        check_errno(lib.pmucat_counters_evaluate_parts(counters, PER_SOCKET, byref(values)))
        return list(map(copy_value, items(lib.pmucat_values_get, values)))
    finally:
        # Each of these takes NULL.
        lib.pmucat_values_free(values)
        lib.pmucat_counters_close(None, counters)
        lib.pmucat_simulation_close(simulation)


def format_config(config: Config) -> str:
    words = "".join(f" config{position or ''}={word:#x}"
                    for position, word in enumerate(config.words) if word or not position)
    return f"{config.pmu}: type={config.type}{words} on CPUs {config.cpus}"


def format_value(value: Value) -> str:
    place = "" if value.socket is None else f" on socket {value.socket}"
    pmu = f" [{value.pmu}]" if value.pmu else ""
    result = value.reason if value.number is None else f"{value.number:g} {value.unit}"
    return f"{value.metric}{pmu}{place}: {result}".rstrip()


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-m", "--machine", help="a stored or stock machine")
    parser.add_argument("-e", "--event", action="append", default=[], help="to resolve")
    parser.add_argument("-s", "--simulate", metavar="FILE", help="count at these rates")
    parser.add_argument("-n", "--seconds", type=int, default=1, help="how long to count")
    parser.add_argument("metrics", nargs="*", metavar="METRIC", help="to count")
    arguments = parser.parse_args()
    if not arguments.event and not arguments.metrics:
        parser.error("name an event or a metric")
    if arguments.seconds < 1:
        parser.error("count for at least one second")
    try:
        with open_machine(arguments.machine) as cat:
            for spec in arguments.event:
                print(*map(format_config, resolve(cat, spec)), sep="\n")
            if arguments.metrics:
                values = count(cat, arguments.metrics, arguments.seconds, arguments.simulate)
                print(*map(format_value, values), sep="\n")
    except PmucatError as error:
        print(f"error: {error.strerror}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
