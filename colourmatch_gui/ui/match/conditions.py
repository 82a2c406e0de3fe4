"""What a match assumes beyond the library's samples: a backing, a substrate, dye lots."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from colourmatch_gui.library.approval import approved_trial
from colourmatch_gui.matching.advice import backing_of
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.widgets.controls import Segments, row
from colourmatch_gui.ui.widgets.substrate_box import SubstrateBox
from colourmatch_gui.ui.widgets.text import ElidedLabel, tooltip
from colourmatch_gui.words import in_order
from colourmatch_gui.workflows.shades.answers import Answer
from colourmatch_gui.workflows.shades.book import job_for
from colourmatch_gui.workflows.shades.made_with import made_with
from colourmatch_gui.workflows.shades.targets import set_substrate, with_backing

OVER_WHITE, OVER_BLACK = "Over white", "Over black"


class ConditionsBar(QWidget):
    """Takes no room where there is nothing to say."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.backing, self.plant = Segments([OVER_WHITE, OVER_BLACK]), ElidedLabel(tone="accent")
        self.backing.setToolTip(tooltip("What lay behind this target when it was measured"))
        self.backing.changed.connect(self._lay_over)
        self.substrate = SubstrateBox("The substrate that this target is matched on", or_new=True)
        self.substrate.chosen.connect(self._match_on)
        self.setLayout(row(self.substrate, self.plant, None, self.backing))

    def show_answer(self, answer: Answer) -> None:
        matcher = answer.matcher
        has_backing = bool(backing_of(matcher) and answer.target.reading)
        self.backing.set_current(OVER_BLACK if matcher.over_black else OVER_WHITE)
        self.backing.setVisible(has_backing)
        self.substrate.show_choices(self._session.library, matcher.substrate)
        self.plant.setText(in_order(made_with(matcher)._replace(substrate="").in_words))
        self.setVisible(has_backing or bool(self.plant.text()) or not self.substrate.isHidden())

    def _match_on(self, name: str) -> None:
        library, target = self._session.library, self._session.current_target
        if target is None:
            return
        change = partial(set_substrate, target_ids=[target.id], name=name)
        if not self._session.edit("change of substrate", change):
            self.substrate.show_choices(library, library.substrate_of(target))
        elif approved_trial(library, target):  # which stays where it is, beside a new job
            job = job_for(self._session.library, replace(target, substrate=name))
            self._session.set_current_target((job or target).id)
            if job and job.id != target.id:
                was, now = (
                    it or "its first substrate" for it in (library.substrate_of(target), name)
                )
                self._session.notify(
                    f"{target.name} stays approved on {was}. On {now} it is a job of its own, "
                    "with its own trials and approval.",
                    "info",
                    {
                        "Back to the approved one": partial(
                            self._session.set_current_target, target.id
                        )
                    },
                )

    def _lay_over(self, choice: str) -> None:
        lay = partial(
            with_backing,
            target_id=self._session.current_target_id,
            backing="black" if choice == OVER_BLACK else "white",
        )
        self._session.edit("change of backing", lay)
