"""The scenes in bench/scenes."""

import json
import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from .cases import Case, Plan
from .drivers import Driver, on_one_thread, system_llvmpipe

HEAVY_SCENES = ["dense-mesh", "skinning", "terrain", "point-sprites", "normal-maps", "overdraw", "ray-marching",
                "discard", "sprites", "blur", "stencil-cover", "small-draws"]


@dataclass(frozen=True)
class SceneRun:
    plan: Plan
    scene: str
    size: str = "1280x720"
    precision: str = "highp"
    load: int = 1

    def figure(self, key: str, driver: Driver, *options: str | Path) -> float:
        # Tessera has no disk cache, and with Mesa's a "new" shader would be new only in the first run.
        output = driver.run([self.plan.build / "bin/bench-scenes", self.scene, "--size", self.size,
                             "--precision", self.precision, "--load", str(self.load),
                             "--launched-at", str(time.monotonic_ns()), *options],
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


def growth_cases(plan: Plan) -> list[Case]:
    def growth(key: str, small: SceneRun, large: SceneRun, driver: Driver) -> float:
        return large.timed(key, driver) / small.timed(key, driver)

    def loaded(scene: str) -> tuple[SceneRun, SceneRun]:
        return SceneRun(plan, scene), SceneRun(plan, scene, load=10)

    lit = SceneRun(plan, "normal-maps")
    pairs = {"triangles": loaded("dense-mesh"), "draws": loaded("small-draws"),
             "pixels": (lit, replace(lit, size="4048x2277")), "shader length": loaded("new-shader")}
    return [Case(f"{cost} at 10x the {what}", partial(growth, key, *pair), unit="x ")
            for what, pair in pairs.items() for cost, key in (("time", "frame_ms"), ("memory", "peak_mb"))]


def serial_share_cases(plan: Plan) -> list[Case]:
    def share(run: SceneRun, driver: Driver) -> float:
        return 100 * run.timed("calls_ms", driver) / run.timed("frame_ms", on_one_thread(driver))

    return [Case(f"{scene} {size}", partial(share, SceneRun(plan, scene, size)), unit="% ")
            for size in plan.sizes for scene in HEAVY_SCENES]
