"""The recipes that are allowed: within each maximum, and adding up as the library's do."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices
from colourmatch_gui.library.records import Role
from colourmatch_gui.models.training_set import TrainingSet, constant_total


@dataclass(frozen=True, eq=False)
class RecipeSpace:
    roles: tuple[Role, ...]
    least: Floats  # of a colorant that a combination holds
    most: Floats  # zero for one that may not be used
    usual: Floats
    total: float | None  # what every recipe adds up to
    most_colour: float | None = None  # a cap on the colours together
    doses: Floats | float = 0.0  # the smallest of each that is allowed, if it is there at all
    depths: Floats | None = None  # the most of all colours that each may be part of
    fill: tuple[float, float] | None = None  # the least and most of the filler
    optional: tuple[int, ...] = ()  # whites that are left out unless they are needed
    groups: tuple[str, ...] = ()  # each colorant's, if any colours may not be mixed
    practice: Floats | None = None  # (2, colorants): nine samples in ten hold between these

    @classmethod
    def measured(cls, samples: TrainingSet) -> "RecipeSpace":
        """The space that the samples span."""
        amounts = samples.amounts
        most = amounts.max(axis=0)
        # A white or a base that every coloured sample holds cannot be done without.
        least = np.min(amounts, axis=0, where=samples.colour_count[:, None] > 0, initial=np.inf)
        return cls(
            samples.roles,
            np.where(samples.is_colour, 0, np.minimum(least, most)),
            most,
            np.median(amounts, axis=0),
            constant_total(amounts),
            practice=np.quantile(amounts, (0.05, 0.95), axis=0),
        )

    @cached_property
    def is_colour(self) -> Flags:
        return np.array([role is Role.COLOUR for role in self.roles], dtype=bool)

    @cached_property
    def filler(self) -> int | None:
        """The base, or else the white, that makes a recipe up to the total."""
        for role in (Role.BASE, Role.WHITE):
            candidates = [
                at for at, each in enumerate(self.roles) if each is role and self.most[at]
            ]
            if self.total and candidates:
                return max(candidates, key=lambda at: self.usual[at])
        return None

    @cached_property
    def colours(self) -> Indices:
        return np.flatnonzero(self.is_colour & (self.most > 0))

    @cached_property
    def required(self) -> Indices:
        """The colours that every recipe must hold."""
        return self.colours[self.least[self.colours] > 0]

    @cached_property
    def extras(self) -> Indices:
        """The whites and bases that the solver varies, whatever the colours."""
        extras = np.flatnonzero(~self.is_colour & (self.most > 0))
        return np.asarray(extras[extras != self.filler])

    @cached_property
    def floor(self) -> Floats:
        """The least of each colorant in a recipe that holds it."""
        return np.asarray(np.maximum(self.least, self.doses))

    @property
    def is_full(self) -> bool:
        """Whether amounts may have to be scaled up, for want of enough filler."""
        return bool(self.total and (self.filler is None or self.fill))

    @property
    def loosened(self) -> "RecipeSpace":
        """Without the rules that depend on which colorants a recipe holds."""
        return replace(self, doses=0.0, depths=None, optional=(), groups=())

    def by_group(self) -> list["RecipeSpace"]:
        """A space for each group of colours that can hold the required ones."""
        groups = np.array(self.groups, dtype=str)
        barred = (~np.isin(groups, ("", name)) for name in sorted(set(self.groups) - {""}))
        spaces = [
            replace(self, most=np.where(each, 0, self.most))
            for each in barred
            if not each[self.required].any()
        ]
        return spaces or [self]

    def mixes(self, held: Flags) -> Flags:
        """For rows that mark colorants, whether their colours may go together."""
        groups = np.array(self.groups, dtype=str)
        present = [held[:, groups == name].any(axis=1) for name in set(self.groups) - {""}]
        return np.asarray(sum(present, np.zeros(len(held))) <= 1)

    @property
    def undyed(self) -> Floats:
        """The recipe with no colour in it."""
        return self.with_usual_ground(np.zeros(len(self.roles)))

    def choose(self, colours: Indices) -> Flags:
        """For rows of colour indices, the colorants that may be varied: (rows, colorants)."""
        chosen = np.zeros((len(colours), len(self.roles)), dtype=bool)
        np.put_along_axis(chosen, colours, True, axis=1)
        return self.varying(chosen)

    def varying(self, held: Flags) -> Flags:
        """The same, for rows that mark the colours."""
        return np.asarray(
            (held & self.is_colour) | np.isin(np.arange(len(self.roles)), self.extras)
        )

    def complete(self, amounts: Floats) -> Floats:
        """Amounts (..., colorants) brought under the caps and made up to the total."""
        if self.most_colour or self.depths is not None:
            colours = amounts * self.is_colour
            capped = np.minimum(colours.sum(axis=-1, keepdims=True), self._cap(amounts))
            amounts = np.where(self.is_colour, self._lowered(colours, capped), amounts)
        if not self.total:
            return amounts
        if self.filler is None:
            return self._raised(self._lowered(amounts, self.total), self.total)
        amounts = amounts.copy()
        amounts[..., self.filler] = 0
        least, most = self.fill or (0, self.total)
        others = amounts.sum(axis=-1, keepdims=True)
        if (others > self.total - least).any():
            amounts = self._lowered(amounts, self.total - least)
        if most < self.total:
            short = others < self.total - most
            amounts = np.where(short, self._raised(amounts, self.total - most), amounts)
        rest = self.total - amounts.sum(axis=-1)
        amounts[..., self.filler] = np.where(rest > 1e-12 * self.total, rest, 0)
        return amounts

    def admits(self, amounts: Floats) -> Flags:
        """For rows of amounts, whether they keep every rule. The solver may not have managed to."""
        held, slack = amounts > 0, 1 + 1e-6
        least, most = np.where(held, self.floor, self.least), self.most.copy()
        if self.total and self.filler is not None:
            least[:, self.filler], most[self.filler] = self.fill or (0, self.total)
        kept = ((amounts * slack >= least) & (amounts <= most * slack)).all(axis=1)
        kept &= amounts @ self.is_colour <= self._cap(amounts)[:, 0] * slack
        if self.total:
            kept &= np.abs(amounts.sum(axis=1) / self.total - 1) < 1e-6
        return np.asarray(kept & self.mixes(held))

    def _cap(self, amounts: Floats) -> Floats:
        """(..., 1): the most that the colours may come to."""
        depths = np.where(amounts > 0, np.inf if self.depths is None else self.depths, np.inf)
        return np.asarray(depths.min(axis=-1, keepdims=True, initial=self.most_colour or np.inf))

    def _lowered(self, amounts: Floats, total: Floats | float) -> Floats:
        """What is above each floor gives way, so a fixed amount stays as it is."""
        held = np.minimum(amounts, self.floor)
        room = total - held.sum(axis=-1, keepdims=True)
        # Where the floors alone are too much, they give way too, and `admits` refuses the result.
        held, room = np.where(room < -1e-9, 0, held), np.where(room < -1e-9, total, room)
        spare = (amounts - held).sum(axis=-1, keepdims=True)
        lowered = held + (amounts - held) * np.maximum(room, 0) / np.maximum(spare, 1e-12)
        return np.asarray(np.where(spare > room + 1e-12, lowered, amounts))

    def _raised(self, amounts: Floats, total: float) -> Floats:
        """The colorants that are below their maxima share what is lacking."""
        most = self.most
        for _ in range(4):
            full, free = np.where(amounts >= most, most, 0), np.where(amounts >= most, 0, amounts)
            room = np.maximum(total - full.sum(axis=-1, keepdims=True), 0)
            amounts = full + free * room / np.maximum(free.sum(axis=-1, keepdims=True), 1e-12)
        return np.asarray(np.minimum(amounts, most))

    def with_usual_ground(self, colours: Floats) -> Floats:
        """Whole recipes from amounts of the colours, with the usual white and base."""
        return self.complete(np.where(self.is_colour, colours, self.usual))
