"""Recording the GL calls of a program, and replaying them on any driver with no window system."""

import re
from pathlib import Path

from .cases import last_match
from .drivers import Command, Driver, RunFailed, system_llvmpipe

TOOLS = system_llvmpipe(None)  # For commands that draw nothing.


def tracing(command: Command, trace: Path) -> Command:
    return ["apitrace", "trace", "--api", "egl", "--output", trace, *command]


def calls(trace: Path, pattern: str) -> list[int]:
    """The numbers of the calls whose text matches a pattern."""
    dump = TOOLS.run(["apitrace", "dump", "--multiline=no", "--grep=^egl", trace])
    return [int(number) for number in re.findall(rf"^(\d+) (?:@\d+ )?{pattern}", dump, re.MULTILINE)]


def swaps(trace: Path) -> list[int]:
    found = calls(trace, "eglSwapBuffers")
    if not found:
        raise RunFailed(f"{trace.name} holds no frame")
    return found


def trim(source: Path, target: Path, frames: int) -> None:
    """Keeps the first frames, less any refused requests for a context, at which a replay would stop."""
    refused = calls(source, r"eglCreateContext\(.*\) = NULL$")
    starts = [0] + [call + 1 for call in refused]
    ends = [call - 1 for call in refused] + [swaps(source)[:frames][-1]]
    kept = ",".join(f"{start}-{end}" for start, end in zip(starts, ends) if start <= end)
    TOOLS.run(["apitrace", "trim", f"--calls={kept}", f"--output={target}", source])


def replay(trace: Path, driver: Driver, *options: str) -> str:
    # Swapping a pbuffer does nothing; --sb flushes instead, so that every frame is really drawn.
    return driver.run(["eglretrace", "--headless", "--sb", "--benchmark", "--no-context-check", *options, trace],
                      WAFFLE_PLATFORM="surfaceless_egl")


def check_renderer(trace: Path, driver: Driver) -> None:
    """Takes a whole replay, which also fills Mesa's shader cache."""
    state = replay(trace, driver, f"--dump-state={swaps(trace)[-1]}")
    driver.check_renderer(last_match(r'"GL_RENDERER": "(.*)"', state))


def frame_milliseconds(trace: Path, driver: Driver) -> float:
    return 1000 / float(last_match(r"average of (\S+) fps", replay(trace, driver)))


def last_frame(trace: Path, driver: Driver, folder: Path) -> Path:
    check_renderer(trace, driver)
    output = replay(trace, driver, f"--snapshot={swaps(trace)[-1]}", f"--snapshot-prefix={folder}/")
    for picture in folder.glob("*.png"):
        return picture
    raise RunFailed(f"no snapshot of {trace.name}: {output.strip()}")
