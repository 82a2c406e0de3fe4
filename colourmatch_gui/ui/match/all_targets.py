"""Matches every target in the background, for the list and its export."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain, count

from PySide6.QtCore import QObject, Signal

from colourmatch_gui.library.lists import changes_between
from colourmatch_gui.library.records import Target
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.widgets.tasks import Job, TaskRunner
from colourmatch_gui.workflows.shades.kept_matches import keep_matches, kept_matches, packed
from colourmatch_gui.workflows.shades.offers import Recommendation
from colourmatch_gui.workflows.shades.standing import for_another_process, standing_recipe
from colourmatch_gui.workflows.subprocess_work import share_out

# More than this wait to be asked for.
_MOST_UNASKED = 300
# More than this are worth the start of a process, and would make the window sluggish in a thread.
_MOST_IN_THREAD = 15


class AllTargets(QObject):
    advanced = Signal()

    def __init__(self, parent: QObject, session: Session, must_wait: Callable[[], bool]) -> None:
        """While `must_wait`, the work gives way to what the user is waiting for."""
        super().__init__(parent)
        self.runner = TaskRunner(self)
        self.recipes: dict[Target, Recommendation] = {}
        self._session, self._library = session, session.library
        self._matcher: Matcher | None = None
        self._must_wait = must_wait

    @property
    def unmatched(self) -> list[Target]:
        targets = self._library.targets if self._matcher else ()
        return [target for target in targets if target not in self.recipes]

    def follow(self, matcher: Matcher | None) -> None:
        before, library = self._library, self._session.library
        same = before.targets is library.targets and before.trials is library.trials
        if matcher is self._matcher and same:
            return
        known = self.recipes if matcher is self._matcher else {}
        tried = {it.target_id for it in chain(*changes_between(before.trials, library.trials))}
        self.recipes = {
            it: known[it] for it in library.targets if it in known and it.id not in tried
        }
        is_new = matcher is not self._matcher
        self._matcher, self._library = matcher, library
        self.runner.cancel()
        if matcher and is_new and len(library.targets) > _MOST_IN_THREAD:
            kept = partial(kept_matches, self._session.workspace, matcher, library, library.targets)
            self.runner.run(lambda _: kept(), self._go_on_from)
        else:
            self._go_on_from({})

    def _go_on_from(self, kept: dict[Target, Recommendation]) -> None:
        self.recipes |= kept
        if 0 < len(self.unmatched) <= _MOST_UNASKED:
            self.match_all()
        self.advanced.emit()

    def match_all(self, then: Callable[[], object] = lambda: None) -> None:
        if (matcher := self._matcher) is None:
            return
        targets, library, found = self.unmatched, self._library, dict(self.recipes)
        workspace = self._session.workspace

        def work(job: Job) -> bytes:
            counts = count(1)

            def hear(at: int, recipe: Recommendation) -> None:
                done, target = next(counts), targets[at]
                found[target] = recipe
                job.post(partial(self._keep, target, recipe))
                job.report(done / len(targets), f"{done} of {len(targets)}")
                give_way()

            def give_way() -> None:
                job.check()
                while self._must_wait():
                    time.sleep(0.01)
                    job.check()

            give_way()
            lean, bare, _ = for_another_process(matcher, library, targets)
            match = partial(standing_recipe, replace(lean, solves_dye_sets=False), bare)
            share_out(match, targets, hear, job.check, here=len(targets) <= _MOST_IN_THREAD)
            is_season = targets and len(found) > _MOST_IN_THREAD
            return packed(matcher, library, found) if is_season else b""

        def done(matches: bytes) -> None:
            if matches:
                keep_matches(workspace, matches)
            then()

        self.runner.run(work, done)

    def _keep(self, target: Target, recipe: Recommendation) -> None:
        self.recipes[target] = recipe
        self.advanced.emit()
