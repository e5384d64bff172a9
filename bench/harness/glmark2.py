"""glmark2's default scenes, off screen or in an X11 window."""

from dataclasses import dataclass
from pathlib import Path

from . import apitrace
from .cases import Case, Plan, last_match
from .drivers import Driver, RunFailed, system_llvmpipe

BUFFER = "buffer:columns=200:update-dispersion=0.9:update-fraction=0.5"
STEPS = "fragment-steps=5:vertex-steps=5"
# What glmark2 2023.01 runs when it is given no scene.
SCENES = {
    "build arrays": "build:use-vbo=false",
    "build vbo": "build:use-vbo=true",
    **{f"texture {kind}": f"texture:texture-filter={kind}" for kind in ("nearest", "linear", "mipmap")},
    **{f"shading {kind}": f"shading:shading={kind}" for kind in ("gouraud", "blinn-phong-inf", "phong", "cel")},
    **{f"bump {kind}": f"bump:bump-render={kind}" for kind in ("high-poly", "normals", "height")},
    "effect2d edge": "effect2d:kernel=0,1,0;1,-4,1;0,1,0;",
    "effect2d blur": "effect2d:kernel=1,1,1,1,1;1,1,1,1,1;1,1,1,1,1;",
    "pulsar": "pulsar:light=false:quads=5:texture=false",
    "desktop blur": "desktop:blur-radius=5:effect=blur:passes=1:separable=true:windows=4",
    "desktop shadow": "desktop:effect=shadow:windows=4",
    "buffer map": f"{BUFFER}:interleave=false:update-method=map",
    "buffer subdata": f"{BUFFER}:interleave=false:update-method=subdata",
    "buffer interleaved": f"{BUFFER}:interleave=true:update-method=map",
    "ideas": "ideas:speed=duration",
    **{name: name for name in ("jellyfish", "terrain", "shadow", "refract")},
    "conditionals none": "conditionals:fragment-steps=0:vertex-steps=0",
    "conditionals fragment": "conditionals:fragment-steps=5:vertex-steps=0",
    "conditionals vertex": "conditionals:fragment-steps=0:vertex-steps=5",
    **{f"function {kind}": f"function:fragment-complexity={kind}:fragment-steps=5" for kind in ("low", "medium")},
    "loop vertex": f"loop:fragment-loop=false:{STEPS}",
    "loop constant": f"loop:fragment-uniform=false:{STEPS}",
    "loop uniform": f"loop:fragment-uniform=true:{STEPS}",
}


@dataclass(frozen=True)
class Glmark2Run:
    plan: Plan
    scene: str
    size: str
    off_screen: bool

    def measure(self, driver: Driver) -> float:
        # glmark2 times its first frame too. Drawing the scene twice moves most of llvmpipe's compiling
        # into its cache, where it would otherwise dominate a short run.
        output = driver.run(["glmark2-es2", "--size", self.size, *(["--off-screen"] if self.off_screen else []),
                             "-b", f"{self.scene}:nframes=2", "-b", f"{self.scene}:duration={self.plan.seconds}"])
        driver.check_renderer(last_match(r"GL_RENDERER: +(.*)", output))
        if "Error" in output or output.count("FrameTime") != 2:
            raise RunFailed(last_match(r"^(Error.*|\[.*)", output))
        return float(last_match(r"FrameTime: (\S+) ms", output))

    def picture(self, driver: Driver, folder: Path) -> Path:
        """glmark2 animates by the clock, so the drivers replay one recording of it."""
        trace = folder.parent / "glmark2.trace"
        if not trace.exists():
            command = ["glmark2-es2", "--size", self.size, "-b", f"{self.scene}:nframes=3"]
            system_llvmpipe(None).run(apitrace.tracing(command, trace), MESA_GLES_VERSION_OVERRIDE="2.0")
        return apitrace.last_frame(trace, driver, folder)


def cases(plan: Plan, off_screen: bool) -> list[Case]:
    runs = {f"{name} {size}": Glmark2Run(plan, scene, size, off_screen)
            for size in plan.sizes for name, scene in SCENES.items()}
    return [Case(name, run.measure, run.picture) for name, run in runs.items()]
