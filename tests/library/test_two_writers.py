"""Random work in one workspace while another writes to the same file.

To add an action, add a `@rule`. To add something that must always hold, add an `@invariant`.
"""

import re
import shutil
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from colourmatch_gui.errors import UserError
from colourmatch_gui.library import store
from colourmatch_gui.library.approval import approved_trial
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.encoding import encode
from colourmatch_gui.library.lists import find
from colourmatch_gui.library.records import Bulk, Lab, Status
from colourmatch_gui.models.training_set import amounts_array
from colourmatch_gui.reports.customer_report import customer_report
from colourmatch_gui.reports.document import Document
from colourmatch_gui.reports.quality_report import quality_report
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.units import factor_between
from colourmatch_gui.workflows.libraries.bin import bring_back
from colourmatch_gui.workflows.libraries.editing import change_colorant, change_unit
from colourmatch_gui.workflows.libraries.listing import Jobs
from colourmatch_gui.workflows.libraries.lots_and_substrates import add_substrate
from colourmatch_gui.workflows.libraries.trained_library import trained_afresh
from colourmatch_gui.workflows.libraries.workspace import Outdated, Workspace
from colourmatch_gui.workflows.shades import production, trials
from colourmatch_gui.workflows.shades.answers import choose
from colourmatch_gui.workflows.shades.offers import offers_for, predicted_curve
from colourmatch_gui.workflows.shades.sheets import keep_sheet, reprint, weigh_sheet
from colourmatch_gui.workflows.shades.standing import standing_offer
from colourmatch_gui.workflows.shades.submission import to_submit
from colourmatch_gui.workflows.shades.targets import add_targets, delete_targets
from tests import mill
from tests import small_libraries as small

SHADES = {"Moss": [0.6, 0.05, 0.3], "Clay": [0.3, 0.4, 0.05]}  # in percent
UNITS = ("%", "g/kg")
SECRET = "For the lab alone"
shades = st.sampled_from(list(SHADES))


@cache
def first_library():
    targets = tuple(small.target_of(small.dyed(np.array(it)), name) for name, it in SHADES.items())
    return replace(small.library_of(small.dye_table(), unit="%"), targets=targets)


@cache
def models_in(unit):
    return trained_afresh(change_unit(first_library(), unit))


def matcher_for(library):
    return models_in(library.settings.unit).matcher(library=library)


def target_in(library, name):
    return next(each for each in library.targets if each.name == name)


def in_percent(library, amounts):
    factor = factor_between(library.settings.unit, "%")
    return amounts_array(library.colorants, [amounts])[0] * factor


class TwoWriters(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.path = self.folder / "Mill.cmlib"
        store.create(self.path, first_library())
        self.ours, self.theirs = Workspace(self.path), Workspace(self.path)
        self.in_hand = None  # a target and an offer for it, as on the Match page
        self.their_targets = set()
        self.weighed = {}  # each trial's amounts in percent, by its id, when it was first seen
        self.reprints = {}  # each approved trial's quantities, likewise

    @initialize(who=st.sampled_from(["ours", "theirs"]))
    def take_the_book_for_a_large_one(self, who):
        with patch.object(store, "MOST_READ_WHOLE", 0):
            setattr(self, who, Workspace(self.path))

    def teardown(self):
        shutil.rmtree(self.folder)

    def saved(self):
        return store.load(self.path)[0]

    def we_edit(self, change, target=None):
        """False if it was refused as out of date, which must leave the file as it was."""
        before = store.revision_of(self.path)
        try:
            self.ours.edit("ours", change, target and target.id)
        except Outdated:
            assert store.revision_of(self.path) == before
            return False
        finally:
            self.in_hand = None
        return True

    def they_edit(self, change):
        self.theirs.catch_up()
        self.theirs.edit("theirs", change)

    # Our work

    @rule(name=shades)
    def match(self, name):
        library = self.ours.library
        target, matcher = target_in(library, name), matcher_for(library)
        matcher = matcher.for_target(target)
        advisor = trials.corrector_for(matcher, library, target) or matcher
        self.in_hand = target, offers_for(advisor, target)[1][0]

    @precondition(lambda self: self.in_hand)
    @rule()
    def choose_the_recipe(self):
        target, offer = self.in_hand
        if self.we_edit(partial(choose, target_id=target.id, recipe=offer.recipe), target):
            self.assert_current(target, find(self.saved().targets, target.id).chosen)

    @precondition(lambda self: self.in_hand)
    @rule(batch=st.sampled_from([500.0, 4000.0]))
    def save_its_sheet(self, batch):
        target, offer = self.in_hand
        sheet = weigh_sheet(offer.advisor, target, offer.recipe.amounts, Bench(batch))
        known = {each.id for each in self.saved().trials}
        if self.we_edit(partial(keep_sheet, target=target, sheet=sheet), target):
            for trial in self.saved().trials:
                if trial.id not in known:
                    self.assert_current(target, trial.recipe)

    def assert_current(self, target, recipe):
        """What was just saved is what the file as it now stands would predict."""
        library = self.saved()
        matcher = matcher_for(library).for_target(find(library.targets, target.id))
        advisor = trials.corrector_for(matcher, library, target) or matcher
        amounts = amounts_array(library.colorants, [recipe.amounts])[0]
        assert recipe.predicted == pytest.approx(predicted_curve(advisor, amounts))

    @precondition(lambda self: self.ours.library.trials)
    @rule(status=st.sampled_from(Status))
    def mark_a_trial(self, status):
        ids = [self.ours.library.trials[-1].id]
        mark = partial(trials.mark, ids=ids, status=status, when=datetime.now(), comment=SECRET)
        with self.unless_locked():
            self.we_edit(mark)

    @rule(name=shades)
    def take_a_shade_to_approval(self, name):
        self.notice_their_work()
        self.match(name)
        target = self.in_hand[0]
        self.save_its_sheet(500.0)
        self.a_trial_keeps_its_own_number_and_what_was_weighed()
        self.they_measure_a_trial()
        self.notice_their_work()
        ids = [self.ours.library.trials_of(target)[-1].id]
        approve = partial(trials.mark, ids=ids, when=datetime.now(), comment=SECRET)
        self.we_edit(partial(approve, status=Status.APPROVED))

    @precondition(lambda self: any(each.version for each in self.ours.library.trials))
    @rule(what=st.sampled_from(["amend", "delete", "order", "bin"]))
    def meddle_with_an_approved_shade(self, what):
        self.notice_their_work()
        library = self.ours.library
        for trial in [each for each in library.trials if each.status is Status.APPROVED][:1]:
            target = find(library.targets, trial.target_id)
            job = matcher_for(library).for_target(target), library, target
            if what == "order":
                lot = Bulk(production.next_lot_name(library, target), "Jet", 1.1)
                sheet = production.repeat_order(*job, Bench(250_000.0), lot)
                self.we_edit(partial(keep_sheet, target=target, sheet=sheet))
            elif what == "bin":
                self.we_edit(partial(delete_targets, ids=[target.id]))
                self.they_edit(lambda it: bring_back(it, [it.bin[-1].id]))
                self.notice_their_work()
            elif not trial.bulk:
                amended = replace(trial, recipe=replace(trial.recipe, amounts={}))
                with pytest.raises(UserError, match="was approved"):
                    if what == "amend":
                        self.we_edit(partial(trials.save_trial, trial=amended))
                    self.we_edit(partial(trials.delete_trials, ids=[trial.id]))

    @contextmanager
    def unless_locked(self):
        try:
            yield
        except UserError as error:
            assert "was approved" in str(error)

    @precondition(lambda self: self.ours.undo_steps)
    @rule()
    def undo(self):
        self.in_hand = None
        try:
            self.ours.undo()
        except UserError:
            assert self.theirs.undo_steps

    @rule()
    def notice_their_work(self):
        if self.ours.catch_up():
            self.in_hand = None

    # Their work

    @rule(at=st.integers(0, 2), strength=st.sampled_from([0.8, 1.25]))
    def they_change_a_lot(self, at, strength):
        colorant_id = first_library().colorants[at].id
        self.they_edit(partial(change_colorant, colorant_id=colorant_id, strength=strength))

    @rule(unit=st.sampled_from(UNITS))
    def they_change_the_unit(self, unit):
        self.they_edit(partial(change_unit, unit=unit))

    @rule()
    def they_add_a_substrate(self):
        blank = Reading("Blank", BANDS, 0.9 * small.dyed(np.zeros(3)))
        name = f"Cloth {len(self.saved().substrates)}"
        self.they_edit(partial(add_substrate, name=name, samples=mill.blank(blank)))

    @rule()
    def they_add_a_target(self):
        name = f"Theirs {len(self.their_targets)}"
        self.they_edit(partial(add_targets, incoming=[small.target_of(np.full(31, 0.3), name)]))
        self.their_targets.add(name)

    @precondition(lambda self: any(not each.reading for each in self.ours.library.trials))
    @rule()
    def they_measure_a_trial(self):
        library = self.saved()
        for trial in [each for each in library.trials if not each.reading][:1]:
            reading = Reading("Dip", BANDS, small.dyed(0.9 * self.weighed[trial.id]))
            self.they_edit(partial(trials.save_trial, trial=replace(trial, reading=reading)))

    # What must always hold

    @invariant()
    def a_workspace_that_is_not_behind_holds_what_the_file_does(self):
        saved, jobs = encode(self.saved()), Jobs().of(self.saved())
        for workspace in (self.ours, self.theirs):
            assert workspace.is_behind() or encode(workspace.library) == saved
            assert workspace.is_behind() or workspace.jobs() == jobs

    @invariant()
    def their_work_is_never_lost(self):
        assert self.their_targets <= {each.name for each in self.saved().targets}

    @invariant()
    def a_trial_keeps_its_own_number_and_what_was_weighed(self):
        library = self.saved()
        assert len({(it.target_id, it.number, not it.bulk) for it in library.trials}) == len(
            library.trials
        )
        for trial in library.trials:
            amounts = in_percent(library, trial.recipe.amounts)
            assert amounts == pytest.approx(self.weighed.setdefault(trial.id, amounts))

    @invariant()
    def an_approved_recipe_is_its_jobs_recipe_and_reprints_the_same(self):
        library = self.saved()
        for target in library.targets:
            if trial := approved_trial(library, target):
                job = matcher_for(library).for_target(target), library, target
                offer = standing_offer(*job)
                assert offer.is_approved
                assert np.array_equal(offer.recipe.amounts, trials.as_weighed(library, trial))
                doses = [(it.name, it.quantity) for it in reprint(*job, trial).weighing.doses]
                assert doses == self.reprints.setdefault(trial.id, doses)

    @invariant()
    def no_customers_document_holds_a_recipe(self):
        library, written = self.saved(), []
        for trial in [each for each in library.trials if each.reading][-1:]:
            target = find(library.targets, trial.target_id)
            with patch.object(Document, "write", lambda *call, **_: written.append(call[2].words)):
                quality_report(library, trials.judged_trials(library, target, [trial]))
                customer_report(library, Lab(), "", to_submit(library, [trial]))
            assert target.name in written
            secrets = "|".join([*library.colorant_names, SECRET])
            assert not re.search(rf"\b({secrets})\b", " ".join(written))

    @invariant()
    def a_chosen_recipe_is_of_about_the_depth_of_its_shade(self):
        library = self.saved()
        for name, truth in SHADES.items():
            if chosen := target_in(library, name).chosen:
                assert 0.5 < in_percent(library, chosen.amounts).sum() / sum(truth) < 2


pytestmark = pytest.mark.usefixtures("qapp")
TestTwoWriters = TwoWriters.TestCase
TestTwoWriters.settings = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=15,
    stateful_step_count=30,
    phases=[Phase.generate],  # shrinking a failure takes minutes
)
