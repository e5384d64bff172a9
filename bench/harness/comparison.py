"""Runs one case on every driver and reduces the runs to a ratio."""

import math
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeVar

from .cases import Case
from .drivers import Driver, RunFailed, in_full_precision

T = TypeVar("T")

# Correct drivers differ in filtering and rounding, which an alpha test magnifies to nearly this much.
LOWEST_PSNR = 25.0


@dataclass
class Comparison:
    name: str
    unit: str
    ours: list[float]  # One figure for each round.
    theirs: list[float]
    peer: str  # The fastest of the peers.
    notes: list[str]
    psnr: float | None = None  # In decibels; None if the pictures were not compared.

    @property
    def ratio(self) -> float:
        return median(self.theirs) / median(self.ours)

    @property
    def round_ratios(self) -> list[float]:
        return [theirs / ours for ours, theirs in zip(self.ours, self.theirs)]

    @property
    def pictures_differ(self) -> bool:
        return self.psnr is not None and self.psnr < LOWEST_PSNR


def on(driver: Driver, action: Callable[[Driver], T]) -> T:
    try:
        return action(driver)
    except RunFailed as error:
        raise RunFailed(f"{driver.name}: {error}") from error


def compare_speed(case: Case, ours: Driver, peers: list[Driver], rounds: int) -> Comparison:
    """The first peer must run the case. Any other that cannot is left out, with a note."""
    drivers = [ours, *peers]
    figures: dict[str, list[float]] = {driver.name: [] for driver in drivers}
    notes = []
    for _ in range(rounds):
        for driver in list(drivers):
            try:
                figures[driver.name].append(on(driver, case.measure))
            except RunFailed as error:
                if driver not in peers[1:]:
                    raise
                drivers.remove(driver)
                notes.append(f"left out {error}")
        drivers.reverse()  # So that a machine that is slowing down or speeding up favours nobody.
    best = min((peer.name for peer in peers if peer in drivers), key=lambda name: median(figures[name]))
    return Comparison(case.name, case.unit, figures[ours.name], figures[best], best, notes)


def compare_pictures(case: Case, ours: Driver, peer: Driver, pictures: Path) -> float | None:
    """The peak signal-to-noise ratio of the two pictures, which are left in a folder under `pictures`."""
    if case.picture is None:
        return None
    draw = case.picture
    folder = pictures / re.sub(r"\W+", "-", case.name)
    shutil.rmtree(folder, ignore_errors=True)
    for driver in ours, peer:
        (folder / driver.name).mkdir(parents=True)
    pair = [on(driver, lambda each: draw(each, folder / each.name)) for driver in (ours, in_full_precision(peer))]
    done = subprocess.run(["compare", "-metric", "RMSE", *map(str, pair), "null:"], capture_output=True, text=True)
    error = re.search(r"\((\S+)\)$", done.stderr)
    if not error:
        raise RunFailed(done.stderr.strip())
    return -20 * math.log10(float(error[1])) if float(error[1]) else math.inf
