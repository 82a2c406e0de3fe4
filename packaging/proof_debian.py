"""The .deb, in a Debian 12 that has no Python, no Qt and no desktop."""

import shutil
from pathlib import Path

from bare_debian import HOME, BareDebian, bare_debian
from debian_package import INSTALLER
from last_release import last_installer
from main_job import LIBRARY, Installed, do_main_job
from screen import Screen
from tools import expect, run, step
from upgrade import work_after, work_before


def _install(system: BareDebian, installer: Path) -> None:
    step(f"Installing {installer.name}")
    shutil.copy(installer, system.outside(HOME))
    system.install(f"{HOME}/{installer.name}")
    expect(not system.outside("/usr/bin/python3").exists(), "the system has no Python")
    expect(system.outside("/usr/share/doc/colourmatch/copyright").exists(), "licences are there")


def prove(screen: Screen) -> None:
    expect(INSTALLER.exists(), f"{INSTALLER.name} has been built")
    with bare_debian("bookworm") as system:
        home = system.outside(HOME)
        user = system.as_user(HOME)
        cli, window = (
            [*user, "colourmatch-cli"],
            [*user, f"DISPLAY={screen.display}", "colourmatch"],
        )
        user_folder = home / ".local/share/ColourMatch"
        installed = Installed(home, user_folder, cli, window)

        _install(system, last_installer("deb", INSTALLER))
        work_before(installed, screen)
        # The older one's libraries could hide one that this needs, so any that it does not name go.
        _install(system, INSTALLER)
        system.as_root("apt-get", "autoremove", "--yes")
        work_after(installed, screen)
        do_main_job(installed, screen)

        step("Asking what opens each type of file")
        system.install("desktop-file-utils", "libglib2.0-bin")  # Only now: they could hide a gap.
        system.as_root("desktop-file-validate", "/usr/share/applications/colourmatch.desktop")
        (home / "batch.QTX").write_text("[STANDARD_DATA]\n")
        (home / "batch.cxf").write_text('<?xml version="1.0"?><CxF/>\n')
        for name in (LIBRARY, "batch.QTX", "batch.cxf"):
            kind = run(*user, "gio", "info", "-a", "standard::content-type", name).split()[-1]
            expect(
                "colourmatch.desktop" in run(*user, "gio", "mime", kind), f"{name} opens with it"
            )

        step("Uninstalling")
        system.as_root("apt-get", "purge", "--yes", "colourmatch")
        left = system.as_root("find", "/etc", "/usr", "-iname", "*colourmatch*")
        expect(not left, f"no command, menu entry or file type is left {left}")
        expect(not system.outside("/opt/colourmatch").exists(), "the program's folder is gone")
        expect((home / LIBRARY).exists() and any(user_folder.glob("*.cmlib")), "libraries stay")
