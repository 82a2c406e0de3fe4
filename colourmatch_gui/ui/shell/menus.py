"""The menus, and the places in them that pages fill."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from colourmatch_gui import __version__
from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.folders import user_folder
from colourmatch_gui.library.store import SUFFIX
from colourmatch_gui.ui.services.importer import Importer
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.shell.page import Page
from colourmatch_gui.ui.shell.profile_dialog import ProfileDialog
from colourmatch_gui.ui.widgets.controls import Command, action, separator
from colourmatch_gui.ui.widgets.files import ask_files
from colourmatch_gui.ui.widgets.message import show_message
from colourmatch_gui.ui.widgets.preferences import preferences, recent_libraries
from colourmatch_gui.ui.widgets.text import menu_text, tooltip
from colourmatch_gui.ui.widgets.theme import THEMES, theme
from colourmatch_gui.workflows.libraries.opening import open_own_demo
from colourmatch_gui.workflows.quality.profiles import profiles_on_offer, use_profile

_Key = QKeySequence.StandardKey


class Menus(QMenuBar):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__()
        self._window, self._session = window, session
        self.named = {name: self.addMenu(f"&{name}") for name in ("File", "Edit", "View", "Help")}
        self.export = QMenu("&Export", window)
        self.libraries = QMenu("&Recent libraries", window, toolTipsVisible=True)
        self.profiles = QMenu("Prof&ile", window)
        self.libraries.aboutToShow.connect(self._list_libraries)
        self.profiles.aboutToShow.connect(self._list_profiles)
        # What is added later goes in front of these.
        self._shell_end = {name: separator(self) for name in self.named}
        self._page_end = {name: separator(self) for name in self.named}
        self._page_actions: dict[str, list[QAction]] = {}
        self._library_actions = [action(self, "&Open library…", self._ask_library, "Ctrl+Shift+O")]
        self._undo = action(self, "&Undo", self._session.undo, _Key.Undo)
        self._redo = action(self, "&Redo", self._session.redo, _Key.Redo)
        self._session.opened.connect(self._name_steps)
        self._session.changed.connect(self._name_steps)
        self._name_steps()

    def add(self, menu: str, *actions: QAction) -> None:
        """For good, whichever page is in view. "Library" is File and the library switcher both."""
        if menu == "Library":
            self._library_actions += actions
        name = "File" if menu == "Library" else menu
        self.named[name].insertActions(self._shell_end[name], actions)

    def show_page(self, page: Page) -> None:
        for name, actions in self._page_actions.items():
            for each in actions:
                self.named[name].removeAction(each)
        self._page_actions = page.menu_actions()
        for name, actions in self._page_actions.items():
            self.named[name].insertActions(self._page_end[name], actions)
        for each in self.export.actions():
            self.export.removeAction(each)
        self.export.addActions(page.export_actions())
        self.export.setEnabled(not self.export.isEmpty())

    def fill(self, importer: Importer, paste: Command, show_manual: Command) -> None:
        first = {
            "File": [
                action(self, "&Import measurements…", importer.ask_for_files, _Key.Open),
                action(self, "Import with a pre&view…", importer.ask_to_preview, "Ctrl+Shift+I"),
                action(self, "Import a &folder…", importer.ask_for_folder),
                self.export.menuAction(),
                separator(self),
                *self._library_actions,
                self.libraries.menuAction(),
            ],
            "Edit": [
                self._undo,
                self._redo,
                separator(self),
                action(self, "&Paste", paste, _Key.Paste),
            ],
            "Help": [
                action(self, "&Manual", show_manual, "F1"),
                action(self, "Open the &log folder", _open_log_folder),
            ],
        }
        last = {
            "File": [action(self, "&Quit", self._window.close, "Ctrl+Q")],
            "Edit": [self.profiles.menuAction()],
            "View": self._theme_actions(),
            "Help": [action(self, "&About ColourMatch", self._about)],
        }
        for name, menu in self.named.items():
            ends = (self._shell_end[name], self._page_end[name])
            menu.addActions([*first.get(name, []), *ends, *last[name]])

    def _theme_actions(self) -> list[QAction]:
        group = QActionGroup(self)
        for name in THEMES:
            choice = group.addAction(action(self, f"&{name} theme", partial(_use_theme, name)))
            choice.setCheckable(True)
            choice.setChecked(name == preferences().value("theme", "System"))
        return group.actions()

    def _name_steps(self) -> None:
        workspace = self._session.workspace
        for item, verb, steps in (
            (self._undo, "&Undo", workspace.undo_steps),
            (self._redo, "&Redo", workspace.redo_steps),
        ):
            item.setEnabled(bool(steps))
            item.setText(f"{verb} {menu_text(steps[-1].label)}" if steps else verb)

    def _list_libraries(self) -> None:
        menu, session = self.libraries, self._session
        menu.clear()
        for path in recent_libraries():
            entry = add_choice(menu, path.stem, partial(session.open, path), path == session.path)
            entry.setToolTip(tooltip(str(path)))
        menu.addSeparator()
        menu.addActions(self._library_actions)
        menu.addAction("Open the simulated &demo", self._open_demo)

    def _list_profiles(self) -> None:
        menu, session = self.profiles, self._session
        menu.clear()
        for profile in profiles_on_offer(session.library.settings):
            use = partial(session.edit, "change of profile", partial(use_profile, profile=profile))
            entry = add_choice(menu, profile.name, use, profile == session.profile)
            entry.setText(f"{entry.text()}\t{profile.summary}")
        menu.addSeparator()
        menu.addAction(
            "&Lights and tolerances…", lambda: ProfileDialog(self._window, session).open()
        )
        menu.addAction(
            "&New customer profile…", lambda: ProfileDialog(self._window, session, new=True).open()
        )
        customers = [it for it in session.library.settings.customers if it != session.profile]
        if customers:
            others = menu.addMenu("&Change a customer’s profile")
            for each in customers:
                others.addAction(each.name.replace("&", "&&"), partial(self._change_profile, each))

    def _change_profile(self, customer: Profile) -> None:
        ProfileDialog(self._window, self._session, customer=customer).open()

    def _ask_library(self) -> None:
        if paths := ask_files(self._window, "Open library", "Libraries", [SUFFIX]):
            self._session.open(paths[0])

    def _open_demo(self) -> None:
        problems: list[str] = []
        self._session.move_to(open_own_demo(problems))
        for problem in problems:
            self._session.notify(problem)

    def _about(self) -> None:
        text = (
            "Colour matching for textile printing, dyeing, inks and paints.\n\n"
            "Built with Qt for Python, pyqtgraph, NumPy, SciPy and colour-science."
        )
        show_message(self._window, f"ColourMatch {__version__}", text)


def add_choice(menu: QMenu, name: str, choose: Command, chosen: bool) -> QAction:
    """Choosing again what is already chosen does nothing."""
    entry = action(menu, menu_text(name), lambda: chosen or choose())
    entry.setCheckable(True)
    entry.setChecked(chosen)
    menu.addAction(entry)
    return entry


def _use_theme(name: str) -> None:
    preferences().setValue("theme", name)
    theme().apply(name)


def _open_log_folder() -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(user_folder()))
