"""A lab at work on the simulated dyehouse, through the workflows alone."""

from dataclasses import replace
from datetime import datetime
from functools import partial

import numpy as np

from colourmatch_gui.library import store
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.lists import find
from colourmatch_gui.library.records import Bulk, Status
from colourmatch_gui.workflows.libraries.trained_library import models_for
from colourmatch_gui.workflows.libraries.workspace import Workspace
from colourmatch_gui.workflows.shades import production, trials
from colourmatch_gui.workflows.shades.answers import answer, choose
from colourmatch_gui.workflows.shades.sheets import keep_sheet, weigh_sheet
from colourmatch_gui.workflows.shades.standing import standing_offer
from tests import mill

OLIVE, RUST = np.array([1.1, 0.35, 0.8]), np.array([0.9, 0.7, 0.1])
OWN_BENCH = Bench(10, 0.0001, liquor_ratio=10, auxiliaries=(Auxiliary("Salt", 20, "g/L"),))
OTHER_BENCH = Bench(10, 0.0001, liquor_ratio=8, auxiliaries=(Auxiliary("Salt", 80, "g/L"),))


class Lab:
    def __init__(self, path):
        self.path, self.workspace = path, Workspace(path)
        self.edit = partial(self.workspace.edit, "edit")

    @classmethod
    def new(cls, path, modelled):
        targets = mill.standard("Olive", OLIVE), mill.standard("Rust", RUST)
        store.create(path, replace(modelled.library, targets=targets), modelled.encoded())
        return cls(path)

    @property
    def library(self):
        self.workspace.catch_up()
        return self.workspace.library

    def job(self, name="Olive"):
        """As most workflows take it."""
        library = self.library
        target = next(each for each in library.targets if each.name == name)
        return models_for(self.workspace).matcher().for_target(target), library, target

    def standing(self, name="Olive"):
        return standing_offer(*self.job(name))

    def offers(self, name="Olive"):
        return answer(*self.job(name)).offers

    def weigh(self, name="Olive", bench=OWN_BENCH, amounts=None):
        offer, (*_, target) = self.standing(name), self.job(name)
        sheet = weigh_sheet(
            offer.advisor, target, offer.recipe.amounts if amounts is None else amounts, bench
        )
        self.edit(partial(keep_sheet, target=target, sheet=sheet))
        return self.library.trials_of(target)[-1]

    def dye(self, trial, uptake=1.0):
        reading = mill.dip(trials.as_weighed(self.library, trial) * uptake)
        self.edit(partial(trials.save_trial, trial=replace(trial, reading=reading)))
        return find(self.library.trials, trial.id)

    def mark(self, trial, status=Status.APPROVED, comment=None):
        when = datetime.now()
        self.edit(partial(trials.mark, ids=[trial.id], status=status, when=when, comment=comment))
        return find(self.library.trials, trial.id)

    def approve_olive(self):
        """The chosen recipe fails, since the day's dyeing is weak, and its correction passes."""
        self.edit(partial(choose, target_id=self.job()[2].id, recipe=self.standing().recipe))
        self.dye(self.weigh(), 0.8)
        return self.mark(self.dye(self.weigh(), 0.8), comment="Secret remark")

    def order(self, kilograms, lot, **bench):
        job = self.job()
        floor = replace(production.floor_bench(*job), batch=1000 * kilograms, **bench)
        sheet = production.repeat_order(
            *job, floor, lot if isinstance(lot, Bulk) else Bulk(lot, "")
        )
        self.edit(partial(keep_sheet, target=job[2], sheet=sheet))
        return sheet
