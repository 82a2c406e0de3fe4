from dataclasses import replace

import numpy as np
import pytest

from colourmatch_gui.demo.print_house import print_recipes
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.map_settings import InputForm, MapSettings, Rule
from colourmatch_gui.models.networks import radial_basis
from colourmatch_gui.models.networks.cpann import fit_cpann
from colourmatch_gui.models.networks.hybrid import fit_hybrids
from colourmatch_gui.models.networks.kohonen import train_by_sample
from tests import small_libraries as small
from tests.printing import cmc, random_recipes

UNSEEN = random_recipes(200, 3, seed=11)


def error_of(model):
    return cmc(print_recipes(UNSEEN), model.predict(UNSEEN)).mean()


def test_the_hybrid_beats_km_on_three_dye_prints_that_it_never_saw():
    models = small.modelled("demo").trained.models
    assert error_of(models.hybrid) < min(0.3, 0.85 * error_of(models.km))
    assert error_of(models.km) < error_of(models.perceptron) < 7


def test_a_hybrid_with_fewer_centres_than_samples_still_learns_from_them_all(monkeypatch):
    _, samples, trained = small.modelled("demo")
    monkeypatch.setattr(radial_basis, "_MOST_CENTRES", 300)
    bounded = fit_hybrids(samples, trained.models.km)[1]
    assert len(bounded.network.weights) == 300
    assert error_of(bounded) < 0.35


def test_the_hybrid_falls_back_to_km_far_from_its_samples():
    _, samples, trained = small.modelled("demo")
    km, pale = (
        trained.models.km,
        samples.take((samples.amounts / samples.largest).sum(axis=1) < 0.045),
    )
    fitted = fit_hybrids(replace(pale, curves=0.9 * pale.curves), km)[1]
    deep = np.array([samples.largest / 3])
    near = cmc(km.predict(pale.amounts), fitted.predict(pale.amounts)).mean()
    assert near > 0.8
    assert cmc(km.predict(deep), fitted.predict(deep)) < near / 4


def test_the_published_rule_moves_the_winner_by_the_rate_and_its_neighbours_by_less():
    sample, start = (
        np.array([[0.9, 0.1, 1.0]]),
        np.random.default_rng(4).random((3, 9), np.float32).T,
    )
    moved = train_by_sample(sample, 2, side=3, epochs=1, seed=4, rates=(0.5, 0.5))
    winner = np.argmin(np.sum((start - sample)[:, :2] ** 2, axis=1))
    ring = np.abs(np.array(divmod(np.arange(9), 3)).T - divmod(winner, 3)).max(axis=1)
    assert moved == pytest.approx(
        start + 0.5 * (1 - ring[:, None] / 3) * (sample - start), abs=1e-6
    )

    # The last epoch corrects the winner alone, at the last rate.
    again = train_by_sample(sample, 2, side=3, epochs=2, seed=4, rates=(0.5, 0.1))
    moved[winner] += 0.1 * (sample[0] - moved[winner])
    assert again == pytest.approx(moved, abs=1e-6)


def both_right(settings):
    samples = small.modelled("demo").samples
    network = fit_cpann(samples.curves, samples.present, samples.grounds[0], settings)
    pairs = random_recipes(300, 2, seed=3)
    outputs = network.predict(print_recipes(pairs, np.random.default_rng(3)))
    assert outputs.min() >= 0 and outputs.max() <= 1
    return np.take_along_axis(pairs, np.argsort(-outputs, axis=1)[:, :2], axis=1).all(axis=1).mean()


def test_normalising_beats_raw_curves_and_whitening_beats_the_papers_forms():
    raw, min_max, ks, whitened = [both_right(MapSettings(form, side=30)) for form in InputForm]
    assert raw < min(min_max, ks) and whitened > max(min_max, ks, 0.8)


def test_the_published_rule_learns_too():
    assert both_right(MapSettings(InputForm.KS, Rule.PUBLISHED, side=15, epochs=15)) > 0.4


@pytest.mark.parametrize("wrong", [{"side": 1}, {"epochs": 0}, {"first_rate": 0.001}, {"seed": -1}])
def test_impossible_map_settings_are_refused(wrong):
    with pytest.raises(UserError):
        MapSettings(**wrong)
