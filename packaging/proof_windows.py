"""The Windows installer, under Wine 10 in a Debian 13."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bare_debian import HOME, USER, bare_debian
from last_release import LAST_VERSION, last_installer
from main_job import LIBRARY, Installed, do_main_job, window_open
from notices import NOTICES
from screen import Screen, wait_until
from tools import VERSION, expect, files_in, run, step
from upgrade import work_after, work_before
from windows_installer import INSTALLER

_FOLDER = r"C:\Färberei Süd\ColourMatch"
_CLASSES = r"HKCU\Software\Classes"
_OBSOLETE = f"Lib/site-packages/colourmatch-{LAST_VERSION}.dist-info"
_RIVAL = "Another.Program"
_WINE_SETTINGS = [
    "WINEDEBUG=-all",
    # NumPy needs the real C runtime. The rest would stop to ask, or write Linux menu entries.
    "WINEDLLOVERRIDES=ucrtbase=n,b;winedbg.exe,winemenubuilder.exe,mscoree,mshtml=",
]


@dataclass(frozen=True)
class _Windows:
    home: Path
    wine: list[str]

    def outside(self, path: str) -> Path:
        return self.home / ".wine/drive_c" / path.removeprefix("C:\\").replace("\\", "/")

    def registry(self, key: str) -> str:
        return run(*self.wine, "reg", "query", key, "/s")

    def shortcuts(self) -> set[str]:
        return {path.stem for path in self.outside(r"C:\users").rglob("*.lnk")}


def _install_last_release(windows: _Windows) -> None:
    step(f"Installing release {LAST_VERSION}")
    older = Path(shutil.copy(last_installer("windows", INSTALLER), windows.home))
    run(*windows.wine, "reg", "add", rf"{_CLASSES}\.qtx\OpenWithProgids", "/v", _RIVAL, "/f")
    # NSIS takes the folder unquoted, and Wine would quote an argument that held a space.
    run(*windows.wine, older.name, "/S", *f"/D={_FOLDER}".split())
    expect((windows.outside(_FOLDER) / _OBSOLETE).exists(), "it is installed")


def _install_over_it(windows: _Windows) -> None:
    step(f"Installing {VERSION} over it")
    shutil.copy(INSTALLER, windows.home)
    folder = windows.outside(_FOLDER)
    (folder / "Lib/saved here.cmlib").write_text("A library in an unwise place.")
    run(*windows.wine, INSTALLER.name, "/S")
    expect((folder / "ColourMatch.exe").exists(), "the new one goes to the same folder")
    expect(not (folder / _OBSOLETE).exists(), "the older one's files are gone")
    expect("LESSER GENERAL PUBLIC" in (folder / NOTICES).read_text("utf-8"), "licences are there")
    expect("ColourMatch" in windows.shortcuts(), "it is in the Start menu")
    listed = windows.registry(r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall")
    expect(VERSION in listed, "it is listed among the user's apps")
    for extension in ("qtx", "cxf"):
        offers = windows.registry(rf"{_CLASSES}\.{extension}\OpenWithProgids")
        expect("ColourMatch" in offers, f"it is offered for .{extension}")
    headers = run("objdump", "--private-headers", folder / "ColourMatch.exe")
    expect("(Windows GUI)" in headers, "it opens no console")


def _double_click_library(windows: _Windows, screen: Screen) -> None:
    step("Double-clicking a library")
    # Wine looks for file types among the machine's alone; Windows adds the user's.
    for key in (".cmlib", "ColourMatch.cmlib"):
        run(*windows.wine, "reg", "copy", rf"{_CLASSES}\{key}", rf"HKCR\{key}", "/s", "/f")
    shutil.copy(windows.home / LIBRARY, windows.home / "copy.cmlib")
    (windows.home / "copy.cmlib").chmod(0o666)
    with window_open([*windows.wine, "start", "/wait", "copy.cmlib"], screen):
        screen.wait_for("double-click", "Lichen", "Turmeric")
        refused = subprocess.run([*windows.wine, INSTALLER.name, "/S"], capture_output=True)
        expect(refused.returncode == 2, "the installer leaves a running ColourMatch alone")


def _uninstall(windows: _Windows, user_folder: Path) -> None:
    step("Uninstalling")
    folder = windows.outside(_FOLDER)
    run(*windows.wine, rf"{_FOLDER}\Uninstall.exe", "/S")
    # It works from a copy of itself, and takes itself off the list of apps last.
    software = r"HKCU\Software"
    wait_until(lambda: "ColourMatch" not in windows.registry(software), "the registry is clean")
    left = [path.name for path in files_in(folder)]
    expect(left == ["saved here.cmlib"], f"only the user's file is left in its folder {left[:5]}")
    expect(not windows.shortcuts(), "the Start menu is clean")
    expect(_RIVAL in windows.registry(_CLASSES), "another program's claim to .qtx stays")
    expect((windows.home / LIBRARY).exists() and any(user_folder.glob("*.cmlib")), "libraries stay")


def prove(screen: Screen) -> None:
    expect(INSTALLER.exists(), f"{INSTALLER.name} has been built")
    with bare_debian("trixie", "wine", "wine64", "fonts-wine", "fonts-inter") as system:
        user = system.as_user(HOME, f"DISPLAY={screen.display}", *_WINE_SETTINGS)
        windows = _Windows(system.outside(HOME), [*user, "wine"])
        run(*user, "wineboot", "--init")
        user_folder = windows.outside(rf"C:\users\{USER}\AppData\Local\ColourMatch")
        cli = [*windows.wine, rf"{_FOLDER}\colourmatch-cli.exe"]
        window = [*windows.wine, rf"{_FOLDER}\ColourMatch.exe"]
        installed = Installed(windows.home, user_folder, cli, window)
        _install_last_release(windows)
        work_before(installed, screen)
        _install_over_it(windows)
        work_after(installed, screen)
        do_main_job(installed, screen)
        _double_click_library(windows, screen)
        _uninstall(windows, user_folder)
