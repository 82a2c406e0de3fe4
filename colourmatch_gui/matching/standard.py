"""What a recipe is aimed at: the target's colour under each light, and its curve if it has one.

Near the target, ΔE under a light is close to |M (Lab − the target's Lab)| for one matrix M, the
tolerance ellipsoid of the profile's formula. The solver's residuals are those three numbers for
each light, over its tolerance, so the sum of their squares is that of ΔE in tolerances. The
constants below were set by judgement.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Floats, Indices
from colourmatch_gui.colorimetry.difference import delta_e, ellipsoid, shares_of_limits
from colourmatch_gui.colorimetry.lab import adapt, to_labs
from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.library.records import StatedColour, Target
from colourmatch_gui.models.solver import Misfit
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.views import perceptual

# On every third band of the curve. It is only enough to settle amounts that the lights leave open.
_CURVE_WEIGHT = 0.5
# In tolerances: about how much may be given up for another wish, and where steepness ends.
_ROOM, _FAR = 0.8, 2.0
_SLIGHT = 0.3  # how much a difference counts while it is well within that room


@dataclass(frozen=True, eq=False)
class Standard:
    profile: Profile
    labs: Floats  # (lights, 3)
    curve: Floats | None
    # For a curve that was read another way than the library's samples were:
    gloss: float = 0.0  # the reflectance that was added to bring it to their mode
    gloss_doubt: float = 0.0  # the standard deviation of that
    unlike: str = ""  # what differs that no sum can put right

    @classmethod
    def at_curve(cls, curve: Floats, profile: Profile) -> "Standard":
        return cls(profile, to_labs(curve, profile), curve)

    @classmethod
    def at_colour(cls, stated: StatedColour, profile: Profile) -> "Standard":
        """Under the other lights, the colour should look as it does under its own."""
        lights = (stated.light, *(light for light in profile.lights if light != stated.light))
        lights = lights[: max(len(profile.lights), 2)]
        own = replace(
            profile,
            lights=lights,
            observer=stated.observer,
            tolerances=profile.tolerances[:1] * len(lights),
        )
        lab = np.array(stated.lab)
        return cls(
            own,
            np.array([adapt(lab, stated.light, light, stated.observer) for light in lights]),
            None,
        )

    @classmethod
    def at(cls, target: Target, profile: Profile) -> "Standard":
        if target.stated:
            return cls.at_colour(target.stated, profile)
        assert target.reading
        return cls.at_curve(on_bands([target.reading])[0], profile)

    @property
    def lights(self) -> tuple[str, ...]:
        """Those under which the target's colour is known."""
        return self.profile.lights[: 1 if self.curve is None else None]

    @cached_property
    def tolerances(self) -> Floats:
        return np.array(self.profile.tolerances)

    def delta_e(self, curves: Floats) -> Floats:
        """(..., the profile's lights)."""
        return delta_e(self.labs, to_labs(curves, self.profile), self.profile.formula)

    @cached_property
    def _ellipsoids(self) -> Floats:
        """One block for each light, scaled so that its tolerance is at 1."""
        blocks = (
            np.swapaxes(ellipsoid(self.labs, self.profile.formula), 1, 2)
            / self.tolerances[:, None, None]
        )
        return np.asarray(
            (np.eye(len(blocks))[:, None, :, None] * blocks[:, :, None]).reshape(self.labs.size, -1)
        )

    def misfit(self, other_lights: Floats) -> Misfit:
        """For each problem, `other_lights` is how much they count beside the main light."""
        weights = np.where(np.arange(self.labs.size) < 3, 1, other_lights[:, None])
        wanted = None if self.curve is None else perceptual(self.curve)

        def misfit(curves: Floats, problems: Indices) -> Floats:
            shifts, limited = self._shifts(curves)
            colour = np.concatenate([shifts * weights[problems, None], limited], axis=-1)
            if wanted is None:
                return colour
            return np.concatenate(
                [colour, _CURVE_WEIGHT * (perceptual(curves[..., ::3]) - wanted[::3])], axis=-1
            )

        return misfit

    def passing_misfit(self, curves: Floats, problems: Indices) -> Floats:
        """Slight well within the tolerances, and steep as any light comes near its own."""
        shifts, limited = self._shifts(curves)
        rows = curves.shape[:-1]
        known = shifts.reshape(*rows, -1, 3)[..., : len(self.lights), :]
        if limited.size:
            known = np.concatenate([known, limited[..., None, :]], axis=-2)
        sizes = np.minimum(np.linalg.norm(known, axis=-1, keepdims=True), _FAR) / _ROOM
        return np.asarray((known * (_SLIGHT + sizes**3)).reshape(*rows, -1))

    def differences_misfit(self, curves: Floats, problems: Indices) -> Floats:
        """Three residuals for each light and each limit, whose size is 1 where a recipe fails."""
        shifts, limited = self._shifts(curves)
        apart = (limited[..., None] * np.eye(3)[0]).reshape(*curves.shape[:-1], -1)
        return np.concatenate([shifts[..., : 3 * len(self.lights)], apart], axis=-1)

    def _shifts(self, curves: Floats) -> tuple[Floats, Floats]:
        """In tolerances under each light, and in the customer's limits if there are any."""
        labs = to_labs(curves, self.profile)
        shifts = (labs - self.labs).reshape(*curves.shape[:-1], -1) @ self._ellipsoids
        if not any(self.profile.limits):
            return shifts, shifts[..., :0]
        return shifts, shares_of_limits(self.labs[0], labs[..., 0, :], self.profile)
