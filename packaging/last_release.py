"""The release before this one, built from its own commit, to be upgraded from."""

import shutil
import sys
from pathlib import Path

from tools import CACHE, CHECKOUT, VERSION, emptied, run, step

LAST_VERSION, _COMMIT = "0.1.0", "c0691ba"


def last_installer(kind: str, ours: Path) -> Path:
    """The same kind as `ours`. It is built once, and kept."""
    installer = CACHE / ours.name.replace(VERSION, LAST_VERSION)
    if not installer.exists():
        step(f"Building release {LAST_VERSION}, once")
        source = emptied(CACHE / "last-release")
        run("git", "-C", CHECKOUT, "archive", "--output", source / "source.tar", _COMMIT)
        run("tar", "--directory", source, "--extract", "--file", source / "source.tar")
        run(sys.executable, source / "packaging" / "build.py", kind)
        shutil.move(source / "dist" / installer.name, installer)
    return installer
