"""The reports of `tessera run`, on programs that need no display."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from build_tree import BIN, TESSERA

Record = dict[str, Any]
BROKEN, AWKWARD, RANDOM = BIN / "broken-sample", BIN / "awkward-program", BIN / "random-draws"


def run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([TESSERA, "run", "--direct", *arguments], capture_output=True, text=True, timeout=120)


def records(*arguments: str | Path) -> list[Record]:
    done = run("--json", *arguments)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def samples_of(png: Path, channels: str = "rgba", bits: int = 8) -> bytes:
    """With the bottom row first."""
    command = f"convert png:- -set colorspace sRGB -flip -depth {bits} -endian MSB {channels}:-"
    return subprocess.check_output(command.split(), input=png.read_bytes())


class WithFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix='кадры "%d" '))) / "new"

    def numbers_in_frames(self) -> list[int]:
        return [samples_of(frame)[0] for frame in sorted(self.folder.glob("frame-*.png"))]


class BrokenSamples(unittest.TestCase):
    # The scene, the keys pressed, the mistake, and what the first error or warning, or else note, must say.
    CASES = [
        ("depth", "c", "", "every fragment failed GL_LESS; depth was not cleared this frame"),
        ("depth", "z", "", "draw 1 (program 1): changed no pixel: all 3 vertices are beyond the far plane (z/w = 1.1)"),
        ("depth", "m", "mask-left-off", "because glDepthMask was GL_FALSE at glClear"),
        ("depth", "", "clear-depth-to-0", "depth was cleared to 0"),
        ("depth", "", "no-depth-size", "the surface has no depth buffer"),
        ("depth", "", "float-unset", "all 3 vertices are at w = 0"),
        ("depth", "", "colour-unset", "uniform 'color' is zero"),
        ("depth", "", "wrong-winding", "faces away (counterclockwise on screen, and glFrontFace is GL_CW)"),
        ("depth", "", "count-triangles", "count is 1, too few for a triangle"),
        ("clipping", "", "default-filter", "asks for mipmaps, as it does by default, but level 1 has no image"),
        ("clipping", "", "transpose", "GL_INVALID_VALUE in glUniformMatrix4fv: transpose"),
        ("clipping", "", "integer-aspect", "gl_Position is NaN or infinite in 2 of 2 triangles"),
        ("clipping", "", "enable-texture-2d", "GL_INVALID_ENUM in glEnable: cap is GL_TEXTURE_2D"),
        ("varying", "", "only-first-array", "attribute 'color', whose array is disabled"),
        ("varying", "", "viewport-before-size", "the viewport is empty: 0x0"),
        ("varying", "", "size-in-floats", "GL_INVALID_VALUE in glBufferSubData"),
        ("varying", "", "program-unused", "no program is in use"),
    ]

    def test_the_first_message_names_the_cause(self) -> None:
        for scene, keys, mistake, cause in self.CASES:
            with self.subTest(scene=scene, keys=keys, mistake=mistake):
                lines = run("--explain", BROKEN, scene, keys, mistake).stderr.splitlines()
                serious = [line for line in lines if line.startswith(("tessera: error", "tessera: warning"))]
                self.assertIn(cause, (serious or lines)[0])

    def test_the_sound_samples_get_only_notes_on_hidden_walls(self) -> None:
        self.assertEqual(records("--explain", BROKEN, "depth", "", ""), [])
        self.assertEqual(records("--explain", BROKEN, "varying", "c", ""), [])
        self.assertEqual({found.get("level", "note") for found in records("--explain", BROKEN, "clipping", "", "")},
                         {"note"})

    def test_repeats_are_folded(self) -> None:
        found, repeats = records("--explain", BROKEN, "depth", "c", "")
        self.assertEqual((found["cause"], found["frame"], found["draw"]), ("depth-not-cleared", 1, 1))
        self.assertEqual(repeats, {"type": "repeats", "id": found["id"], "count": 8, "draws": [1, 2, 3]})
        self.assertIn("8 repeats like frame 1, draw 1 (program 1): depth-not-cleared, in draws 1-3\n",
                      run("--explain", BROKEN, "depth", "c", "").stderr)

    def test_a_finding_has_the_number_of_its_frame(self) -> None:
        self.assertEqual(records("--explain", BROKEN, "depth", "m", "mask-left-off")[0]["frame"], 2)

    def test_compiler_logs_are_shown_and_errors_in_a_loop_are_folded(self) -> None:
        found = records("--explain", AWKWARD, "errors")
        self.assertRegex(found[0]["text"], "fragment shader 1 was refused:\n.*colour")
        self.assertIn("glBindBuffer: target is GL_TEXTURE_2D (0x0DE1), which", found[1]["text"])
        self.assertEqual([record.get("count") for record in found[2:]], [None] * 6 + [96])
        self.assertIn("internalformat GL_RGB (0x1907) does not go with format GL_RGBA (0x1908)", found[6]["text"])
        self.assertIn("mask GL_DEPTH_TEST (0xB71)", found[7]["text"])

    def test_a_note_does_not_hide_a_warning_of_the_same_cause(self) -> None:
        self.assertEqual([(found["cause"], found["level"]) for found in records("--explain", AWKWARD, "depth")],
                         [("depth-test", "note"), ("depth-test", "warning")])

    def test_a_label_stays_text(self) -> None:
        self.assertEqual(records("--explain", AWKWARD, "label")[0]["label"], '"небо" %s\n\x1b[2J\x9b\ufffd')
        self.assertIn('(program 1 ""небо" %s\\x0a\\x1b[2J\\x9b\ufffd")', run("--explain", AWKWARD, "label").stderr)


class Pixels(WithFolder):
    COMPARISONS = {"GL_LESS": float.__lt__, "GL_LEQUAL": float.__le__, "GL_NOTEQUAL": float.__ne__,
                   "GL_GEQUAL": float.__ge__}

    def check_fragment(self, event: Record, plain_bytes: bool) -> None:
        """For a buffer with one sample, the values explain the verdicts and the verdicts the changes."""
        for test in [event[name] for name in ("stencilTest", "depthTest") if event[name]]:
            self.assertEqual(test["passes"], self.COMPARISONS[test["function"]](test["value"], test["stored"]), event)
            self.assertTrue(test["passes"] or event["fate"] != "passed", event)
        before, after = event["before"], event["after"]
        if event["fate"] != "passed":
            self.assertEqual((before["color"], before["depth"]), (after["color"], after["depth"]), event)
        elif plain_bytes and not event["blends"]:
            for output, stored in zip(event["output"], after["color"]):
                self.assertAlmostEqual(min(max(0, float(output)), 1) * 255, stored, delta=1.5, msg=event)
        if before["depth"] != after["depth"]:
            self.assertEqual(after["depth"], event["depthTest"]["value"], event)

    def test_histories_of_random_scenes_lead_to_the_captured_pixel(self) -> None:
        scenes = 24
        self.assertEqual(run("--capture", self.folder / "plain", RANDOM, str(scenes)).returncode, 0)
        fates = set()
        for seed in range(scenes):
            x, y = 65 + seed * 7 % 20, 42 + seed * 5 % 16
            with self.subTest(seed=seed):
                history = records("--pixel", f"{x},{y}", "--capture", self.folder, RANDOM, str(seed + 1), str(seed))[0]
                captured = self.folder / "frame-0001.png"
                self.assertEqual(captured.read_bytes(), (self.folder / f"plain/frame-{seed + 1:04}.png").read_bytes())
                fragments = history["events"][1:]
                self.assertEqual({event["type"] for event in fragments} - {"fragment"}, set())
                for earlier, later in zip(history["events"], fragments):
                    self.assertEqual(earlier["after"], later["before"])
                pixel = samples_of(captured)[4 * (150 * y + x):][:4]
                self.assertEqual(history["events"][-1]["after"]["color"], list(pixel))
                for event in fragments if seed % 4 != 0 else []:
                    self.check_fragment(event, plain_bytes=seed % 3 == 0)
                    fates.add(event["fate"])
        self.assertLessEqual({"passed", "culled", "discarded", "failed-depth", "failed-stencil"}, fates)

    def test_watching_changes_no_pixel(self) -> None:
        everything = ["--explain", "--stats", "--pixel", "75,50", "--frames", "99", "--overdraw", "--depth"]
        watched = run(*everything, "--capture", self.folder, RANDOM, "30")
        self.assertEqual(len(watched.stdout.splitlines()), 30)
        self.assertEqual(watched.stdout, run(RANDOM, "30").stdout)

    def test_instances_varyings_and_a_blit(self) -> None:
        clear, copy, *fragments = records("--pixel", "6,6", AWKWARD, "instances")[0]["events"]
        self.assertEqual([(event["type"], event["after"]["color"][0]) for event in (clear, copy, *fragments)],
                         [("clear", 1), ("copy", 10), ("fragment", 61), ("fragment", 163)])
        self.assertEqual([(event["instance"], event["primitive"]) for event in fragments], [(0, 1), (1, 1)])
        self.assertEqual(fragments[1]["vertices"][2], {"index": 3, "position": [1, 1, 0, 1]})
        shade, unread, x = fragments[1]["varyings"]["v"]
        self.assertEqual((round(shade, 6), unread, x), (0.4, None, 0.625))

    def test_text_for_people(self) -> None:
        text = run("--pixel", "30,30", BROKEN, "depth", "", "").stderr
        self.assertIn("draw 2 (program 1), triangle 0: failed the depth test", text)
        self.assertRegex(text, r"fragment 0\.7[45]\d* GL_LESS stored 0\.25\d*: fails")
        self.assertIn("at the end: colour (255, 0, 0, 255)", text)

    def test_depth_and_overdraw_images(self) -> None:
        run("--capture", self.folder, "--depth", "--overdraw", "--frames", "1", BROKEN, "depth", "", "")
        depths = samples_of(self.folder / "depth-0001.png", "gray", 16)
        heat = samples_of(self.folder / "overdraw-0001.png", "rgb")
        for x, y, depth, color in [(0, 0, 0xffff, [0, 0, 0]), (6, 10, 0x4000, [32, 64, 160]),
                                   (30, 30, 0x4000, [48, 176, 64])]:
            self.assertEqual(int.from_bytes(depths[2 * (60 * y + x):][:2], "big"), depth)
            self.assertEqual(list(heat[3 * (60 * y + x):][:3]), color)

    def test_stats_count_the_real_work(self) -> None:
        stats = records("--stats", AWKWARD, "instances")[0]
        self.assertEqual({**stats["total"], "milliseconds": 0}, {
            "draws": 1, "primitives": 4, "culled": 0, "clipped": 0, "fragmentsShaded": 128, "milliseconds": 0})
        self.assertGreater(min(stats["glslMilliseconds"], stats["kernelMilliseconds"], *stats["frameMilliseconds"]), 0)
        stats = records("--stats", BROKEN, "depth", "z", "")[0]
        self.assertEqual((stats["frames"], stats["total"]["primitives"], stats["total"]["culled"]), (3, 9, 3))
        self.assertEqual(sorted(draw["draw"] for draw in stats["dearest"]), [1, 2, 3])
        self.assertGreater(records("--stats", BROKEN, "clipping", "", "")[0]["total"]["clipped"], 0)


class Frames(WithFolder):
    def test_every_frame_is_captured_once(self) -> None:
        for habit, count in ("close", 2), ("fork", 3), ("finish", 3), ("threads", 20):
            with self.subTest(habit):
                self.folder /= habit
                self.assertEqual(run("--capture", self.folder, AWKWARD, habit).returncode, 0)
                numbers = self.numbers_in_frames()
                self.assertEqual(sorted(numbers) if habit == "threads" else numbers, list(range(1, count + 1)))

    def test_frames_ends_the_program_and_keeps_its_output(self) -> None:
        done = run("--frames", "2", "--capture", self.folder, AWKWARD, "endless")
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "started\n", ""))
        self.assertEqual(self.numbers_in_frames(), [1, 2])

    def test_frames_are_counted_across_a_script_which_is_then_ended(self) -> None:
        script = '"$0" close; "$0" endless; exec sleep 600'
        done = run("--frames", "3", "--capture", self.folder, "sh", "-c", script, AWKWARD)
        self.assertEqual((done.returncode, self.numbers_in_frames()), (0, [1, 2, 1]))

    def test_a_program_that_ends_early_shows_its_last_frame(self) -> None:
        done = run("--frames", "9", "--pixel", "0,0", AWKWARD, "close")
        self.assertRegex(done.stderr, r"(?s)of frame 2.*colour \(2, 0, 0, 255\).*ended after 2 frames of 9")

    def test_a_program_that_ends_no_frame_is_told_so_and_fails_a_screenshot_test(self) -> None:
        cases: list[tuple[list[str | Path], int]] = [
            (["--explain"], 0), (["--capture", self.folder], 125), (["--pixel", "1,1"], 125)]
        for options, status in cases:
            done = run(*options, AWKWARD, "depth")
            self.assertEqual(done.returncode, status)
            self.assertIn("ended no frame", done.stderr)
        self.assertEqual(run("--capture", self.folder, "sh", "-c", "exit 3").returncode, 3)

    def test_frames_is_decimal(self) -> None:
        self.assertIn("2 frames of 10", run("--frames", "010", AWKWARD, "close").stderr)

    def test_failures_name_their_cause(self) -> None:
        self.folder.mkdir()
        (self.folder / "frame-0002.png").mkdir()
        cases: list[tuple[list[str | Path], str]] = [
            (["--capture", Path(os.devnull, "shots")], "cannot capture into"), (["--capture", ""], "empty"),
            (["--capture", self.folder], "frame-0002.png"), (["--pixel", "8,0"], "outside frame 1, which is 8x8"),
            (["--pixel", "3"], "X,Y"), (["--pixel", "1,-1"], "X,Y"), (["--pixel", "1,2,3"], "X,Y"),
            (["--frames", "0"], "--frames"), (["--frames", "1.5"], "whole number"),
            (["--capture", "--stats"], "folder"), (["--depth"], "--capture"), (["--json"], "--stats")]
        for options, cause in cases:
            with self.subTest(options):
                done = run(*options, AWKWARD, "endless")
                self.assertEqual(done.returncode, 125)
                self.assertIn(cause, done.stderr)


class Shaders(WithFolder):
    VERTEX = "attribute vec4 p;\nvarying vec2 uv;\nvoid main() { uv = p.xy; gl_Position = p; }\n"
    FRAGMENT = "varying mediump vec2 uv;\nvoid main() {\n\t/* é */ gl_FragColor = uv.xyxy;\n}\n"

    def check(self, files: dict[str, str], *arguments: str) -> subprocess.CompletedProcess[str]:
        self.folder.mkdir(exist_ok=True)
        for name, text in files.items():
            (self.folder / name).write_bytes(text.encode())
        return subprocess.run([TESSERA, "shader", *(arguments or files)], cwd=self.folder, capture_output=True,
                              text=True, timeout=60)

    def test_a_pair_links_and_shows_its_ir(self) -> None:
        done = self.check({"[a b],影.vert": self.VERTEX, "f": self.FRAGMENT}, "--ir", "--fragment", "f", "[a b],影.vert")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertRegex(done.stdout, r"^\[a b\],影.vert \+ f: linked\n")
        self.assertRegex(done.stdout, r"(?s)(f\d+) = Import \S+ +// p.w\n.*Export \1 \S+ +// gl_Position.w\n")
        self.assertRegex(done.stdout, r"(?s)Fragment shader.*// uv, component 1\n.*// gl_FragColor.w\n")

    def test_several_files_pair_up_by_name(self) -> None:
        done = self.check({"a.vs": self.VERTEX, "b.VERT.glsl": self.VERTEX, "b.frag": self.FRAGMENT,
                           "c.fsh": self.FRAGMENT})
        self.assertEqual(done.stdout.splitlines(), ["a.vs: compiled, but not linked", "b.VERT.glsl + b.frag: linked",
                                                    "c.fsh: compiled, but not linked"])

    def test_an_error_is_shown_under_its_line(self) -> None:
        for ending in "\n", "\r\n", "\r":
            done = self.check({"x.frag": self.FRAGMENT.replace("uv.xyxy;", "colour; // \x1b[2J").replace("\n", ending)})
            message, line, mark = done.stderr.splitlines()
            self.assertEqual(done.returncode, 1)
            self.assertRegex(message, r"^x.frag:3:\d+: error: .*colour")
            self.assertEqual(line, "    3 | \t/* é */ gl_FragColor = colour; // \\x1b[2J")
            self.assertEqual(mark.index("^"), line.index("colour"))

    def test_the_mark_is_under_the_error_whatever_comes_before_it(self) -> None:
        for head, width in ("\ufeff", 0), ("/*影*/", 6), ("/*e\u0301*/", 5), ("/*\u202e*/", 10), ("/* # lines */", 13):
            _, line, mark = self.check({"x.vert": head + "oops"}).stderr.splitlines()
            self.assertEqual(mark, "      | " + " " * width + "^")
            self.assertNotIn("\u202e", line)

    def test_no_line_is_quoted_after_a_line_directive(self) -> None:
        self.assertEqual(len(self.check({"x.vert": "\n  # line 1\noops"}).stderr.splitlines()), 1)

    def test_a_link_error_names_both_files(self) -> None:
        done = self.check({"x.vert": self.VERTEX.replace("uv", "st"), "x.frag": self.FRAGMENT})
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"^x.vert \+ x.frag: error: .*'uv'")

    def test_unusable_files(self) -> None:
        for argument, cause in [("gone.vert", "No such file"), (".", "Is a directory"), ("x.txt", "--vertex"),
                                ("--ir", "FILE")]:
            done = self.check({"x.txt": self.VERTEX}, argument)
            self.assertEqual(done.returncode, 125)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
