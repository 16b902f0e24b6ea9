#!/usr/bin/env python3
"""Tests count.py on simulated machines. It needs no root and no PMU."""
import errno
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest
from unittest import mock

import count

HERE = pathlib.Path(__file__).resolve().parent
METRICS = ["cpu.ipc", "memory.read_bandwidth"]


def simulation_file(name: str) -> str:
    return str(HERE.parent / "agent" / name)


class CountTest(unittest.TestCase):
    def setUp(self) -> None:
        """Keeps this user's tables, aliases and cache out of the test."""
        home = tempfile.TemporaryDirectory()
        self.addCleanup(home.cleanup)
        environment = mock.patch.dict(os.environ, XDG_CACHE_HOME=home.name,
                                      XDG_CONFIG_HOME=home.name,
                                      PMUCAT_DB=f"{home.name}/catalog.db")
        environment.start()
        self.addCleanup(environment.stop)

    def check_sockets(self, machine: str, rates: str, seconds: int,
                      ipc: list[float], bandwidth: list[float]) -> None:
        with count.open_machine(machine) as cat:
            values = count.count(cat, METRICS, seconds, simulation_file(rates))
        expected = {(metric, socket): number
                    for metric, numbers in zip(METRICS, (ipc, bandwidth))
                    for socket, number in enumerate(numbers)}
        self.assertEqual({(value.metric, value.socket): value.number for value in values},
                         expected)

    def test_intel_over_a_change_of_rate(self) -> None:
        # 8 controllers in a socket, and 64 bytes for each read.
        self.check_sockets("spr-2s", "intel.yaml", 2, [12e9 / 5e9, 3e9 / 5e9],
                           [8 * 1e8 * 64, 8 * 2.5e7 * 64])

    def test_amd(self) -> None:
        self.check_sockets("zen4-2s", "amd.yaml", 1, [1.5, 2.5],
                           [12 * 5e7 * 64, 12 * 1e8 * 64])

    def test_nvidia(self) -> None:
        self.check_sockets("vera-2s", "nvidia.yaml", 1, [3, 1], [2e11, 5e10])

    def test_metric_without_a_value_has_a_reason(self) -> None:
        with count.open_machine("qemu-arm64") as cat:
            values = count.count(cat, METRICS, 1, simulation_file("no-memory.yaml"))
        self.assertEqual([value.number for value in values], [0.75, 0.75, None])
        self.assertIn("memory controller", values[2].reason)

    def test_resolving_keeps_all_64_bits(self) -> None:
        with count.open_machine("vera-2s") as cat:
            configs = count.resolve(cat, "nvidia_ucf_pmu/cycles,src_rem=1/")
        words = (1 << 32, 1 << 2, 0, 0)
        self.assertEqual(configs, [("nvidia_ucf_pmu_0", 19, words, "0"),
                                   ("nvidia_ucf_pmu_1", 32, words, "88")])

    def test_refusal_has_its_errno_and_reason(self) -> None:
        with count.open_machine("spr-2s") as cat:
            with self.assertRaisesRegex(count.PmucatError, "mean 'task-clock'") as caught:
                count.resolve(cat, "task-clok")
        self.assertEqual(caught.exception.errno, errno.ENOENT)

    def test_command(self) -> None:
        output = subprocess.check_output(
            [sys.executable, "-B", str(HERE / "count.py"), "-m", "spr-2s", "-e",
             "instructions", "-s", simulation_file("intel.yaml"), "cpu.ipc"], text=True)
        self.assertEqual(output.splitlines(), ["cpu: type=4 config=0xc0 on CPUs 0-223",
                                               "cpu.ipc [cpu] on socket 0: 2",
                                               "cpu.ipc [cpu] on socket 1: 0.5"])


if __name__ == "__main__":
    unittest.main()
