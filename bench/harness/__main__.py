"""Runs the same programs on Tessera and on llvmpipe, in turns, and prints how many times faster Tessera is.

examples:
  scripts/bench                                  glmark2's 33 scenes off screen at 1280x720
  scripts/bench --quick scenes                   our own scenes, in about a minute
  scripts/bench scenes -k terrain -k ui --size 256x256 --size 4k --isa avx2
  scripts/bench all --conda-mesa ~/mesa          after: micromamba create -p ~/mesa -c conda-forge mesalib libegl
"""

import argparse
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import drivers, glmark2, own_scenes, recordings, report
from .cases import Case, Plan
from .comparison import Comparison, compare_pictures, compare_speed
from .drivers import Driver, RunFailed

SETS: dict[str, Callable[[Plan], list[Case]]] = {
    "glmark2": partial(glmark2.cases, off_screen=True),
    "glmark2-window": partial(glmark2.cases, off_screen=False),
    "scenes": own_scenes.scene_cases,
    "startup": own_scenes.startup_cases,
    "replays": recordings.cases,
    "growth": own_scenes.growth_cases,
    "serial-share": own_scenes.serial_share_cases,
}


def size(text: str) -> str:
    pixels = {"720p": "1280x720", "1080p": "1920x1080", "4k": "3840x2160"}.get(text.lower(), text)
    if not re.fullmatch(r"[1-9]\d*x[1-9]\d*", pixels):
        raise ValueError(text)
    return pixels


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("sets", nargs="*", metavar="SET", default="glmark2", choices=[*SETS, "all"], help=f"{', '.join(SETS)}, or all")
    add("-k", "--match", action="append", metavar="TEXT", help="only cases with this in their name; repeatable")
    add("--size", action="append", type=size, help="WxH, 720p (default), 1080p or 4k; repeatable")
    add("--precision", choices=["highp", "mediump"], help="of our own scenes (default: both)")
    add("--seconds", type=float, help="length of one run (default: 1)")
    add("--rounds", type=positive, help="runs of each case on each driver (default: 3)")
    add("--quick", action="store_true", help="default to one round of 0.3 s, and compare no pictures")
    add("--backend", choices=["jit", "interpreter"], help="Tessera's back end")
    add("--isa", choices=["avx512", "avx2", "portable"], help="Tessera's instruction set")
    add("--threads", type=positive, help="for Tessera and llvmpipe alike")
    add("--conda-mesa", type=Path, metavar="PREFIX", help="also run conda-forge's llvmpipe, and take the faster")
    add("--scaling", action="store_true", help="compare with Tessera on one thread instead of llvmpipe")
    add("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build", help="the build tree")
    add("--json", type=Path, metavar="FILE", help="also write every figure here")
    arguments = parser.parse_args()
    arguments.build = arguments.build.resolve()
    if not (arguments.build / "lib/libEGL.so.1").exists():
        parser.error(f"Tessera is not built in {arguments.build}; run scripts/build")
    if arguments.conda_mesa and not (arguments.conda_mesa / "lib/libEGL_mesa.so.0").exists():
        parser.error(f"{arguments.conda_mesa} is not a conda environment with mesalib")
    return arguments


def choose_peers(arguments: argparse.Namespace) -> list[Driver]:
    if arguments.scaling:
        return [drivers.tessera(arguments.build, arguments.backend, arguments.isa, 1, name="one-thread")]
    peers = [drivers.system_llvmpipe(arguments.threads)]
    if arguments.conda_mesa:
        peers.append(drivers.conda_llvmpipe(arguments.conda_mesa.resolve(), arguments.build, arguments.threads))
    return peers


def run_set(name: str, cases: list[Case], arguments: argparse.Namespace) -> list[Comparison]:
    ours = drivers.tessera(arguments.build, arguments.backend, arguments.isa, arguments.threads)
    peers = choose_peers(arguments)
    report.print_heading(name)
    rows = []
    for case in cases:
        try:
            row = compare_speed(case, ours, peers, arguments.rounds or (1 if arguments.quick else 3))
            if not arguments.quick:
                peer = next(peer for peer in peers if peer.name == row.peer)
                row.psnr = compare_pictures(case, ours, peer, arguments.build / "bench/pictures" / name)
        except RunFailed as error:
            report.print_failure(case.name, error)
            continue
        report.print_row(row)
        rows.append(row)
    report.print_summary(rows, len(cases))
    return rows


def main() -> int:
    arguments = parse_arguments()
    plan = Plan(build=arguments.build, sizes=arguments.size or ["1280x720"],
                precisions=[arguments.precision] if arguments.precision else ["highp", "mediump"],
                seconds=arguments.seconds or (0.3 if arguments.quick else 1))
    asked = [arguments.sets] if isinstance(arguments.sets, str) else arguments.sets
    chosen = {name: [case for case in SETS[name](plan) if any(text in case.name for text in arguments.match or [""])]
              for name in (SETS if "all" in asked else asked)}
    if not any(chosen.values()):
        raise RunFailed("no case matches")

    results = {name: run_set(name, cases, arguments) for name, cases in chosen.items() if cases}
    if arguments.json:
        report.write_json(arguments.json, results)
    if not arguments.quick:
        print(f"\nThe pictures are in {arguments.build / 'bench/pictures'}.")
    good = sum(not row.pictures_differ for rows in results.values() for row in rows)
    return 0 if good == sum(map(len, chosen.values())) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except RunFailed as failure:
        sys.exit(f"scripts/bench: {failure}")
