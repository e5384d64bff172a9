"""What every set of benchmarks is made of."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .drivers import Driver, RunFailed


@dataclass(frozen=True)
class Plan:
    build: Path
    sizes: list[str]
    precisions: list[str]
    seconds: float


@dataclass(frozen=True)
class Case:
    name: str
    measure: Callable[[Driver], float]  # Less is better.
    # Writes a PNG that should be the same on any driver, somewhere in an empty folder, and returns its path.
    picture: Callable[[Driver, Path], Path] | None = None
    unit: str = "ms"


def last_match(pattern: str, output: str) -> str:
    """The group of the last match in a program's output."""
    matches: list[str] = re.findall(pattern, output, re.MULTILINE)
    if not matches:
        raise RunFailed(f"unexpected output: {output.strip()[-200:]!r}")
    return matches[-1]
