"""Colour differences, in numbers and in a colourist's words. The standard always comes first."""

from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.lab import lab_of_relative, relative_xyz, weights
from colourmatch_gui.colorimetry.profile import DIFFERENCES, Formula, Metamerism, Profile
from colourmatch_gui.colorimetry.science import colour_science
from colourmatch_gui.spectra.views import k_over_s

# A standard with less K/S than this holds no colorant to compare strengths with.
_UNDYED = 1e-3


def delta_e(standard: Floats, batch: Floats, formula: Formula) -> Floats:
    """The difference between Labs (..., 3), which broadcast against each other."""
    formulae = colour_science().difference
    # Between equal colours, rounding can leave a square a hair below zero.
    with np.errstate(invalid="ignore"):
        if formula is Formula.CIE76:
            difference = formulae.delta_E_CIE1976(standard, batch)
        elif formula is Formula.CIEDE2000:
            difference = formulae.delta_E_CIE2000(standard, batch)
        else:
            difference = formulae.delta_E_CMC(standard, batch, l=2 if formula is Formula.CMC else 1)
    return np.where(np.abs(standard - batch).sum(axis=-1) < 1e-9, 0.0, difference)


def ellipsoid(standard: Floats, formula: Formula) -> Floats:
    """Matrices M (..., 3, 3) for which |M (batch − standard)| is close to ΔE near the standard."""
    step = 0.01
    probes = step * (np.eye(3)[:, None] + np.eye(3)[None])
    centre = standard[..., None, None, :]
    squares = (delta_e(centre, centre + probes, formula) / step) ** 2
    along_axes = np.diagonal(squares, axis1=-2, axis2=-1) / 4
    metric = (squares - along_axes[..., :, None] - along_axes[..., None, :]) / 2
    scales, axes = np.linalg.eigh(metric)
    return np.asarray(np.sqrt(np.maximum(scales, 1e-3))[..., None] * np.swapaxes(axes, -1, -2))


def metamerism(standard: Floats, batch: Floats, formula: Formula) -> Floats:
    """The index of ISO 18314-4 for Labs (..., lights, 3), under each light after the first.

    The difference under the first light is removed by the additive correction.
    """
    corrected = batch[..., 1:, :] - (batch[..., :1, :] - standard[..., :1, :])
    return delta_e(standard[..., 1:, :], corrected, formula)


def metamerism_on(standard: Floats, batch: Floats, profile: Profile) -> Floats:
    """The same, in the profile's form. The multiplicative one corrects XYZ by their ratios."""
    if profile.metamerism is Metamerism.ADDITIVE:
        return metamerism(standard, batch, profile.formula)
    wanted, found = relative_xyz(standard), np.maximum(relative_xyz(batch), 1e-9)
    corrected = lab_of_relative(found[..., 1:, :] * wanted[..., :1, :] / found[..., :1, :])
    return delta_e(standard[..., 1:, :], corrected, profile.index_formula)


def strengths(standards: Floats, batches: Floats, profile: Profile) -> list[float | None]:
    """Each batch's K/S in percent of its standard's, weighted by the light and the observer."""
    weighting = weights(profile.main_light, profile.observer).sum(axis=1)
    depths = k_over_s(np.array([standards, batches])) @ weighting / weighting.sum()
    return [
        100 * found / wanted if wanted > _UNDYED else None for wanted, found in depths.T.tolist()
    ]


class Components(NamedTuple):
    """Batch minus standard."""

    lightness: float
    a: float
    b: float
    chroma: float
    hue: float


def components(standard: Floats, batch: Floats) -> Components:
    _, chroma, hue = _lch_shift(standard, batch)
    return Components(*map(float, (*(batch - standard), chroma, hue)))


def _lch_shift(standard: Floats, batch: Floats) -> Floats:
    """ΔL*, ΔC* and ΔH* along the last axis."""
    one, other = (each[..., 1] + 1j * each[..., 2] for each in (standard, batch))
    hue = 2 * np.sqrt(np.abs(one * other)) * np.sin(np.angle(other * np.conj(one)) / 2)
    return np.stack([batch[..., 0] - standard[..., 0], np.abs(other) - np.abs(one), hue], axis=-1)


def shares_of_limits(standard: Floats, batch: Floats, profile: Profile) -> Floats:
    """ΔL*, ΔC* and ΔH*, each over the customer's limit on it; 0 where there is none."""
    return np.asarray(_lch_shift(standard, batch) / [each or np.inf for each in profile.limits])


def over_limits(standard: Floats, batch: Floats, profile: Profile) -> list[str]:
    if not any(profile.limits):
        return []
    shares = zip(DIFFERENCES, shares_of_limits(standard, batch, profile), strict=True)
    return [name for name, share in shares if abs(share) > 1]


# Below this chroma a shade is a grey, whose hue angle means nothing.
_GREY = 6.0
_VISIBLE = 0.25


def in_words(standard: Floats, batch: Floats) -> str:
    """How the batch looks beside the standard, largest part first: "duller, slightly redder".

    Empty when no part is large enough to see.
    """
    shift = components(standard, batch)
    chroma = float(np.hypot(*standard[1:]))
    # Sizes are roughly as the eye has them, more forgiving of lightness and of high chroma.
    parts = [(abs(shift.lightness) / 2, "lighter" if shift.lightness > 0 else "darker")]
    if chroma < _GREY:
        parts += [(abs(shift.a), _cast(shift.a, 0)), (abs(shift.b), _cast(0, shift.b))]
    else:
        sideways = np.sign(shift.hue) * np.array([-standard[2], standard[1]])
        parts += [
            (abs(shift.chroma) / (1 + 0.03 * chroma), "brighter" if shift.chroma > 0 else "duller"),
            (abs(shift.hue) / (1 + 0.01 * chroma), _cast(*sideways)),
        ]
    parts.sort(reverse=True)
    return ", ".join(
        ("much " if size > 4 else "slightly " if size < 0.8 else "") + word
        for size, word in parts
        if size > max(_VISIBLE, parts[0][0] / 4)
    )


def _cast(a: float, b: float) -> str:
    if abs(a) >= abs(b):
        return "redder" if a > 0 else "greener"
    return "yellower" if b > 0 else "bluer"
