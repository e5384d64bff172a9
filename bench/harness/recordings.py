"""Replays of real programs. Each is recorded on first use and kept in the build tree."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import apitrace
from .cases import Case, Plan
from .drivers import Driver

FRAMES = 200
RECORDING_SECONDS = 8
MATERIAL = Path(__file__).resolve().parents[1] / "recordings"
SDL_TESTS = "cd /usr/libexec/installed-tests/SDL2 && exec"
PROGRAMS = {
    "sdl-sprites": f"{SDL_TESTS} ./testsprite2 --geometry 1280x720 --blend blend 500",
    "sdl-scaling": f"{SDL_TESTS} ./testscale --geometry 1280x720",
    "sdl-render-target": f"{SDL_TESTS} ./testrendertarget --geometry 1280x720",
    "doom": "exec /usr/games/chocolate-doom -iwad freedoom1.wad -nosound -nogui -geometry 1280x720 -timedemo demo1",
    "qt-quick": 'exec qmlscene "$MATERIAL/dashboard.qml"',
    "weston": 'exec "$MATERIAL/weston-desktop"',
    "gstreamer": "exec gst-launch-1.0 videotestsrc ! video/x-raw,format=I420,width=1280,height=720 ! glimagesink",
    "gears": 'exec "es2gears_x11.$(uname -m)-linux-gnu"',
}


@dataclass(frozen=True)
class Recording:
    build: Path
    name: str

    def trace(self) -> Path:
        """Recorded on Tessera, so that the program uses nothing that only llvmpipe has."""
        trace = self.build / "bench/traces" / f"{self.name}.trace"
        if trace.exists():
            return trace
        trace.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory() as home:
            whole = Path(home) / "whole.trace"
            # The programs never end by themselves, and how they take the signal does not matter.
            script = f'timeout --kill-after=5 {RECORDING_SECONDS} sh -c "$0" || true'
            command = apitrace.tracing(["sh", "-c", script, PROGRAMS[self.name]], whole)
            apitrace.TOOLS.run([self.build / "bin/tessera", "run", *command],
                               HOME=home, XDG_RUNTIME_DIR=home, MATERIAL=str(MATERIAL), SDL_AUDIODRIVER="dummy")
            apitrace.trim(whole, trace, FRAMES)
        return trace

    def measure(self, driver: Driver) -> float:
        apitrace.check_renderer(self.trace(), driver)
        return apitrace.frame_milliseconds(self.trace(), driver)

    def picture(self, driver: Driver, folder: Path) -> Path:
        return apitrace.last_frame(self.trace(), driver, folder)


def cases(plan: Plan) -> list[Case]:
    recordings = [Recording(plan.build, name) for name in PROGRAMS]
    return [Case(recording.name, recording.measure, recording.picture) for recording in recordings]
