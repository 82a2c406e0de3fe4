"""Spends part of each tolerance on cost.

With sₗ a recipe's difference under light l in tolerances (or in a customer's limit), and t the
solver's other terms, the amounts of each combination minimise

    THRIFT · log cost + |t|² + Σₗ (EASE · sₗ² + Σ FORCE · WIDTH · softplus((sₗ − WALL) / WIDTH))

The last part is two walls, rounded off so that Newton's method can feel them. Most recipes stop at
the first. The second keeps every light passing in one that cannot come so near. The differences
are close to linear in the amounts. So the problem is solved on their slopes, where it is convex and
needs no model, and the slopes are taken again at the answer. It then settles at the same recipe
from any start, which steps on the sum of squares do not: cost falls too slowly along a wall.

The constants were set by judgement, and checked by `python -m tests.benchmarks.accuracy cheapest`.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.models.solver import Solver

# The first wall leaves room for the model's own error. On simulated prints, moving it from 0.6 to
# 0.7 saved 2% more of the cost, and 2% more of the recipes failed.
_WALLS, _WIDTH = np.array([0.6, 0.92]), 0.015
# A tolerance is seldom worth more than half of the cost, so the first force is ten times enough.
_THRIFT, _FORCES = 12.0, np.array([60.0, 600.0])
_EASE = 0.2  # of two recipes that cost the same, the nearer is better
_NEWTON_STEPS, _SETTLED = 12, 1e-3
_LENGTHS = np.append(0, 0.6 ** np.arange(16))  # of a Newton step, all tried at once
_MOST_GROWTH = 3  # of an amount, before its slopes are taken again


def _past_the_walls(sizes: Floats) -> Floats:
    return np.asarray((sizes[..., None] - _WALLS) / _WIDTH)


class _Linear(NamedTuple):
    """Many problems, each as it is near its present amounts."""

    residuals: Floats  # (problems, any): three for each difference, and then the terms
    slopes: Floats  # (problems, slots, any)
    dearness: Floats  # (problems, slots): the slopes of THRIFT · log cost
    differences: int  # how many

    def loss(self, steps: Floats) -> Floats:
        """For steps (problems, n, slots)."""
        shifts, terms = self._parts(self.residuals[:, None] + steps @ self.slopes)
        squares = np.vecdot(shifts, shifts)
        walls = _WIDTH * np.logaddexp(0, _past_the_walls(np.sqrt(squares))) @ _FORCES
        colour = np.sum(_EASE * squares + walls, axis=-1)
        return np.asarray(
            colour + np.vecdot(terms, terms) + np.vecdot(steps, self.dearness[:, None])
        )

    def lowest(self, down: Floats, up: Floats) -> tuple[Floats, Floats]:
        """The best step within bounds, by projected Newton steps, and its largest difference."""
        step, each = np.zeros(down.shape), np.arange(len(down))
        for _ in range(_NEWTON_STEPS):
            direction = self._newton(step, down, up)
            room = np.where(direction < 0, down - step, up - step)
            to_bound = np.divide(room, direction, np.ones(room.shape), where=room * direction > 0)
            lengths = np.column_stack([np.tile(_LENGTHS, (len(step), 1)), to_bound * (1 + 1e-9)])
            tried = step[:, None] + lengths[..., None] * direction[:, None]
            tried = tried.clip(down[:, None], up[:, None])
            losses = self.loss(tried)
            step = tried[each, losses.argmin(axis=1)]
            if np.all(losses[:, 0] - losses.min(axis=1) < _SETTLED):
                break
        shifts = self._parts(self.residuals + (step[:, None] @ self.slopes)[:, 0])[0]
        return step, np.linalg.norm(shifts, axis=-1).max(axis=1)

    def _newton(self, step: Floats, down: Floats, up: Floats) -> Floats:
        shifts, terms = self._parts(self.residuals + (step[:, None] @ self.slopes)[:, 0])
        by_shift, by_term = self._parts(self.slopes)
        sizes = np.sqrt(np.vecdot(shifts, shifts)) + 1e-9
        outward = np.vecdot(by_shift, (shifts / sizes[..., None])[:, None])
        # The loss's first and second derivatives by each difference's size.
        felt = expit(_past_the_walls(sizes))
        push = 2 * _EASE * sizes + felt @ _FORCES
        bend = 2 * _EASE + (felt * (1 - felt)) @ _FORCES / _WIDTH
        slope = (
            self.dearness
            + np.vecdot(outward, push[:, None])
            + 2 * np.vecdot(by_term, terms[:, None])
        )
        weights = np.hstack([np.repeat(push / sizes, 3, axis=1), np.full(terms.shape, 2)])
        curvature = self.slopes * weights[:, None] @ self.slopes.swapaxes(1, 2)
        curvature += outward * (bend - push / sizes)[:, None] @ outward.swapaxes(1, 2)
        free = ~(((step <= down) & (slope >= 0)) | ((step >= up) & (slope <= 0)))
        identity = np.eye(step.shape[1])
        curvature += identity * (1e-8 * curvature + 1e-12)
        curvature = np.where(free[:, None] & free[..., None], curvature, identity)
        return np.asarray(-np.linalg.solve(curvature, (slope * free)[..., None])[..., 0])

    def _parts(self, residuals: Floats) -> tuple[Floats, Floats]:
        shifts = residuals[..., : 3 * self.differences].reshape(
            *residuals.shape[:-1], self.differences, 3
        )
        return shifts, residuals[..., 3 * self.differences :]


def cheapened(
    standard: Standard, solver: Solver, prices: Floats, chosen: Flags, start: Floats, rounds: int
) -> tuple[Floats, Floats]:
    """Whole recipes and their largest differences, after taking the slopes `rounds` times."""
    space, (least, most, slots) = solver.space, solver.ranges(chosen)
    amounts, problems = np.clip(start, least, most), np.arange(len(chosen))
    own = problems[:, None], slots
    # More of a colorant displaces as much of the filler.
    extra = prices - (0 if space.filler is None else prices[space.filler])
    differences = (
        standard.differences_misfit(solver.guide.predict(amounts[:1])[None], problems).shape[-1]
        // 3
    )
    for _ in range(rounds):
        costs = space.complete(amounts) @ prices + 1e-12
        linear = _Linear(
            solver.evaluate(standard.differences_misfit, amounts, problems)[1],
            solver.slopes(standard.differences_misfit, amounts, slots, problems),
            _THRIFT * extra[slots] / costs[:, None],
            differences,
        )
        highest = np.minimum(most, _MOST_GROWTH * amounts.max(axis=1, keepdims=True))
        step, spent = linear.lowest((least - amounts)[own], np.maximum(highest - amounts, 0)[own])
        amounts[own] += step
        amounts = np.clip(space.complete(amounts), least, most)
    return space.complete(amounts), spent
