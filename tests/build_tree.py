"""Where the tests that are written in Python find what was built. CTest sets TESSERA_BUILD_DIR."""

import os
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("TESSERA_BUILD_DIR", SOURCE / "build")).resolve()
BIN = BUILD / "bin"
TESSERA = BIN / "tessera"
