"""Matches every target in the background, for the list and its export."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import QObject, Signal

from colourmatch_gui.library.jobs import jobs_touched
from colourmatch_gui.library.lists import ids_in, with_ids
from colourmatch_gui.library.records import Target
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.widgets.tasks import Job, TaskRunner
from colourmatch_gui.workflows.shades.kept_matches import keep_matches, kept_matches, packed
from colourmatch_gui.workflows.shades.offers import Recommendation
from colourmatch_gui.workflows.shades.standing import for_another_process, standing_recipe
from colourmatch_gui.workflows.subprocess_work import share_out

# Of more than this, only those in view are matched until the rest are asked for.
_MOST_UNASKED = 300
# More than this are worth the start of a process, and would make the window sluggish in a thread.
_MOST_IN_THREAD = 15


class AllTargets(QObject):
    advanced = Signal()

    def __init__(self, parent: QObject, session: Session, must_wait: Callable[[], bool]) -> None:
        """While `must_wait`, the work gives way to what the user is waiting for."""
        super().__init__(parent)
        self.runner = TaskRunner(self)
        self.recipes: dict[str, Recommendation] = {}  # by their targets' ids
        self._asked: set[str] = set()  # for being in view
        self._session, self._library = session, session.library
        self._matcher: Matcher | None = None
        self._must_wait = must_wait

    @property
    def unmatched(self) -> int:
        return len(self._library.targets) - len(self.recipes) if self._matcher else 0

    def follow(self, matcher: Matcher | None) -> None:
        before, library = self._library, self._session.library
        same = before.targets is library.targets and before.trials is library.trials
        if matcher is self._matcher and same:
            return
        is_new = matcher is not self._matcher
        if is_new or matcher is None:
            self.recipes = {}
        else:
            for each in jobs_touched(before, library):
                self.recipes.pop(each, None)
        self._matcher, self._library, self._asked = matcher, library, set()
        self.runner.cancel()
        if matcher and is_new and len(library.targets) > _MOST_IN_THREAD:
            kept = partial(kept_matches, self._session.workspace, matcher, library)
            self.runner.run(lambda _: kept(), self._go_on_from)
        else:
            self._go_on_from({})

    def _go_on_from(self, kept: dict[Target, Recommendation]) -> None:
        self.recipes |= {target.id: recipe for target, recipe in kept.items()}
        if 0 < self.unmatched <= _MOST_UNASKED:
            self.match_all()
        self.advanced.emit()

    def match_in_view(self, ids: Sequence[str]) -> None:
        """Each is tried once, so that one that fails or is cancelled is left alone."""
        wanted = [each for each in ids if each not in self.recipes and each not in self._asked]
        if wanted and self.unmatched and not self.runner.busy:
            self._asked.update(wanted)
            self._match(wanted, None)

    def match_all(self, then: Callable[[], object] = lambda: None) -> None:
        ids = [each for each in ids_in(self._library.targets) if each not in self.recipes]
        self._asked.update(ids[:_MOST_UNASKED])
        self._match(ids, then)

    def _match(self, ids: Sequence[str], then: Callable[[], object] | None) -> None:
        """With `then`, these are the last of the list, whose recipes are kept in the file."""
        if (matcher := self._matcher) is None:
            return
        library, found, workspace = self._library, dict(self.recipes), self._session.workspace

        def work(job: Job) -> bytes:
            targets, counts = with_ids(library.targets, ids), count(1)

            def hear(at: int, recipe: Recommendation) -> None:
                done, target = next(counts), targets[at]
                found[target.id] = recipe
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
            if not (then and targets and len(found) > _MOST_IN_THREAD):
                return b""
            season = with_ids(library.targets, found)
            return packed(matcher, library, {each: found[each.id] for each in season})

        def done(matches: bytes) -> None:
            if matches:
                keep_matches(workspace, matches)
            if then:
                then()

        self.runner.run(work, done)

    def _keep(self, target: Target, recipe: Recommendation) -> None:
        self.recipes[target.id] = recipe
        self.advanced.emit()
