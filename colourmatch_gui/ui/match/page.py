"""The Match page: keeps the current target answered, and says why when it cannot be."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from colourmatch_gui.formats.read import SUFFIXES
from colourmatch_gui.formats.write import SPECTRA_SUFFIXES, TABLE_SUFFIXES
from colourmatch_gui.library.lists import find, ids_in
from colourmatch_gui.library.records import Steering, Target
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.models.training_set import amounts_array
from colourmatch_gui.ui.match.all_targets import AllTargets
from colourmatch_gui.ui.match.leftovers_dialog import LeftoversDialog
from colourmatch_gui.ui.match.results import Results
from colourmatch_gui.ui.match.steer_dialog import SteerDialog, steer
from colourmatch_gui.ui.match.targets import TargetList
from colourmatch_gui.ui.services.exporter import Exporter
from colourmatch_gui.ui.services.importer import Importer
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.shell.page import Page
from colourmatch_gui.ui.trials.record import record_trial
from colourmatch_gui.ui.widgets.controls import Card, action, button, column, separator, splitter
from colourmatch_gui.ui.widgets.empty import EmptyState
from colourmatch_gui.ui.widgets.files import ask_files
from colourmatch_gui.ui.widgets.tasks import TaskRunner
from colourmatch_gui.ui.widgets.text import sentence
from colourmatch_gui.workflows.importing.files import Imported
from colourmatch_gui.workflows.shades.answers import Answer, answer
from colourmatch_gui.workflows.shades.exports import write_offer, write_recipes
from colourmatch_gui.workflows.shades.leftovers import has_leftovers
from colourmatch_gui.workflows.shades.offers import Recommendation

_DROP = "Drop a spectrophotometer file on this window, or paste cells from a spreadsheet."


class MatchPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._kind: ModelKind | None = None
        self._asked: tuple[object, ...] = ()
        self.runner, self._importer, self._exporter = (
            TaskRunner(self),
            Importer(session, self),
            Exporter(session, self),
        )
        self._steering = action(self, "&Steer…", self._steer, "Ctrl+T")
        self.leftovers = action(self, "&Leftovers…", self._open_leftovers)
        self._correct = action(self, "C&orrect…", self._ask_for_trial, "Ctrl+R")
        self.results = Results(session, self._steering, self._correct)
        self.all_targets = AllTargets(
            self, session, lambda: self.runner.busy or self.results.card.amounts.dragging
        )
        self.targets = TargetList(session, self.all_targets)
        self._remedies = {
            "import": button("Import measurements…", session.import_requested.emit, "primary"),
            "type": button("Type a colour…", self.targets.type_colour),
            "train": button("Train again", session.trainer.train, "primary"),
            "library": button(
                "Go to the Library page", lambda: session.page_requested.emit("Library"), "primary"
            ),
            "steer": button("Steer…", self._steer, "primary"),
            "clear": button("Clear the limits", lambda: steer(session, Steering())),
        }
        self.notice = EmptyState("", "", *self._remedies.values(), icon_name="match")
        self._views, self._notice_card = QStackedWidget(), Card("", self.notice)
        for view in (self._notice_card, self.results):
            self._views.addWidget(view)
        self.setLayout(column(splitter("match", {self.targets: 225, self._views: 1053})))
        self._editing = [
            action(self, "&Find", self.targets.search.setFocus, QKeySequence.StandardKey.Find),
            action(self, "&Type a colour…", self.targets.type_colour, "Ctrl+L"),
            *self.targets.table.actions(),
            separator(self),
            self.leftovers,
            *(self._steering, self.results.choose, self.results.weigh, self._correct),
        ]
        self._exports = [
            action(self, "&Recipes for this target…", self._export_recipes),
            action(self, "Target and predicted &curves…", self._export_curves),
            action(
                self,
                "A recipe for &every target…",
                lambda: self.all_targets.match_all(self._export_all),
                "Ctrl+E",
            ),
        ]
        # The last answer stays, under its own name, for a moment too short to notice.
        self._patience = QTimer(self, singleShot=True, interval=400)
        self._patience.timeout.connect(lambda: self._explain("Matching…", ""))
        self.runner.failed.connect(self._refused)
        self.runner.broke.connect(lambda: self._explain("This target could not be matched", ""))
        self.results.chart.model.changed.connect(self._model_chosen)
        self.targets.trial_dropped.connect(self._read_trial)
        session.opened.connect(self._library_opened)
        session.current_target_changed.connect(self._ask)
        session.trainer.changed.connect(self._ask)
        session.trainer.start()

    def refresh(self) -> None:
        self.targets.refresh()
        self._ask()

    def menu_actions(self) -> dict[str, list[QAction]]:
        return {"Edit": self._editing, "View": [self.results.show_dyes]}

    def export_actions(self) -> list[QAction]:
        return self._exports

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._ask()

    @property
    def _matcher(self) -> Matcher | None:
        return self.session.trainer.matcher(self._kind, self.session.current_target)

    def _ask(self) -> None:
        if not self.isVisible():
            return
        library, target, matcher = self.session.library, self.session.current_target, self._matcher
        self._steering.setEnabled(matcher is not None)
        self.leftovers.setEnabled(matcher is not None and self.session.trainer.current)
        self.leftovers.setVisible(has_leftovers(library))
        self.results.show_standing()
        self._enable(self._views.currentWidget() is self.results)
        trials = library.trials_of(target) if target else []
        asked = matcher, target, trials, self.session.trainer.problem if matcher is None else ""
        if asked != self._asked:
            self._asked = asked
            self.runner.cancel()
            if target and matcher:
                self.runner.run(lambda _: answer(matcher, library, target), self._show)
                self.results.withdraw()
                self._patience.start()
            elif target is None:
                self._explain("Bring a shade to match", _DROP, "import", "type")
            elif not any(sample.amounts for sample in library.samples):
                advice = (
                    "Recipes are worked out from samples of your colorants. Bring some in first."
                )
                self._explain("This library has no samples yet", advice, "library")
            elif problem := self.session.trainer.problem:
                self._explain("There are no models to match with", f"{problem}.", "train")
            else:
                self._explain("Getting the models ready…", "The match follows as soon as they are.")
        self.all_targets.follow(self.session.trainer.matcher(self._kind))

    def _show(self, found: Answer) -> None:
        self._patience.stop()
        self._views.setCurrentWidget(self.results)
        self.results.show_answer(found)
        self._enable(True)

    def _explain(self, title: str, advice: str, *remedies: str) -> None:
        self._patience.stop()
        self.results.withdraw()
        self._enable(False)
        self.notice.set_text(title, advice)
        for name, remedy in self._remedies.items():
            remedy.setVisible(name in remedies)
        self._views.setCurrentWidget(self._notice_card)

    def _refused(self, problem: str) -> None:
        why = sentence(f"{problem}.", self.session.library)
        self._explain("No recipe can meet these limits", why, "steer", "clear")

    def _enable(self, answered: bool) -> None:
        """An answer from models that are out of date can be looked at, but not kept."""
        self._correct.setEnabled(answered)
        for each in (self.results.choose, self.results.weigh, *self._exports):
            each.setEnabled(answered and self.session.trainer.current)

    def _library_opened(self) -> None:
        self._kind = None
        self.all_targets.follow(None)
        self._ask()

    def _model_chosen(self, name: str) -> None:
        self._kind = next(kind for kind in ModelKind if kind.label == name)
        self._ask()

    def _steer(self) -> None:
        if matcher := self._matcher:
            offer = self.results.offer
            SteerDialog(self, self.session, matcher, offer.recipe if offer else None).open()

    def _open_leftovers(self) -> None:
        if matcher := self.session.trainer.matcher(self._kind):
            offer = self.results.offer
            LeftoversDialog(self, self.session, matcher, offer.recipe if offer else None).open()

    def _ask_for_trial(self) -> None:
        if (target := self.session.current_target) and (
            paths := ask_files(self, "Open the trial's measurement", "Measurements", SUFFIXES)
        ):
            self._read_trial(target, paths)

    def _read_trial(self, target: Target, paths: list[Path]) -> None:
        shown, offer = self.results.answer, self.results.offer

        def record(imported: Imported) -> None:
            library, weighed = self.session.library, None
            if (latest := find(library.targets, target.id)) is None:
                return
            # The recipe in hand serves only if nothing has outdated it while the file was read.
            if offer and shown is self.results.answer and shown and shown.target is latest:
                weighed = offer.recipe.amounts
            elif latest.chosen:
                weighed = amounts_array(library.colorants, [latest.chosen.amounts])[0]
            record_trial(self, self.session, latest, imported.readings, weighed)

        self._importer.read(paths, record)

    def _export_recipes(self) -> None:
        if shown := self.results.answer:
            recipes = [offer.recommended_for(shown.target) for offer in self.results.recipes.rows]
            self._save_recipes(f"{shown.target.name} recipes", recipes)

    def _export_curves(self) -> None:
        if (shown := self.results.answer) and (offer := self.results.offer):
            write = partial(write_offer, target=shown.target, offer=offer)
            self._exporter.save("Export curves", shown.target.name, SPECTRA_SUFFIXES, write)

    def _export_all(self) -> None:
        found, targets = self.all_targets.recipes, self.session.library.targets
        if self.session.trainer.current:
            self._save_recipes("Recipes", [found[each] for each in ids_in(targets)])

    def _save_recipes(self, name: str, recipes: list[Recommendation]) -> None:
        write = partial(write_recipes, library=self.session.library, recipes=recipes)
        self._exporter.save("Export table", name, TABLE_SUFFIXES, write)
