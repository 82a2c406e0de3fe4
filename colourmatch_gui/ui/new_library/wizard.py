"""New Library, and its last two steps again for adding samples to the open one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QGridLayout,
    QLineEdit,
    QRadioButton,
    QWidget,
)

from colourmatch_gui.colorimetry.profile import light_label
from colourmatch_gui.folders import user_folder
from colourmatch_gui.library.backups import free_path
from colourmatch_gui.library.records import Library, Work
from colourmatch_gui.ui.new_library.check import Check
from colourmatch_gui.ui.new_library.plan_dialog import PlanDialog
from colourmatch_gui.ui.new_library.steps import StepsDialog
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.widgets.controls import Card, button, column, row
from colourmatch_gui.ui.widgets.files import ask_folder
from colourmatch_gui.ui.widgets.text import ElidedLabel, counted, label, number
from colourmatch_gui.workflows.libraries.building import save_new
from colourmatch_gui.workflows.libraries.editing import add_samples, substrate_of_added
from colourmatch_gui.workflows.libraries.workspace import Workspace

_ADVICE = (
    "Bring one table of recipes and spectra, or the instrument’s own files. Their recipes can "
    "come from a second table, joined by name, from names such as “Red 0.5%”, or be typed in."
)
_OPTICS = {
    Work.PRINT: "dye in the fibre",
    Work.DYEING: "dye in the fibre",
    Work.INK: "a film, over white and black",
    Work.PAINT: "opaque, unless the samples show otherwise",
    Work.PLASTIC: "opaque, unless the samples show otherwise",
}
_CHECK = "Check what was understood"


class NewLibraryDialog(StepsDialog):
    created = Signal()  # and opened

    def __init__(self, parent: QWidget, session: Session, paths: Sequence[Path] = ()) -> None:
        super().__init__(parent, session, "New library", _ADVICE)
        self.check = Check(self.intake.draft)
        self.check.changed.connect(self.enable)
        self._folder = user_folder()
        self.name = QLineEdit(maxLength=100)
        self.name.setPlaceholderText("Such as “Reactive dyes on cotton”")
        self.name.setAccessibleName("Name of the library")
        self.name.textChanged.connect(self._show_place)
        self._place = ElidedLabel(tone="muted")
        self._works, self._first = QButtonGroup(self), QWidget()
        self._works.idClicked.connect(self._work_chosen)
        place = row(self._place, button("Change folder…", self._ask_for_folder, "quiet"), None)
        starting = row(
            label("Plan which samples to make, and come back with them measured.", "muted"),
            None,
            button("Plan samples…", self._plan),
        )
        self._first.setLayout(
            column(
                Card("Kind of work", self._work_choices()),
                Card("Name", self.name, place),
                None,
                Card("Starting from nothing?", starting),
            )
        )
        steps = {
            "What will this library match?": self._first,
            "Bring in the samples": self.intake,
            _CHECK: self.check,
        }
        self.set_steps(steps, "Create library")
        self.intake.files_brought.connect(self._name_after)
        self._show_place()
        if paths:
            self.take(paths)

    def rests_on(self, before: Library) -> bool:
        return False

    def _work_choices(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        grid.setVerticalSpacing(12)
        for at, title in enumerate(("Unit", "Optics", "Lights", "Tolerance"), 1):
            grid.addWidget(label(title, "muted"), 0, at)
        for line, work in enumerate(Work, 1):
            self._works.addButton(choice := QRadioButton(work), line - 1)
            grid.addWidget(choice, line, 0)
            profile = work.usual_profile
            lights = f"{', '.join(map(light_label, profile.lights))} at {profile.observer}°"
            tolerance = f"{profile.formula.label} {number(profile.tolerances[0], 1)}"
            for at, text in enumerate((work.usual_unit, _OPTICS[work], lights, tolerance), 1):
                grid.addWidget(label(text), line, at)
        return grid

    def can_go_on(self) -> bool:
        if self.step is self._first:
            return self._works.checkedId() >= 0
        if self.step is self.check:
            return self.check.assembly is not None
        return super().can_go_on()

    def enter(self) -> None:
        if self.step is self.check:
            self.check.look_again()

    def finish(self) -> None:
        if assembly := self.check.assembly:
            name, path = self._name, self._path

            def work(_: object) -> Workspace:
                save_new(path, assembly.library(name))
                return Workspace(path.absolute())

            self.saving.run(work, self._open)

    @property
    def _name(self) -> str:
        return self.name.text().strip() or "My library"

    @property
    def _path(self) -> Path:
        return free_path(self._folder, self._name)

    def _open(self, workspace: Workspace) -> None:
        self.accept()
        self.session.move_to(workspace)
        self.created.emit()

    def _work_chosen(self, at: int) -> None:
        work = list(Work)[at]
        self.intake.suit(work)
        self.check.answers = replace(self.check.answers, work=work)
        self.enable()

    def _name_after(self, path: Path) -> None:
        if not self.name.text().strip():
            self.name.setText(path.stem)

    def _show_place(self) -> None:
        self._place.setText(f"Saved as {self._path}")

    def _ask_for_folder(self) -> None:
        self._folder = ask_folder(self, "Keep the library in") or self._folder
        self._show_place()

    def _plan(self) -> None:
        PlanDialog(self, self.check.answers.work or Work.PRINT).open()


class AddSamplesDialog(StepsDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        library = session.library
        usual = substrate_of_added(library) or "the first samples’ substrate"
        own = f" Any that name no substrate count as made on {usual}." * bool(library.substrates)
        super().__init__(parent, session, "Add samples", _ADVICE + own)
        self.intake.colorants = library.colorant_names
        self.intake.suit(library.settings.work)
        self.check, self._last = Check(self.intake.draft, library), QWidget()
        self.check.changed.connect(self.enable)
        self.todays_lots = QCheckBox("Made with the dye lots now in use, not the original ones")
        self.todays_lots.setChecked(True)
        self._last.setLayout(column(self.check, self.todays_lots))
        self.todays_lots.setVisible(any(each.lot for each in library.colorants))
        self.set_steps({"Bring in the samples": self.intake, _CHECK: self._last}, "Add samples")

    def look_again(self) -> None:
        self.check.into = library = self.session.library
        self.todays_lots.setVisible(any(each.lot for each in library.colorants))
        super().look_again()

    def can_go_on(self) -> bool:
        return self.check.assembly is not None if self.step is self._last else super().can_go_on()

    def enter(self) -> None:
        if self.step is self._last:
            self.check.look_again()

    def finish(self) -> None:
        if not (assembly := self.check.assembly):
            return
        add = partial(add_samples, assembly=assembly, todays_lots=self.todays_lots.isChecked())
        held = len(self.session.library.samples)

        def tell() -> None:
            added = len(self.session.library.samples) - held
            self.session.notify(f"Added {counted(added, 'sample')}.", "info")

        self.commit("adding samples", add, tell)
