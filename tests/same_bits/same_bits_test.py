"""Benchmark scenes and random draws give the same bits on every back end, instruction set and thread count."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from build_tree import BIN, BUILD

SIZE = "203x141"  # Several tiles, and not a whole number of tiles, blocks or quads.
SCENES = ["bench-scenes", "--size", SIZE, "--seconds", "0", "--precision"]
CPU_FLAGS = set(Path("/proc/cpuinfo").read_text().split())
FLAGS_NEEDED: dict[str, set[str]] = {
    "portable": set(), "avx2": {"avx2", "fma"}, "avx512": {"avx512bw", "avx512dq", "avx512vl"}}
NAMES = {"interpreter": "interpreter", "jit": "jit", "portable": "", "avx2": "avx2", "avx512": "avx-512"}


class SameBits(unittest.TestCase):
    def hashes(self, command: list[str], backend: str, isa: str, threads: int) -> dict[str, str]:
        settings = {"TESSERA_BACKEND": backend, "TESSERA_ISA": isa, "TESSERA_THREADS": str(threads)}
        output = subprocess.check_output(
            [BIN / command[0], *command[1:]],
            env={**os.environ, **settings, "LD_LIBRARY_PATH": str(BUILD / "lib")}, text=True, timeout=300)
        results = [json.loads(line) for line in output.splitlines()]
        self.assertRegex(results[0]["renderer"].lower(),
                         f"^tessera.*{NAMES[backend]}.*{NAMES[isa]}.* {threads} thread")
        return {result["scene"]: result["hash"] for result in results}

    def check(self, command: list[str], thread_counts: list[int]) -> None:
        reference = self.hashes(command, "interpreter", "portable", 1)
        self.assertEqual(len(set(reference.values())), len(reference), "two scenes drew the same picture")
        back_ends = [("interpreter", "portable"), ("interpreter", "avx2"), ("interpreter", "avx512"),
                     ("jit", "avx2"), ("jit", "avx512")]
        for (backend, isa), threads in zip(back_ends, thread_counts, strict=True):
            with self.subTest(backend=backend, isa=isa, threads=threads):
                if not FLAGS_NEEDED[isa] <= CPU_FLAGS:
                    self.skipTest(f"this CPU has no {isa}")
                hashes = self.hashes(command, backend, isa, threads)
                self.assertEqual([scene for scene in reference if hashes[scene] != reference[scene]], [])

    def test_highp(self) -> None:
        self.check([*SCENES, "highp"], [3, 1, 2, 7, 1])

    def test_mediump(self) -> None:
        self.check([*SCENES, "mediump"], [2, 7, 1, 1, 3])

    def test_random_draws(self) -> None:
        self.check(["random-draws"], [2, 3, 1, 5, 2])


if __name__ == "__main__":
    unittest.main()
