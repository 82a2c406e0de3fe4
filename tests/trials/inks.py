"""An ink kitchen whose films follow textbook physics, to make up what a sheet says."""

from dataclasses import replace

import numpy as np

from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.records import Work
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.libraries.editing import change_settings
from tests import small_libraries as small

NAMES = ("Resin", *small.HUES)
THINNED = Bench(2000, auxiliaries=(Auxiliary("Reducer", 150, "g/kg"),))


def drawdown(amounts):
    return Reading("Drawdown", BANDS, small.inked(np.array([amounts], dtype=float), 0.93)[0])


def ink_of(doses):
    """In percent, from the quantities alone. Whatever is not a colour is as clear as the resin."""
    grams = np.zeros(len(NAMES))
    for dose in doses:
        own = dose.quantity * dose.strength if dose.name in small.HUES else 0
        grams[NAMES.index(dose.name) if own else 0] += own
        grams[0] += dose.quantity - own
    return 100 * grams / grams.sum()


GREEN = np.array([74.0, 16, 0, 10])
STANDARD = small.target_of(drawdown(GREEN).reflectance, "Green")


def inks():
    modelled = small.modelled("ink")
    library = change_settings(modelled.library, unit="%", work=Work.INK)
    return modelled._replace(library=replace(library, targets=(STANDARD,)))
