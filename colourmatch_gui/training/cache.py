"""Trained models as they are stored, and whether they still serve a library that has moved on."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from colourmatch_gui.arrays import Indices
from colourmatch_gui.library.records import Library
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.training.result import TrainingResult

# Raise this whenever a change to the code would change what training gives.
METHOD_VERSION = 5
# Once a library has grown by more than this share, its scores and odds are worth working out again.
_MOST_GROWTH = 0.1


@dataclass(frozen=True, eq=False)
class StoredModels:
    key: str  # of all that training depends on besides the rows
    rows: Indices  # a fingerprint of each row that it had
    trained: TrainingResult

    @classmethod
    def of(cls, library: Library, samples: TrainingSet, trained: TrainingResult) -> "StoredModels":
        return cls(_key(library), _fingerprints(samples), trained)

    def order_of(self, library: Library, samples: TrainingSet) -> Indices | None:
        """The rows that training had, in its order, and then any new ones.

        None if the library must be trained again, as when a row has changed or gone.
        """
        new = len(samples) - len(self.rows)
        if self.key != _key(library) or not 0 <= new <= _MOST_GROWTH * len(self.rows):
            return None
        places = defaultdict(list)
        for row, fingerprint in reversed(list(enumerate(_fingerprints(samples).tolist()))):
            places[fingerprint].append(row)
        known = [places[each].pop() for each in self.rows.tolist() if places[each]]
        if len(known) < len(self.rows):
            return None
        added = np.setdiff1d(np.arange(len(samples)), known)
        if self._teach_the_dyes(samples.take(added)):
            return None
        return np.append(known, added).astype(int)

    def _teach_the_dyes(self, added: TrainingSet) -> bool:
        """Whether any is there for more than its shade, its substrate or its lot."""
        new_substrate = ~np.isin(added.conditions.substrate, self.trained.models.km.substrates)
        return not np.all(added.is_attempt | new_substrate | np.any(added.conditions.lots, axis=1))


def _key(library: Library) -> str:
    settings, roles = library.settings, [each.role for each in library.colorants]
    digest = hashlib.sha256(repr((METHOD_VERSION, settings.optics, settings.cpann, roles)).encode())
    digest.update(on_bands(library.backings).astype(np.float32).tobytes())
    return digest.hexdigest()


def _fingerprints(samples: TrainingSet) -> Indices:
    conditions = samples.conditions
    columns = [samples.amounts, samples.curves, samples.over_black, conditions.lots]
    figures = np.column_stack([*columns, np.nan_to_num(samples.days)]).astype(np.float32)
    # The usual film weight adds nothing, so that one row at another leaves the rest as they were.
    films = np.broadcast_to(conditions.film_weight, len(samples)).tolist()
    substrates = zip(np.asarray(conditions.substrate).tolist(), films, strict=True)
    names = [name + f"\0{film}" * (film != 1) for name, film in substrates]
    digests = (
        hashlib.blake2b(row.tobytes() + name.encode(errors="replace"), digest_size=8).digest()
        for row, name in zip(figures, names, strict=True)
    )
    return np.frombuffer(b"".join(digests), "<i8")
