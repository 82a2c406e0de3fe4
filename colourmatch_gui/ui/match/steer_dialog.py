"""What a recipe may hold, for one shade or for all of them."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QFormLayout, QWidget

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.lookups import named
from colourmatch_gui.library.records import Bound, Colorant, Fastness, Grade, Role, Steering
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.film import best_film
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.matching.steering import steered_space
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.session_dialog import SessionDialog
from colourmatch_gui.ui.widgets.controls import (
    Segments,
    button,
    column,
    dialog_buttons,
    open_at,
    row,
)
from colourmatch_gui.ui.widgets.number_field import NumberField, as_typed
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.text import label, sentence
from colourmatch_gui.workflows.shades import steering as workflow
from colourmatch_gui.workflows.shades.answers import colorant_swatches

THIS_SHADE, EVERY_SHADE = "This shade", "Every shade"
_WEAKER = "It may be weaker than the standard, within tolerance."


def steer(session: Session, steering: Steering) -> bool:
    """Changes the limits that hold for the current target."""
    return session.edit(
        "steering",
        partial(
            workflow.steer_as_it_is_held, steering=steering, target_id=session.current_target_id
        ),
    )


def _optional(field: NumberField) -> float | None:
    return None if field.is_empty else field.value


class SteerDialog(SessionDialog):
    """It shows only the limits that the library has a use for."""

    def __init__(
        self, parent: QWidget, session: Session, matcher: Matcher, in_hand: Recipe | None = None
    ) -> None:
        super().__init__(parent, session, "Steer the match")
        self._matcher, self._in_hand, target = matcher, in_hand, session.current_target
        self._listed = steering = session.library.steering_for(target)  # as the table has it
        self.table = Table(self._columns(), multiple=False)
        self.table.set_rows(matcher.library.colorants)
        self.problem = label(tone="bad", wrap=True)
        self.table.refused.connect(self._complain)
        self.scope = Segments([EVERY_SHADE, THIS_SHADE])
        self.scope.set_current(THIS_SHADE if target and target.steering else EVERY_SHADE)
        self.scope.buttons[THIS_SHADE].setEnabled(target is not None)
        standard = QDialogButtonBox.StandardButton
        buttons = dialog_buttons(self, standard.Ok | standard.Cancel | standard.Reset, self._apply)
        self._ok = buttons.button(standard.Ok)
        buttons.button(standard.Reset).clicked.connect(lambda: self._show(Steering()))
        scope = row(label("These limits hold for"), self.scope, None)
        self.setLayout(
            column(scope, self.table, self._form(), self.problem, buttons, margin=18, gap=10)
        )
        open_at(self, 600, 640)
        self._show(steering)
        for field in self.findChildren(NumberField):
            field.textChanged.connect(self._check)
        self.group.currentIndexChanged.connect(self._check)
        self.cheapest.toggled.connect(self._check)

    def _columns(self) -> list[Column[Colorant]]:
        library = self._matcher.library
        patches = dict(zip(library.colorants, colorant_swatches(self._matcher), strict=True))

        def end(name: str) -> Column[Colorant]:
            def value(colorant: Colorant) -> float | None:
                bound = self._listed.bound_on(colorant.id)
                return bound.least if name == "least" else bound.most

            return Column(
                name.capitalize(),
                value,
                3,
                text=lambda each: "–" if (found := value(each)) is None else as_typed(found),
                edit=lambda each, amount: self._bound(each, name, amount),
                help=f"In {library.settings.unit}. Double-click to type it",
                width=72,
            )

        return [
            Column(
                "Colorant",
                lambda each: each.name + " (not available)" * (not each.available),
                swatch=patches.get,
                stretch=True,
            ),
            Column(
                "Require",
                lambda each: each.id in self._listed.required if each.role is Role.COLOUR else None,
                edit=lambda each, on: self._tick(each, required=on is True),
            ),
            Column(
                "Ban",
                lambda each: each.id in self._listed.banned,
                edit=lambda each, on: self._tick(each, banned=on),
                width=60,
            ),
            end("least"),
            end("most"),
        ]

    def _form(self) -> QFormLayout:
        library, listed, target = self._matcher.library, self._listed, self.session.current_target
        colorants, unit = library.colorants, library.settings.unit
        self.most = NumberField("Colours in a recipe", None)
        self.cap, self.dose = (
            NumberField("Colours together", None),
            NumberField("Smallest dose", None),
        )
        self.opacity, self.film = NumberField("Opacity", None), NumberField("Film weight", None)
        graded = [grade for each in colorants for grade in each.grades]
        tests = {grade.test for grade in (*graded, *listed.fastness)}
        self.grades = {
            it: NumberField(f"{it.capitalize()} fastness", None) for it in Fastness if it in tests
        }
        for field in (self.cap, self.dose, self.opacity, *self.grades.values()):
            field.setPlaceholderText("Any")
        self.group, self.cheapest = QComboBox(), QCheckBox("Put the cheapest that passes first")
        self.group.addItems(
            ["Any", *sorted({listed.group, *(it.group for it in colorants)} - {""})]
        )

        form = QFormLayout()
        form.addRow("Colours in a recipe, at most", self.most)
        form.addRow("Colours together, at most", row(self.cap, label(unit, "muted"), None))
        form.addRow("Smallest dose", row(self.dose, label(unit, "muted"), None))
        if self.group.count() > 1:
            form.addRow("Group", row(self.group, None))
        if self.grades:
            grades = row(None)
            for test, field in reversed(self.grades.items()):
                field.setFixedWidth(52)
                grades.insertLayout(0, row(field, label(test, "muted"), gap=4))
            form.addRow("Fastness, at least", grades)
        if self._matcher.is_film or listed.opacity or listed.film != Steering.film:
            opacity = row(self.opacity, label("%", "muted"), None)
            if own := target and workflow.opacity_of(
                target, named(self.session.library, target.name)
            ):
                opacity.insertWidget(
                    2, button("As the standard", partial(self.opacity.show_value, own))
                )
            film = row(self.film, label("% of the usual", "muted"), None)
            if self._in_hand:
                tip = "The weight at which the recipe in hand comes nearest the target"
                film.insertWidget(2, button("Solve", self._solve_film, tip=tip))
            form.addRow("Opacity, at least", opacity)
            form.addRow("Film weight", film)
        if listed.cheapest or any(each.price is not None for each in colorants):
            form.addRow("Cost", self.cheapest)
            form.addRow("", label(_WEAKER, "muted", wrap=True))
        return form

    def _show(self, steering: Steering) -> None:
        self._listed, wanted = steering, {each.test: each.grade for each in steering.fastness}
        self.most.show_value(steering.most_colorants)
        self.cap.show_value(steering.most_in_total)
        self.dose.show_value(steering.smallest_dose)
        self.opacity.show_value(steering.opacity)
        self.film.show_value(steering.film)
        for test, field in self.grades.items():
            field.show_value(wanted.get(test))
        self.group.setCurrentIndex(max(self.group.findText(steering.group), 0))
        self.cheapest.setChecked(steering.cheapest)
        self._check()

    def _tick(self, colorant: Colorant, required: bool = False, banned: bool = False) -> None:
        own, listed = {colorant.id}, self._listed
        self._listed = replace(
            listed.with_bound(Bound(colorant.id)) if banned else listed,
            required=listed.required | own if required else listed.required - own,
            banned=listed.banned | own if banned else listed.banned - own,
        )
        self._check()

    def _bound(self, colorant: Colorant, end: str, amount: float | None) -> None:
        old = self._listed.bound_on(colorant.id)
        new = replace(old, least=amount) if end == "least" else replace(old, most=amount)
        self._listed = self._listed.with_bound(new)
        self._check()

    def _solve_film(self) -> None:
        assert self._in_hand
        self.film.show_value(
            best_film(self._matcher, self._in_hand.standard, self._in_hand.amounts)
        )

    def _steering(self) -> Steering:
        return replace(
            self._listed,
            most_colorants=self.most.whole_number,
            most_in_total=_optional(self.cap),
            smallest_dose=_optional(self.dose),
            group=self.group.currentText() if self.group.currentIndex() else "",
            fastness=tuple(
                Grade(test, it.value) for test, it in self.grades.items() if not it.is_empty
            ),
            cheapest=self.cheapest.isChecked(),
            opacity=_optional(self.opacity),
            film=self.film.value,
        )

    def _apply(self) -> None:
        change = workflow.steer if self.scope.current == THIS_SHADE else workflow.steer_every_job
        target_id = self.session.current_target_id
        if self.session.edit(
            "steering", partial(change, steering=self._steering(), target_id=target_id)
        ):
            self.accept()

    def _check(self) -> None:
        self.table.viewport().update()
        self._complain("")
        try:
            steered_space(
                self._matcher.experience, self._matcher.library.colorants, self._steering()
            )
        except UserError as error:
            self._complain(str(error))
        self._ok.setEnabled(not self.problem.text())

    def _complain(self, problem: str) -> None:
        self.problem.setText(problem and sentence(f"{problem}.", self._matcher.library))
        self.problem.setVisible(bool(problem))


def steering_in_words(steering: Steering) -> str:
    fixed = sum(each.is_fixed for each in steering.bounds)
    limits = [
        f"up to {steering.most_colorants}" * (steering.most_colorants != Steering.most_colorants),
        f"{len(steering.required)} required" * bool(steering.required),
        f"{len(steering.banned)} banned" * bool(steering.banned),
        f"{fixed} fixed" * bool(fixed),
        "bounded" * bool(len(steering.bounds) > fixed or steering.smallest_dose),
        "capped" * bool(steering.most_in_total),
        "one group" * bool(steering.group),
        "fastness" * bool(steering.fastness),
        "opacity" * bool(steering.opacity),
        "film weight" * (steering.film != Steering.film),
        "cheapest" * steering.cheapest,
    ]
    limits = list(filter(None, limits))
    if len(limits) > 3:
        return f"Steered: {len(limits)} ways{', cheapest' * steering.cheapest}"
    return f"Steered: {', '.join(limits)}" if limits else "Steer"
