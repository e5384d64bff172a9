"""Real, unmodified programs, started by `tessera run` on a private X server and judged by what they show."""

import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from build_tree import BIN, TESSERA, mesa_demo
from relay import relayed

Color = tuple[int, int, int]
Screen = Counter[Color]  # How many pixels have each colour.

SDL_TESTS = Path("/usr/libexec/installed-tests/SDL2")
PATIENCE_SECONDS = 60
RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


def shows(*colors: Color, shades: int = 0) -> Callable[[Screen], bool]:
    return lambda screen: len(screen) >= shades and all(screen[color] >= 100 for color in colors)


def shows_red_green_and_blue_shapes(screen: Screen) -> bool:
    return all(sum(count for color, count in screen.items() if 2 * color[channel] > sum(color) + 30) > 500
               for channel in range(3))


class Programs(unittest.TestCase):
    def setUp(self) -> None:
        # Without GLX, and with Tessera as the only EGL driver, nothing can reach Mesa.
        server = self.enterContext(subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-extension", "GLX", "-noreset"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True))
        self.addCleanup(server.terminate)
        assert server.stdout
        self.programs: list[subprocess.Popen[bytes]] = []
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {"PATH": os.environ["PATH"], "DISPLAY": ":" + server.stdout.readline().strip(),
                            "HOME": str(self.home), "XDG_RUNTIME_DIR": str(self.home), "SDL_AUDIODRIVER": "dummy"}

    def output(self, *command: str | Path) -> str:
        done = subprocess.run([TESSERA, "run", *command], env=self.environment, capture_output=True, text=True,
                              timeout=5 * PATIENCE_SECONDS)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def screen(self) -> Screen:
        pixels = subprocess.check_output(["import", "-window", "root", "-depth", "8", "rgb:-"], env=self.environment)
        return Counter(zip(pixels[0::3], pixels[1::3], pixels[2::3]))

    @contextmanager
    def running(self, *command: str | Path, folder: Path | None = None, says: str = "") -> Iterator[None]:
        """The program must still be running at the end, and must have made a Tessera context."""
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            program = subprocess.Popen([TESSERA, "run", *command], env=self.environment, cwd=folder,
                                       stdout=log, stderr=log, start_new_session=True)
            self.programs.append(program)
            try:
                yield
                self.assertIsNone(self.programs.pop().poll(), "it ended early")
                program.terminate()
                program.wait(PATIENCE_SECONDS)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(program.pid, signal.SIGKILL)
                program.wait()
                log.seek(0)
                output = log.read()
                print(output, end="")
        self.assertNotIn("without making a Tessera context", output)
        self.assertIn(says, output)

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertEqual([program.args for program in self.programs if program.poll() is not None], [], "ended")
            self.assertLess(time.monotonic(), deadline, f"the screen shows {self.screen().most_common(6)}")
            time.sleep(0.1)

    def expect(self, picture: Callable[[Screen], bool], moving: bool = True) -> None:
        self.wait_until(lambda: picture(self.screen()))
        if moving:
            before = self.screen()
            self.wait_until(lambda: self.screen() != before)

    def test_es2_info_names_tessera_by_either_route(self) -> None:
        for route in "--glvnd", "--direct":
            self.assertIn("GL_RENDERER: Tessera", self.output(route, mesa_demo("es2_info")))

    def test_es2gears(self) -> None:
        with self.running(mesa_demo("es2gears_x11")):
            self.expect(shows_red_green_and_blue_shapes)

    def test_es2gears_where_shared_memory_is_offered_but_cannot_be_attached(self) -> None:
        with relayed(self.environment["DISPLAY"]) as display:
            with self.running("env", f"DISPLAY={display}", mesa_demo("es2gears_x11")):
                self.expect(shows_red_green_and_blue_shapes)

    def test_glmark2_validates(self) -> None:
        output = self.output("--direct", "glmark2-es2", "--validate")
        self.assertRegex(output, "GL_RENDERER: +Tessera")
        # glmark2 has no reference pixels for its other six scenes.
        self.assertEqual([output.count(f"Validation: {result}") for result in ("Success", "Unknown", "Failure")],
                         [27, 6, 0], output)

    def serious_findings(self, *command: str | Path) -> list[str]:
        findings = [json.loads(line) for line in self.output("--explain", "--json", *command).splitlines()]
        return [finding["text"] for finding in findings if finding.get("level", "note") != "note"]

    def test_explain_has_no_warning_for_correct_programs(self) -> None:
        self.assertEqual(self.serious_findings("glmark2-es2", "--validate", "--size", "200x150"), [])
        for program in "testgles2", "testdraw2", "testgeometry":
            self.assertEqual(self.serious_findings("--frames", "3", SDL_TESTS / program), [])

    def test_a_captured_frame_is_what_the_window_shows(self) -> None:
        self.output("--capture", self.home, "--frames", "2", BIN / "sample-depth")
        self.assertEqual(sorted(png.name for png in self.home.glob("*.png")), ["frame-0001.png", "frame-0002.png"])
        pixels = subprocess.check_output(["convert", self.home / "frame-0002.png", "rgb:-"])
        with self.running(BIN / "sample-depth"):
            self.expect(Counter(zip(pixels[0::3], pixels[1::3], pixels[2::3])).__eq__, moving=False)

    def test_a_program_with_a_window_has_frames_whether_or_not_it_swaps(self) -> None:
        for option in "--off-screen", "--frame-end=swap":
            output = self.output("--stats", "--json", "--frames", "12", "glmark2-es2", "-b", "build", option)
            stats = json.loads(output)
            self.assertEqual((stats["frames"], stats["total"]["draws"]), (12, 12))

    def test_sdl_testgles2(self) -> None:
        with self.running(SDL_TESTS / "testgles2", says="Renderer   : Tessera"):
            self.expect(shows(shades=1000))

    def test_sdl_renderer(self) -> None:
        with self.running("./testsprite2", "--renderer", "opengles2", folder=SDL_TESTS):
            self.expect(shows((160, 160, 160), (255, 255, 0), GREEN))

    def test_gstreamer_converts_and_shows_color_bars(self) -> None:
        def color_bars(screen: Screen) -> bool:
            rounded = Counter[Color]()
            for (red, green, blue), count in screen.items():
                rounded[(round(red / 15) * 15, round(green / 15) * 15, round(blue / 15) * 15)] += count
            return shows(RED, GREEN, BLUE, (255, 255, 0), (0, 255, 255), (255, 0, 255))(rounded)

        with self.running(*"gst-launch-1.0 videotestsrc ! video/x-raw,format=I420 ! glimagesink".split()):
            self.expect(color_bars)

    def test_weston_composites_a_wayland_client(self) -> None:
        compositor = "weston --backend=x11-backend.so --no-config --socket=test --width=800 --height=600"
        with self.running(*compositor.split(), says="GL renderer: Tessera"):
            self.wait_until((self.home / "test").exists)
            self.environment["WAYLAND_DISPLAY"] = "test"
            with self.running("weston-simple-egl"):
                self.expect(shows_red_green_and_blue_shapes)

    def test_the_depth_sample(self) -> None:
        with self.running(BIN / "sample-depth", says="GL_RENDERER: Tessera"):
            self.expect(lambda screen: set(screen) == {RED, GREEN, BLUE, BLACK}, moving=False)

    def test_the_clipping_sample(self) -> None:
        with self.running(BIN / "sample-clipping", says="GL_RENDERER: Tessera"):
            self.expect(shows((222, 214, 196), (196, 84, 60), (244, 190, 60)))

    def test_the_varying_sample(self) -> None:
        with self.running(BIN / "sample-varying", says="GL_RENDERER: Tessera"):
            self.expect(shows(BLACK, shades=5000))

    def test_the_headless_sample_needs_no_display(self) -> None:
        del self.environment["DISPLAY"]
        picture = self.home / "mosaic.png"
        self.assertIn("drawn by Tessera", self.output(BIN / "sample-headless", picture))
        width, height, colors = subprocess.check_output(["identify", "-format", "%w %h %k", str(picture)]).split()
        self.assertEqual((int(width), int(height)), (960, 540))
        self.assertGreater(int(colors), 10000)


if __name__ == "__main__":
    unittest.main(buffer=True)
