"""The folder that an installer carries: Python, the pinned wheels and ColourMatch, pruned."""

import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

from notices import write_notices
from tools import CACHE, CHECKOUT, PACKAGING, conda_environment, emptied, remove, run, step, uv

PYTHON = "3.11"
PINS = PACKAGING / "pins"

_UNUSED_STANDARD_LIBRARY = [
    *("site-packages", "__pycache__", "config-3*", "test", "idlelib", "ensurepip", "venv"),
    *("distutils", "lib2to3", "pydoc_data", "tkinter", "turtledemo", "turtle.py", "curses"),
    *("_test*", "_ctypes_test*", "_xx*", "xxlimited*", "_tkinter*", "_curses*", "readline*"),
    *("_crypt.*", "nis.*", "_msi.*", "*.ico", "*.pdb"),
]
_UNUSED_IN_WHEELS = [
    *("bin", ".lock", "*.whl", "*.dist-info/direct_url.json", "*.dist-info/RECORD"),
    *("**/tests", "**/*.pyi", "**/*.pxd", "**/*.h", "**/*.lib", "**/*.a"),
    *("colour/htmlcov", "colour/examples", "pyqtgraph/examples"),
]


@dataclass(frozen=True)
class Platform:
    conda: str
    wheels: str
    standard_library: str
    interpreter: tuple[str, ...]
    """What Python needs beside its standard library and the shared libraries that it links to."""

    @property
    def python_pins(self) -> Path:
        return PINS / f"python-{self.conda}.txt"

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"

    def python(self) -> Path:
        pins = self.python_pins.read_text().split()
        return conda_environment(f"python-{self.conda}", self.conda, pins)


# Windows brings its own ucrtbase.dll, and ignores this one. Wine's lacks what NumPy needs.
WINDOWS = Platform("win-64", "x86_64-pc-windows-msvc", "Lib", ("DLLs", "ucrtbase.dll"))
LINUX = Platform(
    "linux-64", "x86_64-manylinux_2_28", f"lib/python{PYTHON}", (f"bin/python{PYTHON}",)
)


def entry_point(table: str) -> str:
    """Python that starts the one program in this table of pyproject.toml."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (reference,) = project[table].values()
    module, function = reference.split(":")
    return f"from {module} import {function}; raise SystemExit({function}())"


def assemble(platform: Platform, payload: Path) -> None:
    step("Fetching Python and the pinned wheels")
    python = platform.python()
    unused = shutil.ignore_patterns(*_UNUSED_STANDARD_LIBRARY)
    for part in (platform.standard_library, *platform.interpreter):
        (payload / part).parent.mkdir(parents=True, exist_ok=True)
        if (python / part).is_dir():
            shutil.copytree(python / part, payload / part, ignore=unused)
        else:
            shutil.copy(python / part, payload / part)
    site_packages = payload / platform.site_packages
    _install_wheels(platform, site_packages)
    for pattern in _UNUSED_IN_WHEELS:
        for path in list(site_packages.glob(pattern)):
            remove(path)


def _install_wheels(platform: Platform, site_packages: Path) -> None:
    python = ["--python", LINUX.python() / "bin" / "python"]
    install = [
        *("pip", "install", *python, "--python-platform", platform.wheels),
        *("--only-binary", ":all:", "--link-mode", "copy", "--target", site_packages),
    ]
    uv(*install, "--require-hashes", "--requirements", PINS / "wheels.txt")
    wheels = emptied(CACHE / f"wheel-{platform.conda}")
    uv("build", *python, "--out-dir", wheels, CHECKOUT)
    # With no index, a dependency that pin.py has not seen stops the build.
    uv(*install, "--no-index", *wheels.glob("*.whl"))


def finish(platform: Platform, payload: Path) -> None:
    """Adds the notices, and the bytecode that an installed copy may not write itself."""
    shutil.copy(CHECKOUT / "CHANGELOG.md", payload)
    step("Compiling bytecode")
    write_notices(payload, platform.python(), payload / platform.site_packages)
    run(
        *(LINUX.python() / "bin" / "python", "-I", "-m", "compileall", "-qf", "-j0"),
        *("--invalidation-mode", "unchecked-hash", "-s", payload),
        payload / platform.standard_library,
    )
