"""All the models, fitted to one set of samples."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.library.map_settings import MapSettings
from colourmatch_gui.models.adjusted import AtAnyFilm
from colourmatch_gui.models.dye_sets.habits import Habits
from colourmatch_gui.models.forward import ForwardModel, ModelKind
from colourmatch_gui.models.kubelka_munk.fitting import Posterior, fit_kubelka_munk
from colourmatch_gui.models.kubelka_munk.model import KubelkaMunk
from colourmatch_gui.models.kubelka_munk.updating import updated
from colourmatch_gui.models.networks.cpann import CpAnn, fit_cpann
from colourmatch_gui.models.networks.hybrid import Hybrid, fit_hybrids
from colourmatch_gui.models.networks.perceptron import Perceptron
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.sample_designs import pair_mixtures
from colourmatch_gui.models.training_set import TrainingSet

# From a fit to much the same samples, Gauss-Newton settles within this many steps.
STEPS_FROM_NEAR = 4
# A pair that no sample holds is shown to the CP-ANN at these shares of the largest amounts. In a
# large library, a seeded draw of such mixtures bounds the time.
_DEPTHS, _MOST_MADE_UP = np.geomspace(1, 0.02, 6).tolist(), 8000


@dataclass(frozen=True, eq=False)
class FittedModels:
    posterior: Posterior
    km_with_twins: Hybrid  # so that trials teach where the network is not trusted
    hybrid: Hybrid
    perceptron: Perceptron
    cpann: CpAnn
    predicted_pairs: int  # how many pairs the CP-ANN knows only from KM's predictions

    @property
    def km(self) -> KubelkaMunk:
        return self.posterior.km

    def forward(self, kind: ModelKind) -> ForwardModel:
        models: dict[ModelKind, ForwardModel] = {
            ModelKind.KM: self.km_with_twins,
            ModelKind.HYBRID: self.hybrid,
            ModelKind.ANN: AtAnyFilm(self.perceptron, self.km),
        }
        return models[kind]

    def refitted(self, samples: TrainingSet) -> "FittedModels":
        """With KM and the hybrid moved to samples that differ by a few. The others hardly would."""
        posterior = fit_kubelka_munk(samples, self.km.optics, self.posterior, STEPS_FROM_NEAR)
        plain, hybrid = fit_hybrids(samples, posterior.km, Habits.of(samples).is_history)
        return replace(self, posterior=posterior, km_with_twins=plain, hybrid=hybrid)

    def updated(self, samples: TrainingSet, new: Flags) -> "FittedModels":
        """Much quicker: only what is particular to the `new` rows' substrates, lots and shades."""
        posterior, made_on = updated(self.posterior, samples, new), samples.conditions.substrate
        own = samples.take(np.isin(made_on, samples.take(new).conditions.substrate))
        plain, hybrid = (
            it.with_twins_of(own, posterior.km) for it in (self.km_with_twins, self.hybrid)
        )
        return replace(self, posterior=posterior, km_with_twins=plain, hybrid=hybrid)


def fit_models(
    samples: TrainingSet,
    posterior: Posterior,
    perceptron: Perceptron,
    settings: MapSettings,
    progress: Callable[[float], None],
) -> FittedModels:
    """Adds the networks that rest on KM's fit to the same samples."""
    km, witnesses = posterior.km, samples.take(samples.witnesses()[0])
    hybrids = fit_hybrids(samples, km, Habits.of(samples).is_history)
    progress(0.2)
    measured = witnesses.take(~witnesses.over_black)
    unmeasured, imagined = _unmeasured_pairs(samples)
    curves = np.vstack([measured.curves, km.predict(imagined)])
    present = np.vstack([measured.present, (imagined > 0) & samples.is_colour])
    undyed = km.predict(RecipeSpace.measured(samples).undyed)
    cpann = fit_cpann(curves, present, undyed, settings, lambda done: progress(0.2 + 0.8 * done))
    progress(1)
    return FittedModels(posterior, *hybrids, perceptron, cpann, unmeasured)


def _unmeasured_pairs(samples: TrainingSet) -> tuple[int, Floats]:
    """The number of pairs that no sample holds alone, and recipes to stand in for them.

    In a mill's history a pair is missing because the mill does not use it, so none is made up.
    """
    space = RecipeSpace.measured(samples)
    pairs = samples.present[samples.colour_count == 2].astype(float)
    together = pairs.T @ pairs
    missing = [pair for pair in combinations(space.colours.tolist(), 2) if not together[pair]]
    if Habits.of(samples).is_history:
        missing = []
    amounts = pair_mixtures(space.most, missing, _DEPTHS)
    amounts = amounts[np.sort(np.random.default_rng(0).permutation(len(amounts))[:_MOST_MADE_UP])]
    return len(missing), space.with_usual_ground(amounts)
