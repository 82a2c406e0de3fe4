"""What is believed of Kubelka-Munk's constants before any sample is seen.

Each constant is `centre + spread · (z @ basis)`, where the unknowns z are standard normal. The
centres are the textbook's values, so whatever the samples cannot settle is left at those. The
spreads are round figures for how far real colorants and cloths differ, tried on the libraries of
the accuracy benchmark. docs/developers/methods.md gives what each kind of constant earns there.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from colourmatch_gui.arrays import Floats, Indices
from colourmatch_gui.library.records import Optics, Role
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.kubelka_munk.model import Constants, KubelkaMunk
from colourmatch_gui.models.kubelka_munk.optics import Surface
from colourmatch_gui.models.training_set import OLDEST, TrainingSet
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.views import k_over_s

# S of each role at its largest amount, and of the medium. A colour scatters next to nothing. These
# are orders of magnitude, which the wide prior lets the samples overrule.
_SCATTERING = {
    Optics.DYE: (dict.fromkeys(Role, 1e-9), 1.0),
    Optics.OPAQUE: ({Role.COLOUR: 0.1, Role.WHITE: 30.0, Role.BASE: 1.0}, 1.0),
    Optics.FILM: ({Role.COLOUR: 0.1, Role.WHITE: 3.0, Role.BASE: 0.01}, 0.01),
}
# Unknowns for all the curves of K together. Large libraries get smoother curves, and the hybrid
# puts back the ripples.
_ABSORPTION_UNKNOWNS, _FEWEST_WAVES = 800, 16
_ONE_NUMBER = np.ones((1, 1))
OF_SUBSTRATES = ("uptake", "affinity", "gloss", "contrast", "tint", "whiteness")


@dataclass(frozen=True, eq=False)
class Prior:
    centre: Floats  # (rows, 1 or bands)
    spread: Floats  # (rows, 1); zero holds a row at its centre
    basis: Floats  # (unknowns in a row, 1 or bands)

    @property
    def size(self) -> int:
        """How many unknowns it has."""
        return len(self.centre) * len(self.basis) if self.spread.any() else 0


@dataclass(frozen=True, eq=False)
class Priors:
    """The unknowns of all the constants, end to end in one vector."""

    by_name: dict[str, Prior]

    @cached_property
    def _starts(self) -> dict[str, int]:
        sizes = [prior.size for prior in self.by_name.values()]
        return dict(zip(self.by_name, np.cumsum([0, *sizes]).tolist(), strict=False))

    @property
    def size(self) -> int:
        return sum(prior.size for prior in self.by_name.values())

    def columns(self, name: str, rows: Indices) -> Indices:
        """Where the unknowns of these rows of a constant stand: (..., unknowns in a row)."""
        width = len(self.by_name[name].basis)
        return self._starts[name] + rows[..., None] * width + np.arange(width)

    def constants(self, unknowns: Floats) -> Constants:
        constants = {}
        for name, prior in self.by_name.items():
            constants[name] = prior.centre
            if prior.size:
                own = unknowns[self.columns(name, np.arange(len(prior.centre)))]
                constants[name] = prior.centre + prior.spread * (own @ prior.basis)
        return constants

    def unknowns(self, constants: Constants) -> Floats:
        """Those that come nearest to these constants. Any that are missing stay at their centre."""
        unknowns = np.zeros(self.size)
        for name, values in constants.items():
            if (prior := self.by_name[name]).size:
                rows = np.flatnonzero(prior.spread[: len(values), 0])
                away = (values[rows] - prior.centre[rows]) / prior.spread[rows]
                unknowns[self.columns(name, rows)] = away @ np.linalg.pinv(prior.basis)
        return unknowns


def priors_for(samples: TrainingSet, optics: Optics, substrates: int, absorption: Floats) -> Priors:
    """`absorption` is a rough log K, from which only each colorant's level is taken."""
    colours, dye = samples.is_colour[:, None].astype(float), optics is Optics.DYE
    count, cloths = len(colours), substrates + 1
    lots = int(np.max(samples.conditions.lots, initial=0)) + 2
    later_lots = np.vstack([0 * colours, *[colours] * (lots - 1)])
    surface, waves = usual_surface(samples, optics), _ABSORPTION_UNKNOWNS // (count + 1)
    twice = np.repeat(colours, 2, axis=0)
    # An optical brightener emits in a band about 438 nm.
    brightener = np.exp(-(((BANDS - 438) / 25) ** 2))

    def prior(
        rows: int, spread: Floats | float, basis: Floats = _ONE_NUMBER, centre: Floats | float = 0
    ) -> Prior:
        return Prior(np.zeros((rows, basis.shape[1])) + centre, np.zeros((rows, 1)) + spread, basis)

    return Priors(
        {
            # Logs of K and S, the medium's first.
            "absorption": prior(
                count + 1,
                1,
                _random_walk(max(waves, _FEWEST_WAVES), level=3, step=1),
                absorption @ np.linalg.pinv(_waves(12)) @ _waves(12),
            ),
            "scattering": prior(
                count + 1,
                not dye,
                _random_walk(16, level=3, step=0.3),
                np.log(usual_scattering(samples, optics))[:, None],
            ),
            # Fluorescence raises the ceiling of reflectance. Only readings over 100% show it.
            "emission": prior(count + 1, 0.15 * _fluorescent(samples), _smooth(12, 8)),
            # As a shade deepens its dyes aggregate. Their peaks shift and broaden, much alike for
            # all the dyes of a range, and their curves may change in other ways too.
            "common move": prior(2, dye),
            "move": prior(2 * count, 0.5 * dye * twice),
            "by move": Prior(_by_move(absorption[1:]) * twice, 0 * twice, _ONE_NUMBER),
            "hue change": prior(count, 0.12 * colours, _smooth(6, 4)[1:]),
            # Build-up: p, log s and log ρ, for all colours and then for each or for each pair.
            "common power": prior(1, 0.1),
            "power": prior(count, 0.03 * colours),
            "common saturation": prior(1, 1.5, centre=-1 if dye else -3),
            "saturation": prior(count, 1 * colours),
            "common rivalry": prior(1, 0.7, centre=np.log(0.7)),
            "rivalry": prior(count**2, 0.1 * (colours * colours.T).reshape(-1, 1)),
            # Dye lies unevenly in cloth, which bends log K along a cubic in `KubelkaMunk.density`.
            "tone": prior(3, 0.2 * dye),
            # Saunderson's coefficients, as log k₁ and as the logit of k₂ / 0.8.
            "external": prior(1, 0.7, centre=np.log(surface.external)),
            "internal": prior(1, 0 if dye else 0.5, centre=-20 if dye else np.log(3)),
            # How each substrate differs: in its yield of all dyes and of each, in its surface, in
            # how deep it goes against how pale, in its own K, and in its brightener.
            "uptake": prior(cloths, 0.15),
            "affinity": prior(cloths * count, 0.06 * np.tile(colours, (cloths, 1))),
            "gloss": prior(cloths, 0.15),
            "contrast": prior(cloths, 0.1 * dye),
            "tint": prior(cloths, 0.4, _smooth(5, 2)),
            "whiteness": prior(cloths, 1, 0.04 * brightener[None]),
            # Log K of each later lot against the first: its strength and its hue.
            "lot": prior(
                lots * count, later_lots, np.vstack([0.06 + 0 * BANDS, 0.08 * _smooth(8, 5)])
            ),
            # Each colour's log strength wanders from one quarter to the next.
            "drift": prior(OLDEST * count, 0.02 * np.tile(colours, (OLDEST, 1))),
        }
    )


def rows_in(km: KubelkaMunk, substrates: tuple[str, ...], lots: int) -> dict[str, Indices]:
    """For a model with these substrates and so many lots, where `km` has each constant's rows."""
    rows: dict[str, Indices] = {name: np.arange(len(each)) for name, each in km.constants.items()}
    known = km.substrate_row(Conditions(substrate=np.array(substrates, dtype=str)))
    for name in OF_SUBSTRATES:
        by_substrate = rows[name].reshape(len(km.substrates) + 1, -1)
        rows[name] = by_substrate[np.append(known, -1)].ravel()
    by_lot = rows["lot"].reshape(-1, len(km.largest))
    rows["lot"] = by_lot[km.lot_rows(Conditions(lots=np.arange(lots)))].ravel()
    return rows


def usual_scattering(samples: TrainingSet, optics: Optics) -> Floats:
    by_role, medium = _SCATTERING[optics]
    return np.array([medium, *(by_role[role] for role in samples.roles)])


def usual_surface(samples: TrainingSet, optics: Optics) -> Surface:
    """Saunderson's 0.04 and 0.6, but no surface reflects more than the darkest samples do.

    Cloth has no film of resin to reflect light back inside.
    """
    darkest = float(np.clip(np.quantile(samples.curves.min(axis=1), 0.02), 0.002, 0.05))
    return Surface(0.8 * darkest, 0 if optics is Optics.DYE else 0.6)


def rough_absorption(samples: TrainingSet, optics: Optics) -> Floats:
    """Log K (1 + colorants, bands), by a non-negative fit of the textbook's straight lines."""
    surface = usual_surface(samples, optics)
    if optics is Optics.FILM:
        samples = samples.take(~samples.over_black)
    shares = np.column_stack([np.ones(len(samples)), samples.amounts / samples.largest])
    inside = surface.inside(samples.curves)
    if optics is Optics.FILM:  # Beer's law, there and back
        wanted = np.log(surface.inside(samples.grounds[0]) / inside) / 2
    else:
        wanted = k_over_s(inside) * (shares @ usual_scattering(samples, optics))[:, None]
    wanted = np.maximum(wanted, 1e-3)
    # The medium, a white or a base absorbs no more than the palest samples that hold it.
    ground = np.flatnonzero(np.append(True, ~samples.is_colour) & shares.any(axis=0))
    held = ((shares[:, at] > 0, at) for at in ground)
    each_share = (wanted[rows] / shares[rows, at, None] for rows, at in held)
    palest = np.array([np.quantile(it, 0.01, axis=0, method="lower") for it in each_share])
    absorption = np.ones((shares.shape[1], len(BANDS)))
    # Multiplicative steps keep K positive. The powers let pale and deep samples count alike.
    for _ in range(40):
        found = shares @ absorption
        absorption *= (shares.T @ (wanted / found**1.5) + 1e-6) / (shares.T @ found**-0.5 + 1e-6)
        absorption[ground] = np.minimum(absorption[ground], palest)
    return np.asarray(np.log(absorption + 3e-3 * absorption.max(axis=1, keepdims=True) + 1e-5))


def _by_move(absorption: Floats) -> Floats:
    """For each rough log K, two rows: its change if shifted by 10 nm, and if blurred over 20 nm."""
    curves = np.exp(absorption @ np.linalg.pinv(_waves(16)) @ _waves(16))
    curves += 0.02 * curves.max(axis=1, keepdims=True)
    shifted = np.gradient(curves, axis=1)
    blurred = gaussian_filter1d(curves, 2, mode="nearest") - curves
    return np.stack([shifted / curves, blurred / curves], axis=1).reshape(-1, len(BANDS))


def _fluorescent(samples: TrainingSet) -> Floats:
    """(1 + colorants, 1): colours in readings over 100%, and the medium if the palest is one."""
    glowing = samples.curves.max(axis=1) > 1
    palest = np.argmin((samples.amounts / samples.largest) @ samples.is_colour)
    return np.append(glowing[palest], samples.present[glowing].any(axis=0))[:, None].astype(float)


def _waves(count: int) -> Floats:
    """Cosines across the bands, each with a mean square of 1."""
    numbers = np.arange(min(count, len(BANDS)))[:, None]
    waves = np.cos(np.pi * numbers * (np.arange(len(BANDS)) + 0.5) / len(BANDS))
    return np.where(numbers > 0, np.sqrt(2) * waves, waves)


def _smooth(count: int, knee: float) -> Floats:
    """A basis for smooth curves of unit size, in which waves past the `knee` count for little."""
    sizes = 1 / (1 + (np.arange(count)[:, None] / knee) ** 2)
    return np.asarray(_waves(count) * sizes / np.linalg.norm(sizes))


def _random_walk(count: int, level: float, step: float) -> Floats:
    """A basis for curves whose mean is off by `level`, and which move by `step` a band."""
    waves = _waves(count)
    numbers = np.arange(1, len(waves))
    sizes = step / (2 * np.sqrt(len(BANDS)) * np.sin(np.pi * numbers / (2 * len(BANDS))))
    return np.asarray(waves * np.append(level, sizes)[:, None])
