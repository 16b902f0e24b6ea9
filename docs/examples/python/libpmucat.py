"""The part of pmucat.h that count.py needs, declared for ctypes.

PMUCAT_LIBRARY names the library's file where the dynamic loader would not find it.
"""
import ctypes
import os
from collections.abc import Sequence
from ctypes import (POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint32,
                    c_uint64, c_void_p)

TARGET_CPUS = 3
PER_SOCKET = 1


class Options(ctypes.Structure):
    """struct pmucat_options. Its size lets later releases add members."""

    _fields_ = [
        ("size", c_size_t),
        ("root", c_char_p),
        ("machine", c_char_p),
        ("catalog", c_char_p),
        ("alias_files", POINTER(c_char_p)),
        ("flags", c_uint64),
    ]


class CounterOptions(ctypes.Structure):
    """struct pmucat_counter_options."""

    _fields_ = [
        ("size", c_size_t),
        ("target", c_int),
        ("pid", c_int),
        ("cpus", c_char_p),
        ("scope", c_char_p),
        ("cgroup", c_char_p),
        ("simulation", c_void_p),
        ("flags", c_uint64),
        ("metrics", POINTER(c_char_p)),
        ("constants", POINTER(c_char_p)),
    ]


OBJECT = c_void_p
OUTPUT = POINTER(c_void_p)

# Each function's result and arguments. Without these, ctypes cuts pointers to an int.
PROTOTYPES: dict[str, tuple[type | None, list[type]]] = {
    "open": (c_int, [POINTER(Options), OUTPUT]),
    "close": (None, [OBJECT]),
    "get_error": (c_char_p, [OBJECT]),
    "encode": (c_int, [OBJECT, c_char_p, OBJECT, OUTPUT]),
    "configs_free": (None, [OBJECT]),
    "configs_get": (OBJECT, [OBJECT, c_size_t]),
    "config_get_pmu": (c_char_p, [OBJECT]),
    "config_get_type": (c_uint32, [OBJECT]),
    "config_get_word": (c_uint64, [OBJECT, c_size_t]),
    "config_get_cpus": (c_char_p, [OBJECT]),
    "simulation_open": (c_int, [OBJECT, c_char_p, OUTPUT]),
    "simulation_close": (None, [OBJECT]),
    "simulation_advance": (c_int, [OBJECT, c_uint64]),
    "counters_open": (c_int, [OBJECT, POINTER(c_char_p), POINTER(CounterOptions), OUTPUT]),
    "counters_close": (c_int, [OBJECT, OBJECT]),
    "counters_start": (c_int, [OBJECT]),
    "counters_stop": (c_int, [OBJECT]),
    "counters_get_error": (c_char_p, [OBJECT]),
    "counters_get_warning": (c_char_p, [OBJECT, c_size_t]),
    "counters_evaluate_parts": (c_int, [OBJECT, c_int, OUTPUT]),
    "values_free": (None, [OBJECT]),
    "values_get": (OBJECT, [OBJECT, c_size_t]),
    "value_get_metric": (OBJECT, [OBJECT]),
    "value_get_number": (c_double, [OBJECT]),
    "value_get_pmu": (c_char_p, [OBJECT]),
    "value_get_reason": (c_char_p, [OBJECT]),
    "value_get_part": (c_char_p, [OBJECT, POINTER(c_int64)]),
    "metric_get_name": (c_char_p, [OBJECT]),
    "metric_get_unit": (c_char_p, [OBJECT]),
}


def load() -> ctypes.CDLL:
    library = ctypes.CDLL(os.environ.get("PMUCAT_LIBRARY", "libpmucat.so.1"))
    for name, (result, arguments) in PROTOTYPES.items():
        function = getattr(library, f"pmucat_{name}")
        function.restype = result
        function.argtypes = arguments
    return library


def string_array(texts: Sequence[str]) -> "ctypes.Array[c_char_p]":
    """An array of C strings that ends in NULL."""
    return (c_char_p * (len(texts) + 1))(*map(os.fsencode, texts), None)


lib = load()
