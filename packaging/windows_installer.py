"""The Windows installer, built on Linux."""

import re
from pathlib import Path, PureWindowsPath

from binaries import settle_libraries
from payload import PYTHON, WINDOWS, assemble, entry_point, finish
from tools import DIST, ICON, PACKAGING, VERSION, files_in, require, run, step

INSTALLER = DIST / f"ColourMatch-{VERSION}-setup.exe"

_SOURCES = PACKAGING / "windows"
_MINGW = "x86_64-w64-mingw32"
# What every Windows 10 has. Wine has more, the C++ runtime among it, and would hide a gap.
_PART_OF_WINDOWS = re.compile(
    r"(api-ms-win-.*|advapi32|authz|bcrypt|bcryptprimitives|comdlg32|crypt32|d3d9|d3d11|d3d12|dwmapi"
    r"|dwrite|dxgi|gdi32|imm32|iphlpapi|kernel32|mpr|msvcrt|netapi32|ntdll|ole32|oleaut32|rpcrt4"
    r"|setupapi|shell32|shlwapi|uiautomationcore|user32|userenv|uxtheme|version|winmm|ws2_32"
    r"|wtsapi32)\.dll|winspool\.drv",
    re.IGNORECASE,
)


def build(stage: Path) -> Path:
    require({f"{_MINGW}-gcc": "gcc-mingw-w64-x86-64-win32", "objdump": "binutils"})
    payload = stage / "payload"
    icon = _draw_icon(stage)
    assemble(WINDOWS, payload)
    _compile_launcher(payload / "ColourMatch.exe", "gui-scripts", "windows", icon)
    _compile_launcher(payload / "colourmatch-cli.exe", "scripts", "console", icon)
    python = WINDOWS.python()
    settle_libraries(
        payload,
        payload / WINDOWS.site_packages,
        python_libraries=[*python.glob("Library/bin/*.dll"), *python.glob("*.dll")],
        library_folder=payload,
        from_system=lambda name: bool(_PART_OF_WINDOWS.fullmatch(name)),
    )
    finish(WINDOWS, payload)
    step("Compressing")
    _wrap(payload, icon)
    return INSTALLER


def _draw_icon(folder: Path) -> Path:
    require({"rsvg-convert": "librsvg2-bin", "icotool": "icoutils"})
    pictures = {size: folder / f"icon-{size}.png" for size in (16, 20, 24, 32, 40, 48, 64, 256)}
    for size, picture in pictures.items():
        run("rsvg-convert", "--width", size, "--height", size, "--output", picture, ICON)
    icon = folder / "colourmatch.ico"
    run("icotool", "--create", "--output", icon, f"--raw={pictures.pop(256)}", *pictures.values())
    return icon


def _four_numbers(version: str) -> list[str]:
    return [*re.findall(r"\d+", version), "0", "0", "0"][:4]


def _compile_launcher(program: Path, table: str, subsystem: str, icon: Path) -> None:
    resources = icon.with_name("launcher.o")
    icon.with_name("launcher.h").write_text(
        f'#define VERSION "{VERSION}"\n'
        f"#define VERSION_NUMBERS {','.join(_four_numbers(VERSION))}\n"
        f'#define ENTRY_POINT L"{entry_point(table)}"\n'
    )
    include = ["-I", icon.parent, "-I", _SOURCES]
    run(f"{_MINGW}-windres", *include, _SOURCES / "launcher.rc", resources)
    run(
        *(
            f"{_MINGW}-gcc",
            *include,
            "-Os",
            "-s",
            "-Wall",
            "-Werror",
            "-municode",
            f"-m{subsystem}",
        ),
        *("-o", program, _SOURCES / "launcher.c", resources),
        WINDOWS.python() / f"python{PYTHON.replace('.', '')}.dll",
    )


def _wrap(payload: Path, icon: Path) -> None:
    require({"makensis": "nsis"})

    def installed(path: Path) -> str:
        return "$INSTDIR\\" + str(PureWindowsPath(path.relative_to(payload))).replace("$", "$$")

    # Each file goes by name, and each folder only if empty: the user's files stay, wherever saved.
    removals = payload.with_name("removals.nsh")
    removals.write_text(
        "".join(
            f'{"RMDir" if path.is_dir() else "Delete"} "{installed(path)}"\n'
            for path in sorted(payload.rglob("*"), reverse=True)
        ),
        encoding="utf-8",
    )
    defines = {
        "PAYLOAD": payload,
        "REMOVALS": removals,
        "ICON": icon,
        "VERSION": VERSION,
        "VERSION_NUMBERS": ".".join(_four_numbers(VERSION)),
        "KILOBYTES": sum(path.stat().st_size for path in files_in(payload)) // 1024,
        "INSTALLER": INSTALLER,
    }
    options = [f"-D{name}={value}" for name, value in defines.items()]
    run("makensis", "-WX", "-V2", "-INPUTCHARSET", "UTF8", *options, _SOURCES / "installer.nsi")
