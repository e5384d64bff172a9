"""Where the tests that are written in Python find what was built. CTest sets TESSERA_BUILD_DIR."""

import os
import platform
import shutil
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("TESSERA_BUILD_DIR", SOURCE / "build")).resolve()
BIN = BUILD / "bin"
TESSERA = BIN / "tessera"


def mesa_demo(name: str) -> str:
    """Debian's mesa-utils-bin adds the architecture to the names of its programs."""
    return shutil.which(name) or f"{name}.{platform.machine()}-linux-gnu"
