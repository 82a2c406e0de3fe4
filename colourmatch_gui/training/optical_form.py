"""Chooses the form of Kubelka-Munk that suits a library."""

from concurrent.futures import Executor
from functools import partial

import numpy as np

from colourmatch_gui.library.records import Optics, Work
from colourmatch_gui.models.kubelka_munk.fitting import fit_kubelka_munk
from colourmatch_gui.models.training_set import TrainingSet

# With fewer mixtures than this, every form can be bent to fit. Chosen by judgement.
_FEWEST_MIXTURES = 10
# On each library of the accuracy benchmark, this many rows put the best form ahead by hundreds of
# nats.
_ROWS_FITTED = 250


def forms_for(samples: TrainingSet, work: Work | None = None) -> list[Optics]:
    """The forms that may suit these samples. With too few mixtures to try them on, just one."""
    if samples.over_black[samples.amounts.any(axis=1)].any():
        return [Optics.FILM]
    only_colours = bool(samples.is_colour.all())
    if only_colours and work in (Work.PRINT, Work.DYEING):
        return [Optics.DYE]
    forms = [Optics.DYE, Optics.OPAQUE] if only_colours else [Optics.OPAQUE]
    if samples.shades_among(samples.colour_count > 1) < _FEWEST_MIXTURES:
        return [Optics.FILM if work is Work.INK else Optics.OPAQUE if work else forms[0]]
    if not samples.amounts.any(axis=1).all():
        forms.append(Optics.FILM)  # a wash on a measured ground
    return forms


def choose_optics(samples: TrainingSet, pool: Executor) -> Optics:
    """The form under which the samples are likeliest, which counts against needless unknowns."""
    forms = forms_for(samples)
    if len(forms) == 1:
        return forms[0]
    fits = pool.map(partial(fit_kubelka_munk, _commonest(samples)), forms)
    return max(fits, key=lambda fit: fit.evidence).km.optics


def _commonest(samples: TrainingSet) -> TrainingSet:
    """The samples of the colorants and substrates that are used most, which bring few unknowns."""
    samples = samples.take(samples.witnesses()[0])
    return samples.take(np.argsort(samples.rarity, kind="stable")[:_ROWS_FITTED])
