"""The least-squares problem of `fitting`, and one Gauss-Newton step on it.

With the errors r and their slopes J both whitened by `scatter`, and weighted,

    precision = I + JᵀJ = LLᵀ        step = precision⁻¹ (Jᵀr − z)        a draw = L⁻ᵀ · normal
    log evidence = −(|r|² + |z|²) / 2 − log det L − the log determinants of the whitening
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import cho_factor, solve_triangular

from colourmatch_gui.arrays import Flags, Floats, Indices, labels
from colourmatch_gui.models.kubelka_munk.model import KubelkaMunk
from colourmatch_gui.models.kubelka_munk.priors import Priors
from colourmatch_gui.models.kubelka_munk.scatter import learn_scatter, scatter_covariance
from colourmatch_gui.models.kubelka_munk.slopes import Slopes, slopes_at
from colourmatch_gui.models.robust import robust_means, robust_weights
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.views import perceptual

# A step that saves less than this share of the cost ends a fit.
SETTLED = 0.003
# They are averaged over every sample, so few will do.
_DRAWS_FOR_SCATTER = 8
# Recipes whose slopes are multiplied out together. Neighbours share most of their unknowns.
_BLOCK = 12
# The precision is kept in single precision, which halves the work. Its diagonal is raised by this
# share, about a hundred times the rounding error, so that it stays positive definite.
_ROUNDING = 1e-5


def changes_in_curves(slopes: Slopes, draws: Floats) -> Floats:
    """(recipes, draws, bands): what each change to the unknowns does to each curve."""
    blocks = np.array_split(np.arange(len(slopes.columns)), len(slopes.columns) // 200 + 1)
    return np.concatenate(
        [
            draws[slopes.columns[rows]].astype(np.float32).swapaxes(1, 2) @ slopes.by_unknown[rows]
            for rows in blocks
        ]
    )


class Fit:
    """One witness stands for each set of near copies."""

    def __init__(
        self, samples: TrainingSet, like: KubelkaMunk, priors: Priors, free: Flags | None = None
    ) -> None:
        """The model is `like` that one but for its constants. Only `free` unknowns may move."""
        self.samples, self.like, self.priors = samples, like, priors
        self.free = np.ones(priors.size, bool) if free is None else free
        rows, self.witness = samples.witnesses()
        self.witnesses = witnesses = samples.take(rows)
        self.wanted = perceptual(samples.curves)
        # The attempts at one shade share part of their error, so n of them count as √n.
        shade = labels(np.column_stack([witnesses.shade, witnesses.over_black]))
        self.shares = np.bincount(shade)[shade] ** -0.5
        # A later lot's own prints are all that tell of its hue, so none is let go for being odd.
        of_later_lot = (np.asarray(witnesses.conditions.lots) * witnesses.present).any(axis=1)
        self.vouched_for = of_later_lot & (witnesses.colour_count == 1) & ~witnesses.is_trial
        self.order = np.lexsort((np.asarray(witnesses.conditions.substrate), witnesses.family))

    def model(self, unknowns: Floats) -> KubelkaMunk:
        return replace(self.like, constants=self.priors.constants(unknowns))

    def errors(self, unknowns: Floats) -> Floats:
        """Of every sample, measured minus predicted."""
        with np.errstate(all="ignore"):  # a step too far is found out by its cost
            predicted = self.model(unknowns).predict(self.samples.amounts, self.samples.conditions)
        return self.wanted - perceptual(predicted)


class Linear:
    """The fit as a linear least-squares problem, about one set of unknowns."""

    def __init__(self, fit: Fit, unknowns: Floats, scatter: float, damping: float = 0) -> None:
        self._fit, self._unknowns, self._scatter = fit, unknowns, scatter
        witnesses, errors = fit.witnesses, fit.errors(unknowns)
        slopes = slopes_at(fit.model(unknowns), fit.priors, witnesses.amounts, witnesses.conditions)
        self._slopes, self._covariance = slopes, scatter_covariance(slopes)
        self._within = robust_weights(errors) ** 2
        errors = robust_means(errors, fit.witness, self._within)

        lower = scatter * np.linalg.cholesky(self._covariance)
        whitening = np.linalg.inv(lower).swapaxes(1, 2)
        # Whitened errors are of a like size on every sample, so the weight can be stricter here.
        self._trust = robust_weights((errors[:, None] @ whitening)[:, 0], least=0.3, width=3)
        self._trust[fit.vouched_for] = 1
        self._whitening = whitening * np.sqrt(self._trust * fit.shares)[:, None, None]
        whitened = slopes.by_unknown @ self._whitening.astype(np.float32)
        whitened *= fit.free[slopes.columns, None]
        errors = (errors[:, None] @ self._whitening)[:, 0]
        self._cost = float(np.sum(errors**2) + fit.free @ unknowns**2)

        self.touched, self._factor = _factored_precision(
            slopes.columns, whitened, fit.order, damping
        )
        pull = (whitened @ errors[..., None].astype(np.float32)).ravel()
        self._pull = np.bincount(slopes.columns.ravel(), pull, len(unknowns)) - fit.free * unknowns
        self.evidence = -float(
            self._cost / 2
            + np.log(np.diagonal(self._factor), dtype=float).sum()
            + fit.shares @ np.log(np.diagonal(lower, axis1=1, axis2=2)).sum(axis=1)
            - fit.shares @ np.log(self._trust) * errors.shape[1] / 2
        )

    def downhill(self) -> tuple[Floats, float]:
        """Better unknowns, and the share of the cost that they save."""
        step = self._pull.copy()  # which takes whatever no sample touches back to its prior
        step[self.touched] = self._solved(step[self.touched])
        for length in (1, 0.5, 0.2, 0.05):
            tried = self._unknowns + length * step
            errors = self._errors(tried)[:, None] @ self._whitening
            cost = np.sum(errors**2) + self._fit.free @ tried**2
            if cost < self._cost:
                return tried, float(1 - cost / self._cost)
        return self._unknowns, 0.0

    def likelier_scatter(self, unknowns: Floats) -> float:
        refits = changes_in_curves(self._slopes, self.draws(_DRAWS_FOR_SCATTER))
        weights = self._trust**2 * self._fit.shares
        return learn_scatter(
            self._covariance, self._scatter, self._errors(unknowns), weights, refits
        )

    def draws(self, count: int, seed: int = 0) -> Floats:
        draws = np.random.default_rng(seed).normal(size=(len(self._unknowns), count))
        draws[self.touched] = self._half_solved(draws[self.touched], transposed=True)
        return draws

    def covariance(self, columns: Indices) -> Floats:
        """Of these unknowns, which are in order."""
        covariance, seen = np.eye(len(columns)), np.isin(columns, self.touched)
        half = self._half_solved(np.equal.outer(self.touched, columns[seen])).astype(float)
        covariance[np.ix_(seen, seen)] = half.T @ half
        return covariance

    def draws_given(self, earlier: Floats) -> Floats:
        """The free unknowns are drawn afresh, each time making up for the others' earlier draw."""
        free, slopes = self._fit.free[:, None], self._slopes
        moved = changes_in_curves(slopes, earlier * ~free) @ self._whitening
        pull = np.zeros(earlier.shape)
        np.add.at(pull, slopes.columns, slopes.by_unknown @ self._whitening @ moved.swapaxes(1, 2))
        draws = self.draws(earlier.shape[1], seed=1)
        draws[self.touched] -= self._solved(pull[self.touched])
        return np.where(free, draws, earlier)

    def _solved(self, columns: Floats) -> Floats:
        return self._half_solved(self._half_solved(columns), transposed=True)

    def _half_solved(self, columns: Floats | Flags, transposed: bool = False) -> Floats:
        return solve_triangular(
            self._factor,
            columns.astype(np.float32),
            trans="T" if transposed else "N",
            lower=True,
            check_finite=False,
        )

    def _errors(self, unknowns: Floats) -> Floats:
        return robust_means(self._fit.errors(unknowns), self._fit.witness, self._within)


def _factored_precision(
    columns: Indices, slopes: Floats, order: Indices, damping: float
) -> tuple[Indices, Floats]:
    """The unknowns that any recipe touches, and Cholesky's factor of JᵀJ + I over those."""
    live = np.asarray(slopes.any(axis=2))
    touched = np.unique(columns[live])
    places, matrix = np.searchsorted(touched, columns), np.zeros((len(touched),) * 2, np.float32)
    for start in range(0, len(order), _BLOCK):
        rows = order[start : start + _BLOCK]
        recipe, slot = np.nonzero(live[rows])
        own, place = np.unique(places[rows[recipe], slot], return_inverse=True)
        block = np.zeros((len(own), len(rows), slopes.shape[2]), np.float32)
        block[place, recipe] = slopes[rows[recipe], slot]
        flat = block.reshape(len(own), -1)
        np.add.at(
            matrix.ravel(), (own[:, None] * len(touched) + own).ravel(), (flat @ flat.T).ravel()
        )
    np.fill_diagonal(matrix, (1 + _ROUNDING) * np.diagonal(matrix) + 1 + damping)
    return touched, cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)[0]
