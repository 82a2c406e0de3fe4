"""Learns a substrate or a lot from a few more samples, leaving the dyes as they are.

It is the fit of `fitting`, on that substrate's or lot's own samples, with all other unknowns held.
"""

from dataclasses import replace

import numpy as np

from colourmatch_gui.arrays import Flags, Indices
from colourmatch_gui.models.kubelka_munk.fitting import Posterior
from colourmatch_gui.models.kubelka_munk.least_squares import SETTLED, Fit, Linear
from colourmatch_gui.models.kubelka_munk.priors import OF_SUBSTRATES, Prior, Priors, rows_in
from colourmatch_gui.models.training_set import TrainingSet

# A few more samples hardly move a substrate that has this many sets of near copies, and fitting it
# again would be felt as a wait.
_WELL_KNOWN = 150
_MOST_STEPS = 8


def updated(posterior: Posterior, samples: TrainingSet, new: Flags) -> Posterior:
    """With the substrates and lots of the `new` rows fitted again, to all their own samples."""
    made_on, lots = np.asarray(samples.conditions.substrate), np.asarray(samples.conditions.lots)
    names = [
        name
        for name in np.unique(made_on[new]).tolist()
        if len(np.unique(samples.copies[(made_on == name) & ~new])) < _WELL_KNOWN
    ]
    lot_rows = np.where(lots > 0, lots * lots.shape[1] + np.arange(lots.shape[1]), 0)
    new_lots = np.setdiff1d(lot_rows[new], 0)
    own = np.isin(made_on, names) | np.isin(lot_rows, new_lots).any(axis=1)
    if not own.any():
        return posterior
    posterior = _with_room_for(posterior, names, int(lots.max()) + 2)
    km, priors = posterior.km, posterior.priors

    free, chosen = np.zeros(priors.size, bool), np.append(np.isin(km.substrates, names), False)
    free[priors.columns("lot", new_lots)] = True
    for name in OF_SUBSTRATES:
        if (prior := priors.by_name[name]).size:
            rows = np.flatnonzero(np.repeat(chosen, len(prior.centre) // len(chosen)))
            free[priors.columns(name, rows)] = True
    fit, unknowns = Fit(samples.take(own), km, priors, free), priors.unknowns(km.constants)
    for _ in range(_MOST_STEPS):
        linear = Linear(fit, unknowns, posterior.scatter)
        unknowns, gain = linear.downhill()
        if gain < SETTLED:
            break
    draws = linear.draws_given(posterior.draws).astype(np.float16)
    return replace(posterior, km=fit.model(unknowns), draws=draws)


def _with_room_for(posterior: Posterior, names: list[str], lots: int) -> Posterior:
    """Each new substrate and lot starts as a copy of the row that stood for any other."""
    km, old = posterior.km, posterior.priors
    substrates = tuple(sorted({*km.substrates, *names}))
    rows = rows_in(km, substrates, max(lots, len(km.absorption_by_lot)))
    priors = {
        name: Prior(prior.centre[rows[name]], prior.spread[rows[name]], prior.basis)
        for name, prior in old.by_name.items()
    }
    columns: list[Indices] = [old.columns(it, rows[it]).ravel() for it in priors if priors[it].size]
    constants = {name: values[rows[name]] for name, values in km.constants.items()}
    return replace(
        posterior,
        km=replace(km, substrates=substrates, constants=constants),
        priors=Priors(priors),
        draws=posterior.draws[np.concatenate(columns)],
    )
