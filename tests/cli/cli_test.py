"""The `tessera` command, as a user meets it."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from build_tree import BIN, BUILD, TESSERA, mesa_demo

NO_CONTEXT = "ended without making a Tessera context"
# An ordinary program that links the system's libEGL and libGLESv2, and prints its GL_RENDERER.
DRAWING = [str(BIN / "bench-scenes"), "cube", "--size", "16x16", "--seconds", "0"]
PLAIN_ENVIRONMENT = {"PATH": os.environ["PATH"]}


def tessera(*arguments: str, command: Path = TESSERA, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([command, *arguments], env={**PLAIN_ENVIRONMENT, **variables}, input="typed",
                          capture_output=True, text=True, timeout=60)


def environment_after(*options: str, **variables: str) -> dict[str, str]:
    lines = tessera("run", *options, "env", command=TESSERA, **variables).stdout.splitlines()
    return dict(line.split("=", 1) for line in lines)


class WithFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix='tessera "tëst" '))
        self.addCleanup(shutil.rmtree, self.folder)


class Usage(unittest.TestCase):
    def test_help_and_version(self) -> None:
        self.assertRegex(tessera("--help").stdout, r"run .*\n +info ")
        self.assertIn("--threads N", tessera("run", "--help").stdout)
        self.assertRegex(tessera("--version").stdout, r"^Tessera \d+\.\d+\.\d+\n$")

    def test_bad_usage_names_the_cause_and_runs_nothing(self) -> None:
        for arguments, cause in [("", "Subcommands"), ("draw", "draw"), ("run", "PROGRAM"), ("run --", "PROGRAM"),
                                 ("run --threads", "--threads"), ("run --threads 0 echo ran", "--threads"),
                                 ("run --threads many echo ran", "many"), ("run --backend gpu echo ran", "gpu"),
                                 ("run --isa=mmx echo ran", "mmx"), ("run --fast echo ran", "--fast"),
                                 ("run --direct --glvnd echo ran", "excludes"), ("info extra", "extra")]:
            with self.subTest(arguments):
                done = tessera(*arguments.split())
                self.assertEqual((done.returncode, done.stdout), (125, ""))
                self.assertIn(cause, done.stderr)


class Drawing(WithFolder):
    def renderer(self, *options: str, command: Path = TESSERA) -> str:
        done = tessera("run", *options, *DRAWING, command=command)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return str(json.loads(done.stdout)["renderer"])

    def test_each_route_reaches_tessera(self) -> None:
        for route in "--", "--glvnd", "--direct":
            with self.subTest(route):
                self.assertRegex(self.renderer(route), "^Tessera")

    def test_options_reach_the_driver(self) -> None:
        self.assertIn("interpreter, portable, 3 threads",
                      self.renderer("--threads", "3", "--backend=interpreter", "--isa", "portable", "--"))

    def test_a_context_in_a_grandchild_counts(self) -> None:
        self.assertRegex(self.renderer("sh", "-c", 'cd / && "$@"; true', "sh"), "^Tessera")

    def test_a_moved_tree_and_a_link_to_the_command_work(self) -> None:
        shutil.copytree(BUILD / "lib", self.folder / "lib", symlinks=True)
        (self.folder / "bin").mkdir()
        link = self.folder / "link"
        link.symlink_to(shutil.copy(TESSERA, self.folder / "bin"))
        for route in "--glvnd", "--direct":
            self.assertRegex(self.renderer(route, command=link), "^Tessera")
        self.assertIn(str(self.folder / "lib"), tessera("info", command=link).stdout)

    def test_missing_libraries_are_reported(self) -> None:
        done = tessera("info", command=Path(shutil.copy(TESSERA, self.folder)))
        self.assertEqual(done.returncode, 125)
        self.assertIn("libraries are in neither", done.stderr)

    def test_info_reports_the_driver(self) -> None:
        done = tessera("info", "--threads", "5", "--backend", "interpreter")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        for line in [r"Renderer +Tessera.*interpreter.*5 threads", r"GL version +OpenGL ES 2\.0", r"CPU features +\w",
                     r"EGL version +1\.5", r"Viewport +8192 x 8192", "GL_OES_mapbuffer", "EGL_KHR_image_base"]:
            self.assertRegex(done.stdout, line)
        self.assertNotRegex(done.stdout, r"(?m) 0$", "a limit was refused")


class Environment(unittest.TestCase):
    def test_toolkits_are_steered_to_egl_and_es(self) -> None:
        seen = environment_after()
        for name, value in [("SDL_VIDEO_X11_FORCE_EGL", "1"), ("SDL_RENDER_DRIVER", "opengles2"),
                            ("GDK_DEBUG", "gl-gles,gl-egl"), ("QT_XCB_GL_INTEGRATION", "xcb_egl"),
                            ("GST_GL_API", "gles2"), ("GST_GL_PLATFORM", "egl"), ("ELM_ACCEL", "gl")]:
            self.assertEqual(seen[name], value)

    def test_waffle_follows_the_display(self) -> None:
        self.assertEqual(environment_after()["WAFFLE_PLATFORM"], "surfaceless_egl")
        self.assertEqual(environment_after(DISPLAY="x")["WAFFLE_PLATFORM"], "x11_egl")
        self.assertEqual(environment_after(WAYLAND_DISPLAY="w")["WAFFLE_PLATFORM"], "wayland")

    def test_the_users_variables_stay_unless_an_option_replaces_them(self) -> None:
        seen = environment_after("--direct", "--threads", "2", SDL_RENDER_DRIVER="software", GDK_DEBUG="",
                                 TESSERA_THREADS="9", TESSERA_ISA="portable", LD_LIBRARY_PATH="/mine")
        self.assertEqual([seen[name] for name in ("SDL_RENDER_DRIVER", "GDK_DEBUG", "TESSERA_THREADS", "TESSERA_ISA")],
                         ["software", "", "2", "portable"])
        self.assertEqual(seen["LD_LIBRARY_PATH"], f"{BUILD / 'lib'}:/mine")


class Child(WithFolder):
    def start(self, script: str) -> subprocess.Popen[str]:
        """Returns once the script has printed a line."""
        launcher = subprocess.Popen([TESSERA, "run", "-q", "sh", "-c", script], stdout=subprocess.PIPE, text=True,
                                    env={**PLAIN_ENVIRONMENT, "TMPDIR": str(self.folder)})
        self.addCleanup(launcher.kill)
        assert launcher.stdout
        launcher.stdout.readline()
        return launcher

    def test_arguments_and_input_arrive_untouched(self) -> None:
        arguments = ["--help", "", "two words", "[a,b]", "--", "--threads", "-q", "info", "ünï"]
        self.assertEqual(tessera("run", "printf", "%s\n", *arguments).stdout.splitlines(), arguments)
        self.assertEqual(tessera("run", "cat").stdout, "typed")

    def test_the_ending_comes_back(self) -> None:
        self.assertEqual(tessera("run", "sh", "-c", "exit 42").returncode, 42)
        self.assertEqual(tessera("run", "sh", "-c", "kill -USR1 $$").returncode, -signal.SIGUSR1)

    def test_the_ending_comes_back_when_the_caller_ignores_children(self) -> None:
        done = subprocess.run(["env", "--ignore-signal=CHLD", str(TESSERA), "run", "-q", "false"], timeout=60)
        self.assertEqual(done.returncode, 1)

    def test_a_program_that_cannot_start(self) -> None:
        for program, status in ("no-such-program", 127), (str(self.folder), 126):
            done = tessera("run", program)
            self.assertEqual(done.returncode, status)
            self.assertRegex(done.stderr, "^tessera: cannot run .*\n$")

    def test_signals_are_passed_on_and_nothing_is_left_behind(self) -> None:
        for sent in signal.SIGTERM, signal.SIGUSR2:
            launcher = self.start(f"trap 'exit 7' {sent.value}; echo; for i in $(seq 600); do sleep 0.05; done")
            launcher.send_signal(sent)
            launcher.communicate(timeout=20)
            self.assertEqual(launcher.returncode, 7)
            self.assertEqual(list(self.folder.iterdir()), [])

    def test_killing_the_launcher_kills_the_program(self) -> None:
        launcher = self.start("echo; exec sleep 30")
        launcher.kill()
        self.assertEqual(launcher.communicate(timeout=20)[0], "")  # The pipe closes when the program is gone.

    def test_an_unwritable_temporary_folder_is_reported(self) -> None:
        done = tessera("run", "true", TMPDIR=str(self.folder / "missing"))
        self.assertEqual(done.returncode, 125)
        self.assertIn("missing", done.stderr)


class NoContext(unittest.TestCase):
    def test_it_is_reported_unless_quiet(self) -> None:
        done = tessera("run", "true")
        self.assertEqual(done.returncode, 0)
        self.assertIn(f"true {NO_CONTEXT}", done.stderr)
        self.assertEqual(tessera("run", "--quiet", "true").stderr, "")

    def test_the_likely_cause_is_named(self) -> None:
        self.assertIn("SDL_RENDER_DRIVER=opengl", tessera("run", "true", SDL_RENDER_DRIVER="opengl").stderr)
        self.assertIn("crashed", tessera("run", "sh", "-c", "ulimit -c 0; kill -ABRT $$").stderr)
        self.assertIn("no display", tessera("run", "false").stderr)
        self.assertIn("links desktop OpenGL", tessera("run", mesa_demo("glxgears")).stderr)


if __name__ == "__main__":
    unittest.main()
