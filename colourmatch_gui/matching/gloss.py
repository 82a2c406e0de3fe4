"""Brings a standard that was read with the specular included or excluded to the other mode.

The two differ by the gloss: one reflectance at every wavelength, from nothing for a matt cloth to
about 4% for a varnish. No file states it. So each amount is tried, and counts by how well the
library's colorants then explain the curve.

A library that states no mode may hold gloss that a standard read SCE lacks, though no more than its
darkest sample reflects. Beforehand, it is as likely to hold none. A standard that was read SCI is
taken as it stands, since that is the usual mode of a library.
"""

from dataclasses import replace

import numpy as np
from scipy.special import logsumexp, softmax

from colourmatch_gui.matching.experience import Experience
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.spectra.reading import MeasuringConditions
from colourmatch_gui.spectra.views import DARKEST

# Up to a little over the 4% that Fresnel's equations give for a refractive index of 1.5.
_STEP = 0.0025
_GLOSSES = np.arange(0, 0.0501, _STEP)


def in_library_mode(
    standard: Standard, read_in: MeasuringConditions, experience: Experience, conditions: Conditions
) -> Standard:
    # The size of the spot hardly changes an even colour.
    own, library = read_in._replace(aperture=""), experience.mode
    others = own._replace(specular="").clashes(library)
    unlike = " and ".join(f"{its}, but the samples with {theirs}" for its, theirs in others)
    may_differ = own.specular == "SCE" and not library.specular
    if standard.curve is None or not (
        may_differ or MeasuringConditions(own.specular).clashes(library)
    ):
        return replace(standard, unlike=unlike)
    glosses = _GLOSSES if own.specular == "SCE" else -_GLOSSES
    if may_differ:
        glosses = glosses[glosses <= max(experience.darkest + _STEP, 0)]
    glosses = glosses[(standard.curve.min() + glosses > DARKEST) | (glosses == 0)]
    evidence = experience.set_finder.weigh(standard.curve + glosses[:, None], conditions)
    scores = logsumexp(evidence.scores(experience.trained.naming.weights), axis=1)
    scores[0] += np.log(max(len(glosses) - 1, 1)) * may_differ
    shares = softmax(scores)
    gloss = float(shares @ glosses)
    doubt = float(np.sqrt(shares @ (glosses - gloss) ** 2 + _STEP**2 / 4))
    brought = Standard.at_curve(standard.curve + gloss, standard.profile)
    return replace(brought, gloss=gloss, gloss_doubt=doubt, unlike=unlike)
