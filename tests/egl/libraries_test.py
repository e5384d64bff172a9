"""What the shared libraries export and need, and how they behave when a program loads them by hand."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from build_tree import BUILD, SOURCE

LIB = BUILD / "lib"
VENDOR_FILE = BUILD / "share/glvnd/egl_vendor.d/99_tessera.json"
LOADER = BUILD / "bin/load_by_hand"
CORE = "libtessera_core.so.0"
FRONTS = ("libEGL.so.1", "libGLESv2.so.2", "libEGL_tessera.so.0")
C_LIBRARY = re.compile(r"(lib(c|m|dl|pthread|rt|[at]san|ubsan)\.so|ld-linux)")


def output_of(*command: str | Path, **variables: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"} | variables
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout


def exports(library: str) -> set[str]:
    return set(output_of("nm", "--dynamic", "--defined-only", "--just-symbols", LIB / library).split())


def dynamic_entries(library: str, tag: str) -> list[str]:
    return re.findall(rf"\({tag}\).*\[(.*)\]", output_of("readelf", "--dynamic", LIB / library))


def listed_functions(layer: str) -> set[str]:
    text = (SOURCE / "src" / layer / "generated/api_list.h").read_text()
    return set(re.findall(rf"(?:CORE|EXTENSION|ALIAS)\([^,]+, ({layer}\w+),", text))


class Linkage(unittest.TestCase):
    def test_only_entry_points_are_exported(self) -> None:
        self.assertEqual(exports("libEGL.so.1"), listed_functions("egl"))
        self.assertEqual(exports("libGLESv2.so.2"), listed_functions("gl"))
        self.assertEqual(exports("libEGL_tessera.so.0"), {"__egl_Main"})
        self.assertEqual(exports(CORE), {"eglGetProcAddressTESSERA"})

    def test_only_the_c_library_is_needed(self) -> None:
        for library in (CORE, *FRONTS):
            others = [name for name in dynamic_entries(library, "NEEDED") if not C_LIBRARY.match(name)]
            self.assertEqual(others, [] if library == CORE else [CORE], library)

    def test_the_fronts_find_the_core_beside_them(self) -> None:
        for library in FRONTS:
            folders = dynamic_entries(library, "RUNPATH")[0].split(":")
            self.assertIn("$ORIGIN", folders, library)
            # An empty entry would be the working directory.
            self.assertTrue(all(folder.startswith("$ORIGIN") for folder in folders), folders)


class Loading(unittest.TestCase):
    def test_the_unversioned_library_survives_a_hundred_reloads(self) -> None:
        self.assertEqual(output_of(LOADER, LIB / "libEGL.so", "100").split(), ["Tessera"] * 100)

    def test_libglvnd_draws_through_the_vendor(self) -> None:
        printed = output_of(LOADER, "libEGL.so.1", "3", __EGL_VENDOR_LIBRARY_FILENAMES=str(VENDOR_FILE))
        self.assertEqual(printed.split(), ["libglvnd", "Tessera"] * 3)

    def test_only_the_first_context_leaves_a_mark_and_only_in_a_file_that_exists(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            mark = Path(folder) / "mark"
            output_of(LOADER, LIB / "libEGL.so", "1", TESSERA_CONTEXT_MARK=str(mark))
            self.assertFalse(mark.exists())
            mark.touch()
            output_of(LOADER, LIB / "libEGL.so", "3", TESSERA_CONTEXT_MARK=str(mark))
            self.assertEqual(mark.stat().st_size, 1)


if __name__ == "__main__":
    unittest.main()
