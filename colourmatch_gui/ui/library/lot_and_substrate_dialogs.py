"""A new dye lot from one print, and a new substrate from its blank and a few."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.recipe_table import RecipeTable
from colourmatch_gui.library.records import Sample
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.ui.new_library.steps import StepsDialog
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.widgets.controls import Card, column, row
from colourmatch_gui.ui.widgets.text import counted, label, number
from colourmatch_gui.workflows.libraries.lots_and_substrates import (
    Lot,
    add_substrate,
    assess_lot,
    error_as_usual,
    prints_for,
    samples_of,
    substrates_in,
    use_lot,
)


class _PrintsDialog(StepsDialog):
    """Says what the prints show as soon as they have recipes."""

    def __init__(self, parent: QWidget, session: Session, title: str, advice: str) -> None:
        super().__init__(parent, session, title, advice)
        self.resize(820, 520)
        self.intake.colorants = session.library.colorant_names
        self.intake.suit(session.library.settings.work)
        self.outcome, self._sound = label(wrap=True), False
        self._card = Card("", self.outcome)
        self.sheet = QWidget()
        self._parts = column(self.intake, self._card)
        self.sheet.setLayout(self._parts)
        self._card.hide()
        self.intake.changed.connect(self._judge)
        session.trainer.changed.connect(self._judge)

    def judge(self, matcher: Matcher, table: RecipeTable) -> str:
        raise NotImplementedError

    def can_go_on(self) -> bool:
        return self._sound

    def look_again(self) -> None:
        super().look_again()
        self._judge()

    def _judge(self) -> None:
        self._sound, matcher = False, self.session.trainer.matcher()
        self.problem.clear()
        if matcher and self.session.trainer.current and self.intake.ready:
            try:
                table = prints_for(matcher.library, self.intake.draft)
                self.outcome.setText(self.judge(matcher, table))
                self._sound = True
            except UserError as error:
                self.problem.setText(str(error))
        self._card.setVisible(self._sound)
        self.enable()


class LotDialog(_PrintsDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        advice = (
            f"Make one {session.library.settings.work.specimen} of the new lot alone, at a "
            "middling depth. Bring its measurement here and type its recipe."
        )
        super().__init__(parent, session, "New dye lot", advice)
        self.lot: Lot | None = None
        self.substrate = QComboBox(maxVisibleItems=20, placeholderText="Choose the substrate")
        self.substrate.setAccessibleName("The substrate that it was made on")
        for name, title in substrates_in(session.library).items():
            self.substrate.addItem(title, name)
        self.substrate.currentIndexChanged.connect(self._judge)
        self._asking = Card("", row(label("It was made on"), self.substrate, None))
        self._asking.hide()
        self._parts.insertWidget(1, self._asking)
        self.set_steps({"How strong is the new lot?": self.sheet}, "Use this lot")

    def judge(self, matcher: Matcher, table: RecipeTable) -> str:
        asks = self.substrate.count() > 1 and not any(each.substrate for each in table.readings)
        self._asking.setVisible(asks)
        self.lot = assess_lot(matcher, table, self.substrate.currentData() if asks else None)
        return self.lot.in_words

    def finish(self) -> None:
        if lot := self.lot:
            self.commit(f"new lot of {lot.colorant.name}", partial(use_lot, lot=lot))


class SubstrateDialog(_PrintsDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._specimen = session.library.settings.work.specimen
        advice = (
            "Bring the blank of the new substrate, put through the process without colour, and "
            f"three to six {self._specimen}s that between them use the colorants that you rely on."
        )
        super().__init__(parent, session, "New substrate", advice)
        self._samples: tuple[Sample, ...] = ()
        self.name = QLineEdit(maxLength=60, placeholderText="Name, such as “Cotton poplin”")
        self.name.setAccessibleName("Name of the substrate")
        self._card.body.addWidget(self.name)
        self.set_steps({"Match on another substrate": self.sheet}, "Use this substrate")

    def judge(self, matcher: Matcher, table: RecipeTable) -> str:
        self._samples = samples_of(matcher, table)
        dyed = sum(bool(each.amounts) for each in self._samples)
        if not dyed:
            return (
                "The blank gives the ground’s colour, but not how it takes the dye. The chance of "
                "passing will be low at first, and rise with each trial that you measure on it."
            )
        return (
            f"On the substrate now in use, these would be predicted to a mean "
            f"{self.session.profile.formula.label} of {number(error_as_usual(matcher, table))}. "
            f"The new one is learnt from {counted(dyed, self._specimen)}, "
            "and from each trial on it."
        )

    def finish(self) -> None:
        name = self.name.text().strip()
        self.commit(f"adding {name}", partial(add_substrate, name=name, samples=self._samples))
