"""Kubelka-Munk, corrected by a network and by the latest attempts at shades nearby.

On the perceptual scale, curve = KM + error scale · (network + twins). Westland, Iovine and Bishop
propose such a hybrid but give no design, so this one is our own.
"""

from dataclasses import dataclass, replace

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.models.conditions import USUAL, Conditions
from colourmatch_gui.models.kubelka_munk.model import KubelkaMunk
from colourmatch_gui.models.networks.features import Misses, Seen
from colourmatch_gui.models.networks.radial_basis import Network, fit_network
from colourmatch_gui.models.networks.twins import Twins, fit_twins
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.views import from_perceptual


@dataclass(frozen=True, eq=False)
class Hybrid:
    km: KubelkaMunk
    network: Network | None  # without one, it is KM except near an attempt
    usual_left: float  # the mean square of what is left of a sample's miss for the twins
    twins: dict[str, Twins]  # by substrate

    def predict(self, amounts: Floats, conditions: Conditions | None = None) -> Floats:
        if not (self.network or self.twins):
            return self.km.predict(amounts, conditions)
        seen = Seen.of(self.km, amounts, conditions or USUAL)
        missed = _learnt(self.network, seen)
        for substrate in self.twins.keys() & set(seen.substrates.tolist()):
            rows = seen.substrates == substrate
            missed[rows] += self.twins[substrate].missed(seen.twin[rows])
        corrected = from_perceptual(seen.curves + seen.error_scale * missed)
        return np.asarray(corrected.reshape(*amounts.shape[:-1], corrected.shape[1]))

    def with_twins_of(self, samples: TrainingSet, km: KubelkaMunk) -> "Hybrid":
        """On a KM that has hardly changed, with the twins of these samples' substrates renewed."""
        if not samples.is_attempt.any():
            return replace(self, km=km)
        attempts, seen, missed, _ = Misses.of(km, samples.take(samples.is_attempt))
        twins = fit_twins(attempts, seen, missed - _learnt(self.network, seen), self.usual_left)
        return replace(self, km=km, twins=self.twins | twins)


def _learnt(network: Network | None, seen: Seen) -> Floats:
    return network.missed(seen) if network else np.zeros(seen.curves.shape)


def fit_hybrids(
    samples: TrainingSet, km: KubelkaMunk, is_history: bool = False
) -> tuple[Hybrid, Hybrid]:
    """Without the network and with it."""
    misses = Misses.of(km, samples)

    def with_twins(network: Network | None) -> Hybrid:
        left = misses.missed - _learnt(network, misses.seen)
        usual = float(np.median(np.mean(left**2, axis=1)))
        return Hybrid(km, network, usual, fit_twins(misses.witnesses, misses.seen, left, usual))

    return with_twins(None), with_twins(fit_network(misses, is_history))
