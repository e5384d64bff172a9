"""The GL drivers under comparison. A driver is nothing but an environment to run a program in."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

Command = Sequence[str | Path]

TIMEOUT_SECONDS = 600
# Whatever else the caller has set, these would choose or tune a driver behind the benchmark's back.
FOREIGN_PREFIXES = ("TESSERA_", "LD_LIBRARY_PATH", "LD_PRELOAD", "__EGL_", "MESA_", "LP_", "GALLIUM_")


class RunFailed(Exception):
    """A program gave no usable result."""


@dataclass(frozen=True)
class Driver:
    name: str
    renderer_prefix: str
    environment: Mapping[str, str]

    def run(self, command: Command, **extra_environment: str) -> str:
        """The standard output of a command that must succeed."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN_PREFIXES)}
        try:
            done = subprocess.run(command, env={**inherited, **self.environment, **extra_environment},
                                  capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise RunFailed(str(error)) from error
        if done.returncode != 0:
            last_words = (done.stderr or done.stdout).strip().splitlines()[-1:]
            raise RunFailed(" ".join([f"{Path(command[0]).name} ended with status {done.returncode}.", *last_words]))
        return done.stdout

    def check_renderer(self, renderer: str) -> None:
        """Programs fall back to another driver without a word, so every run names its renderer."""
        if not renderer.startswith(self.renderer_prefix):
            raise RunFailed(f"ran on {renderer!r} instead")


def given(**variables: object) -> dict[str, str]:
    return {name: str(value) for name, value in variables.items() if value is not None}


def tessera(build: Path, backend: str | None, isa: str | None, threads: int | None, name: str = "Tessera") -> Driver:
    return Driver(name, "Tessera", given(LD_LIBRARY_PATH=build / "lib", TESSERA_BACKEND=backend,
                                         TESSERA_ISA=isa, TESSERA_THREADS=threads))


def system_llvmpipe(threads: int | None) -> Driver:
    return Driver("llvmpipe", "llvmpipe",
                  given(LIBGL_ALWAYS_SOFTWARE=1, GALLIUM_DRIVER="llvmpipe", LP_NUM_THREADS=threads))


def on_one_thread(driver: Driver) -> Driver:
    return replace(driver, environment={**driver.environment, "TESSERA_THREADS": "1", "LP_NUM_THREADS": "0"})


def in_full_precision(driver: Driver) -> Driver:
    """Given F16C, llvmpipe computes mediump in 16 bits, which changes noise-like pictures beyond comparing."""
    return replace(driver, environment={**driver.environment, "GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1"})


def conda_llvmpipe(prefix: Path, build: Path, threads: int | None) -> Driver:
    """conda-forge's mesalib has desktop GL only, so a shim turns ES contexts into desktop ones."""
    return Driver("conda", "llvmpipe", {
        **system_llvmpipe(threads).environment,
        **given(LD_PRELOAD=build / "bench/es-on-gl.so", LD_LIBRARY_PATH=prefix / "lib"),
        "__EGL_VENDOR_LIBRARY_FILENAMES": str(prefix / "share/glvnd/egl_vendor.d/50_mesa.json")})
