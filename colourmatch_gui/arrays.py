"""Names for the kinds of array that pass between packages, and a few operations on rows."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]


def labels(rows: NDArray[Any]) -> Indices:
    """Numbers from 0 up, which equal rows share."""
    whole = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}")
    return np.unique(whole.ravel(), return_inverse=True)[1]


def runs_of(flags: Flags) -> list[range]:
    """Each stretch of true flags."""
    edges = np.flatnonzero(np.diff(np.r_[False, flags, False])).reshape(-1, 2)
    return [range(*edge) for edge in edges.tolist()]


def group_means(rows: Floats, group: Indices) -> Floats:
    sums = np.zeros((group.max() + 1, rows.shape[1]))
    np.add.at(sums, group, rows)
    return sums / np.bincount(group)[:, None]


class Points:
    """Rows, laid out so that one matrix product gives the distances to them."""

    def __init__(self, rows: Floats, precision: type[np.floating[Any]] = np.float64) -> None:
        self._middle = rows.mean(axis=0)
        rows = rows - self._middle
        columns = [-2 * rows.T, np.ones(len(rows)), np.sum(rows**2, axis=1)]
        self._columns = np.vstack(columns).astype(precision)

    def squared_distances(self, rows: Floats) -> Floats:
        """(rows, points)."""
        padded = np.ones((len(rows), len(self._columns)), self._columns.dtype)
        padded[:, :-2] = rows = rows - self._middle
        padded[:, -2] = np.einsum("ij,ij->i", rows, rows)
        distances = padded @ self._columns
        return np.asarray(np.abs(distances, out=distances))  # rounding can dip below zero


def matrix_powers(symmetric: Floats, power: float) -> Floats:
    """For a stack of positive definite matrices."""
    sizes, axes = np.linalg.eigh(symmetric)
    return np.asarray(axes * sizes[..., None, :] ** power @ axes.swapaxes(-1, -2))
