"""The scenes in bench/scenes."""

import json
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .cases import Case, Plan
from .drivers import Driver, system_llvmpipe


@dataclass(frozen=True)
class SceneRun:
    plan: Plan
    scene: str
    size: str = "1280x720"
    precision: str = "highp"

    def figure(self, key: str, driver: Driver, *options: str | Path) -> float:
        # Tessera has no disk cache, and with Mesa's a "new" shader would be new only in the first run.
        output = driver.run([self.plan.build / "bin/bench-scenes", self.scene, "--size", self.size,
                             "--precision", self.precision, "--launched-at", str(time.monotonic_ns()), *options],
                            MESA_SHADER_CACHE_DISABLE="true")
        result = json.loads(output)
        driver.check_renderer(result["renderer"])
        return float(result[key])

    def timed(self, key: str, driver: Driver) -> float:
        return self.figure(key, driver, "--seconds", str(self.plan.seconds))

    def picture(self, driver: Driver, folder: Path) -> Path:
        self.figure("frames", driver, "--seconds", "0", "--png", folder)
        return folder / f"{self.scene}.png"


def scene_cases(plan: Plan) -> list[Case]:
    listing = system_llvmpipe(None).run([plan.build / "bin/bench-scenes", "--list"])
    runs = [SceneRun(plan, line.split()[0], size, precision)
            for size in plan.sizes for line in listing.splitlines() for precision in plan.precisions]
    return [Case(f"{run.scene} {run.precision} {run.size}", partial(run.timed, "frame_ms"), run.picture)
            for run in runs]


def startup_cases(plan: Plan) -> list[Case]:
    cube = SceneRun(plan, "cube")
    return [Case("process start to first frame", partial(cube.timed, "first_frame_ms")),
            Case("compile, link and first draw", partial(SceneRun(plan, "new-shader").timed, "frame_ms")),
            Case("peak memory", partial(cube.timed, "peak_mb"), unit="MB")]
