"""The table that the benchmark prints, and the same figures as JSON."""

import json
import math
from dataclasses import asdict
from pathlib import Path
from statistics import geometric_mean, median

from .comparison import Comparison

NAME_WIDTH = 36


def print_heading(title: str) -> None:
    print(f"\n{title:{NAME_WIDTH}} {'Tessera':>12} {'peer':>12} {'':10} {'ratio':>7}  {'spread':13} pictures")


def describe_pictures(row: Comparison) -> str:
    if row.psnr is None:
        return ""
    if math.isinf(row.psnr):
        return "equal"
    return f"{row.psnr:.0f} dB" + (" DIFFER" if row.pictures_differ else "")


def print_row(row: Comparison) -> None:
    spread = f"{min(row.round_ratios):.2f}-{max(row.round_ratios):.2f}" if len(row.ours) > 1 else ""
    print(f"{row.name:{NAME_WIDTH}} {median(row.ours):9.3f} {row.unit} {median(row.theirs):9.3f} {row.unit} "
          f"{row.peer:10} {row.ratio:6.2f}x  {spread:13} {describe_pictures(row)}".rstrip(),
          *row.notes, sep="\n    ", flush=True)


def print_failure(name: str, error: Exception) -> None:
    print(f"{name:{NAME_WIDTH}} FAILED on {error}", flush=True)


def print_summary(rows: list[Comparison], attempted: int) -> None:
    """Only ratios of times have a mean."""
    if {row.unit for row in rows} != {"ms"}:
        return
    worst = min(rows, key=lambda row: row.ratio)
    print(f"geometric mean {geometric_mean(row.ratio for row in rows):.2f}x over {len(rows)} of {attempted} cases; "
          f"worst {worst.ratio:.2f}x ({worst.name})")


def write_json(path: Path, sets: dict[str, list[Comparison]]) -> None:
    def record(row: Comparison) -> dict[str, object]:
        # JSON has no infinity, which is the PSNR of equal pictures.
        return {**asdict(row), "ratio": row.ratio, "psnr": row.psnr and min(row.psnr, 999)}

    path.write_text(json.dumps({name: [record(row) for row in rows] for name, rows in sets.items()}, indent=1))
