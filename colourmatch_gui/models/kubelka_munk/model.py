"""Kubelka-Munk for mixtures of colorants, on any substrate and with any lots.

Let xᵢ be the amount of colour i over its largest. The amount that takes effect follows Freundlich's
power law under Langmuir's ceiling, which the colours compete for:

    eᵢ = xᵢ^(1 + pᵢ) · exp(uptake + affinityᵢ + driftᵢ) / (1 + Σⱼ ρᵢⱼ sⱼ xⱼ),   ρᵢᵢ = 1

A white or a base has eᵢ = xᵢ, and the medium (the fibre, or the binder) has e = 1. Then K = Σ eᵢKᵢ
and S = Σ eᵢSᵢ go to `optics`. In the dye form only the fibre scatters, so S = 1. `priors` says what
each constant means and how far it may stray from the textbook, where p = s = 0 and all else is off.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices
from colourmatch_gui.library.records import Optics
from colourmatch_gui.models.conditions import USUAL, Conditions
from colourmatch_gui.models.kubelka_munk.optics import Surface, layer_reflectance
from colourmatch_gui.spectra.views import from_k_over_s, k_over_s

# By name, a row for each colorant, substrate or pair, holding one number or one for each band.
Constants: TypeAlias = dict[str, Floats]

# Keeps the slope of the power law finite at zero.
TRACE = 0.003
# A middling amount, as a share of the largest. The power law and the change of hue pivot on it.
MIDDLING = 0.2
# A colour alone fluoresces half as much at this share of its largest amount as it ever will. Other
# colours take their share of the light that excites it. The figure was chosen by judgement.
_HALF_GLOW = 0.3


class BuildUp(NamedTuple):
    """The terms of the effective amounts, each (..., colorants)."""

    shares: Floats  # x
    loads: Floats  # s x
    crowding: Floats  # the denominator
    effective: Floats
    depth: Floats  # (..., 1), from −½ for the palest recipe to ½ for the deepest
    glow: Floats


class Layer(NamedTuple):
    """What a recipe makes, each (..., bands) or one number for all bands."""

    colour_absorption: Floats
    other_absorption: Floats  # of the medium, white and base
    scattering: Floats
    tint: Floats  # the substrate's log K/S, against the usual
    ground: Floats | None  # as measured, under a film
    contrast: Floats  # log K of the colours is raised by this times `KubelkaMunk.density`
    external: Floats
    internal: Floats
    ceiling: Floats


class _Setting(NamedTuple):
    """All that depends on the conditions and not on the recipe."""

    gain: Floats  # of each colour's log effective amount
    lots: dict[int, Floats]  # for each lot in use, 1 for the colours that are of it
    ceiling: Floats
    surroundings: tuple[Floats, Floats | None, Floats, Floats, Floats]  # `Layer.tint` and on


@dataclass(frozen=True, eq=False)
class KubelkaMunk:
    optics: Optics
    largest: Floats
    is_colour: Flags
    grounds: Floats
    substrates: tuple[str, ...]  # in order; the constants have one more row, for any other
    constants: Constants

    def predict(self, amounts: Floats, conditions: Conditions | None = None) -> Floats:
        conditions = conditions or USUAL
        return self.reflectance(self.layer(self.build_up(amounts, conditions), conditions))

    def build_up(self, amounts: Floats, conditions: Conditions) -> BuildUp:
        shares = amounts / self.largest
        colours = shares * self._colours
        loads = colours * self._saturation
        crowding = 1 + _product(loads, self._crowded_by)
        gain = self._colour_power * np.log(shares + TRACE) + _setting(self, conditions).gain
        effective = shares * np.exp(gain) / crowding
        total = colours @ self._colours[:, None]
        depth = total / (total + MIDDLING) - 0.5
        return BuildUp(shares, loads, crowding, effective, depth, colours / (total + _HALF_GLOW))

    def layer(self, build_up: BuildUp, conditions: Conditions) -> Layer:
        setting, effective = _setting(self, conditions), build_up.effective
        colour_absorption = np.zeros(1)
        for lot, of_lot in setting.lots.items():
            colours, usual = effective * of_lot, self.absorption_by_lot[lot]
            deepening = build_up.depth * _product(colours, self._deepening_by_lot[lot])
            colour_absorption = colour_absorption + _product(colours, usual) + deepening
        other_absorption, scattering = self.absorption[0], self.scattering[0]
        if self._has_others:
            others = effective * (1 - self._colours)
            other_absorption = other_absorption + _product(others, self.absorption[1:])
        if self.optics is not Optics.DYE:
            scattering = scattering + _product(effective, self.scattering[1:])
        ceiling = setting.ceiling
        if self._glows:
            ceiling = ceiling + _product(build_up.glow, self.constants["emission"][1:])
        if self.optics is Optics.FILM:
            weight = np.asarray(conditions.film_weight)[..., None]
            colour_absorption, scattering = weight * colour_absorption, weight * scattering
            other_absorption = weight * other_absorption
        ceiling = np.maximum(ceiling, 0.5)
        return Layer(
            colour_absorption, other_absorption, scattering, *setting.surroundings, ceiling
        )

    def reflectance(self, layer: Layer) -> Floats:
        surface = Surface(layer.external, layer.internal, layer.ceiling)
        colour, other, ground = layer.colour_absorption, layer.other_absorption, layer.ground
        if self.optics is Optics.DYE:
            density = self.density(layer)
            first, second, third = self.constants["tone"][:, 0]
            tone = density * (first + layer.contrast + density * (second + density * third))
            colour = colour * np.exp(tone)
        if ground is None:
            other = other * np.exp(layer.tint)
        else:
            bare = Surface(layer.external, layer.internal, np.maximum(1.02 * ground, 1))
            ground = from_k_over_s(k_over_s(bare.inside(ground)) * np.exp(layer.tint))
        return surface.measured(layer_reflectance(colour + other, layer.scattering, ground))

    @staticmethod
    def density(layer: Layer) -> Floats:
        """The colours' K on a scale from −1 to 1, which is 0 at a K/S of 2."""
        root = np.sqrt(layer.colour_absorption / 2)
        return np.asarray((root - 1) / (root + 1))

    def substrate_row(self, conditions: Conditions) -> Indices:
        """A substrate that no sample was made on gets the last row, which is the usual one."""
        names = self._substrate_names
        rows = np.searchsorted(names[:-1], conditions.substrate)
        return np.where(names[rows] == conditions.substrate, rows, len(self.substrates))

    def lot_rows(self, conditions: Conditions) -> Indices:
        """Likewise, a lot that is newer than any sample's gets the last row."""
        return np.asarray(np.minimum(conditions.lots, len(self.absorption_by_lot) - 1))

    @cached_property
    def absorption(self) -> Floats:
        """K (1 + colorants, bands), the medium's first."""
        return np.exp(self.constants["absorption"])

    @cached_property
    def scattering(self) -> Floats:
        return np.exp(self.constants["scattering"])

    @cached_property
    def absorption_by_lot(self) -> Floats:
        """(lots, colorants, bands)."""
        lots = self.constants["lot"].reshape(-1, *self.absorption[1:].shape)
        return np.asarray(self.absorption[1:] * np.exp(lots))

    @cached_property
    def hue_change(self) -> Floats:
        """From the palest recipe to the deepest, as a share of K; never enough to make it nil."""
        constants = self.constants
        moves = constants["common move"][:, 0] + constants["move"].reshape(-1, 2)
        moved = np.einsum("cm,cmb->cb", moves, self.by_move)
        return np.asarray(np.clip(constants["hue change"] + moved, -1.5, 1.5))

    @cached_property
    def by_move(self) -> Floats:
        """(colorants, 2, bands): how K changes as its peaks shift, and as they broaden."""
        return self.constants["by move"].reshape(len(self.largest), 2, -1)

    @cached_property
    def power(self) -> Floats:
        return np.asarray(self.constants["common power"][0] + self.constants["power"][:, 0])

    @cached_property
    def rivalry(self) -> Floats:
        """ρ (colorants, colorants): how much each is crowded out by each other."""
        rivalry = np.exp(self.constants["common rivalry"][0] + self._by_colorant("rivalry"))
        np.fill_diagonal(rivalry, 1)
        return np.asarray(rivalry)

    @cached_property
    def _colours(self) -> Floats:
        return self.is_colour.astype(float)

    @cached_property
    def _has_others(self) -> bool:
        return not self.is_colour.all()

    @cached_property
    def _glows(self) -> bool:
        return bool(self.constants["emission"][1:].any())

    @cached_property
    def _colour_power(self) -> Floats:
        return self.power * self._colours

    @cached_property
    def _crowded_by(self) -> Floats:
        return np.ascontiguousarray(self.rivalry.T * self._colours)

    @cached_property
    def _deepening_by_lot(self) -> Floats:
        return self.absorption_by_lot * self.hue_change

    @cached_property
    def _saturation(self) -> Floats:
        constants = self.constants
        return np.asarray(np.exp(constants["common saturation"][0] + constants["saturation"][:, 0]))

    @cached_property
    def _drift(self) -> Floats:
        """(ages, colorants): the log strength at each age, against today's."""
        steps = self._by_colorant("drift")
        return np.cumsum(np.vstack([np.zeros(len(self.largest)), steps]), axis=0)

    @cached_property
    def _substrate_names(self) -> np.typing.NDArray[np.str_]:
        return np.array([*self.substrates, ""])

    def _by_colorant(self, name: str) -> Floats:
        return self.constants[name].reshape(-1, len(self.largest))


@lru_cache(maxsize=4)  # a solver predicts hundreds of times under the same conditions
def _setting(km: KubelkaMunk, conditions: Conditions) -> _Setting:
    constants, substrate, lots = km.constants, km.substrate_row(conditions), km.lot_rows(conditions)
    gain = (
        constants["uptake"][substrate]
        + km._by_colorant("affinity")[substrate]
        + km._drift[conditions.age]
        - km.power * np.log(MIDDLING)
    )
    is_film = km.optics is Optics.FILM
    return _Setting(
        gain * km._colours,
        {lot: km._colours * (lots == lot) for lot in np.unique(lots).tolist()},
        1 + constants["emission"][0] + constants["whiteness"][substrate],
        (
            constants["tint"][substrate],
            km.grounds[np.asarray(conditions.over_black, dtype=int)] if is_film else None,
            constants["contrast"][substrate],
            np.minimum(np.exp(constants["external"][0] + constants["gloss"][substrate]), 0.3),
            0.8 / (1 + np.exp(-constants["internal"][0])),
        ),
    )


def _product(rows: Floats, matrix: Floats) -> Floats:
    """As one flat product, which is several times quicker than a stack of small ones."""
    flat = rows.reshape(-1, rows.shape[-1]) @ matrix
    return flat.reshape(*rows.shape[:-1], matrix.shape[1])
