"""Setting the terms on which a match is judged."""

from functools import partial
from itertools import chain

from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from colourmatch_gui.colorimetry.profile import (
    DIFFERENCES,
    LIGHTS,
    OBSERVERS,
    Formula,
    Metamerism,
    Profile,
    light_key,
    light_label,
)
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.lamps import read_lamp
from colourmatch_gui.formats.read import SUFFIXES
from colourmatch_gui.library.records import Library
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.session_dialog import SessionDialog
from colourmatch_gui.ui.widgets.controls import button, column, dialog_buttons, row
from colourmatch_gui.ui.widgets.files import ask_files
from colourmatch_gui.ui.widgets.number_field import NumberField
from colourmatch_gui.ui.widgets.text import label
from colourmatch_gui.workflows.quality.profiles import (
    delete_profile,
    keep_profile,
    lamps_of,
    profiles_on_offer,
    use_profile,
)

_LIGHT_ROWS = ("Main light", "Second light", "Third light", "Fourth light")
_LIMITS = (0.05, 20)  # of a tolerance or a metamerism index
_INDICES = {
    "Additive (ISO 18314-4)": Metamerism.ADDITIVE,
    "Multiplicative (ISO 18314-4)": Metamerism.MULTIPLICATIVE,
    "As Datacolor: multiplicative, in ΔE*ab": Metamerism.DATACOLOR,
}


def _choice(items: dict[str, object], current: object) -> QComboBox:
    box = QComboBox(maxVisibleItems=20)
    for text, value in items.items():
        box.addItem(text, value)
    box.setCurrentIndex(list(items.values()).index(current))
    return box


def _full_name(light: str) -> str:
    return (
        light_label(light)
        if light_label(light) == light_key(light)
        else f"{light_label(light)} ({light})"
    )


class ProfileDialog(SessionDialog):
    """Edits the profile in use or a `customer`'s, or starts a new customer's."""

    def __init__(
        self, parent: QWidget, session: Session, new: bool = False, customer: Profile | None = None
    ) -> None:
        super().__init__(
            parent, session, "New customer profile" if new else "Lights and tolerances"
        )
        self.setMinimumWidth(440)
        profile = customer or session.profile
        self._own_name = "" if new else profile.name
        self.name = QLineEdit(self._own_name, placeholderText="The customer's name")
        self.observer = _choice({f"{each}°": each for each in OBSERVERS}, profile.observer)
        self.formula = _choice({each.label: each for each in Formula}, profile.formula)
        form = QFormLayout(verticalSpacing=8, horizontalSpacing=14)
        form.addRow("Profile", self.name)
        form.addRow("Observer", self.observer)
        form.addRow("Formula", self.formula)
        self.lights: list[QComboBox] = []
        self.tolerances: list[NumberField] = []
        for at, title in enumerate(_LIGHT_ROWS):
            form.addRow(title, self._light_row(profile, at))
        self.limited = QCheckBox("Limit the metamerism index to")
        self.limit = NumberField("Metamerism limit", profile.metamerism_limit or 1.0)
        self.limited.setChecked(profile.metamerism_limit is not None)
        self.limit.setEnabled(self.limited.isChecked())
        self.limited.toggled.connect(self.limit.setEnabled)
        self.index = _choice(dict(_INDICES), profile.metamerism)
        self.differences = list(map(NumberField, DIFFERENCES, profile.limits))
        for field in self.differences:
            field.setPlaceholderText("Any")
            field.setFixedWidth(70)
        named = zip(map(label, DIFFERENCES), self.differences, strict=True)
        form.addRow("", row(button("Import a lamp…", self._import_lamp), None))
        form.addRow("Within ±", row(*chain.from_iterable(named), None))
        form.addRow("Metamerism index", self.index)
        form.addRow("", row(self.limited, None, self.limit))
        # Once there are trials, one customer's terms would change the verdicts of a whole book.
        self.for_all = QCheckBox("Also judge all other shades by it", self)
        self.for_all.setChecked(not (customer or (new and session.library.trials)))
        self.for_all.setVisible(new)
        if new:
            form.addRow("", self.for_all)

        self.problem = label(tone="bad", wrap=True)
        standard = QDialogButtonBox.StandardButton
        buttons = dialog_buttons(self, standard.Save | standard.Cancel, self._save)
        footer = row(None, buttons)
        if not new and profile in session.library.settings.customers:
            footer.insertWidget(0, button("Delete profile", self._delete, "quiet"))
        advice = "A pass must hold under every light. Recipes and verdicts both follow these terms."
        self.setLayout(
            column(label(advice, "muted", wrap=True), form, self.problem, footer, margin=18, gap=10)
        )
        self.name.setFocus()

    def rests_on(self, before: Library) -> bool:
        """Only on the profile that it edits, and so a new one on nothing."""
        then, now = (
            [each for each in profiles_on_offer(it.settings) if each.name == self._own_name]
            for it in (before, self.session.library)
        )
        in_use = {
            it.settings.profile.name == self._own_name for it in (before, self.session.library)
        }
        return then != now or len(in_use) > 1

    def _light_row(self, profile: Profile, at: int) -> QBoxLayout:
        used = at < len(profile.lights)
        lights = (*LIGHTS, *lamps_of(self.session.library.settings))
        names: dict[str, object] = {_full_name(light): light for light in lights}
        names |= {_full_name(light): light for light in profile.lights[at : at + 1]}
        light = _choice(
            names | ({"None": None} if at else {}), profile.lights[at] if used else None
        )
        tolerance = NumberField(
            f"{_LIGHT_ROWS[at]} tolerance", profile.tolerances[at if used else 0]
        )
        tolerance.setEnabled(used)
        light.currentIndexChanged.connect(lambda: tolerance.setEnabled(bool(light.currentData())))
        self.lights.append(light)
        self.tolerances.append(tolerance)
        layout = row(light, label("ΔE at most", "muted"), tolerance)
        layout.setStretch(0, 1)
        return layout

    def _profile(self) -> Profile:
        name = self.name.text().strip()
        if not name:
            raise UserError("Give the profile a name")
        taken = [each.name for each in profiles_on_offer(self.session.library.settings)]
        if name != self._own_name and name in taken:
            raise UserError(f"There is already a profile called “{name}”")
        used = [at for at, box in enumerate(self.lights) if box.currentData()]
        lightness, chroma, hue = (
            None if it.is_empty else it.within(*_LIMITS) for it in self.differences
        )
        return Profile(
            name,
            tuple(self.lights[at].currentData() for at in used),
            OBSERVERS[self.observer.currentIndex()],
            list(Formula)[self.formula.currentIndex()],
            tuple(self.tolerances[at].within(*_LIMITS) for at in used),
            self.limit.within(*_LIMITS) if self.limited.isChecked() else None,
            Metamerism(self.index.currentData()),
            (lightness, chroma, hue),
        )

    def _import_lamp(self) -> None:
        """It takes the first free row, or else the last."""
        for path in ask_files(self, "Open a lamp’s spectrum", "Spectra", SUFFIXES)[:1]:
            try:
                lamp = read_lamp(path)
            except UserError as error:
                self.problem.setText(str(error))
                return
            self.problem.clear()
            for box in self.lights:
                box.insertItem(len(LIGHTS), light_label(lamp), lamp)
            free = next((box for box in self.lights if not box.currentData()), self.lights[-1])
            free.setCurrentIndex(len(LIGHTS))

    def _save(self) -> None:
        try:
            profile = self._profile()
        except UserError as error:
            self.problem.setText(str(error))
            return
        save = use_profile if self.for_all.isChecked() else keep_profile
        change = partial(save, profile=profile, old_name=self._own_name)
        if self.session.edit("change of profile", change):
            if save is keep_profile:
                said = f"Saved. It judges the shades whose customer is {profile.name}."
                self.session.notify(said, "info")
            self.accept()

    def _delete(self) -> None:
        if self.session.edit("deletion of profile", partial(delete_profile, name=self._own_name)):
            self.accept()
