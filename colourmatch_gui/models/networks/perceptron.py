"""The plain perceptron from amounts to reflectance, after Westland, Iovine and Bishop.

    curve = ceiling · logistic(tanh(inputs · W₁) · W₂ + biases)

The inputs are 3 · (amount / largest)^power for each colorant, the backing, and a 1. It knows no
physics, and is here to be set beside KM and the hybrid.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.models.conditions import USUAL, Conditions
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.views import perceptual

# All chosen by judgement. The first two bound the time.
_MOST_ROWS, _MOST_PASSES = 2000, 400
_ROWS_FOR_A_UNIT, _FEWEST_UNITS, _MOST_UNITS = 8, 6, 24
_WEIGHT_DECAY = 1e-4


@dataclass(frozen=True, eq=False)
class Perceptron:
    largest: Floats
    power: float  # applied to the amounts; the paper's is 1
    ceiling: float  # above 1 for fluorescent samples
    hidden_units: int
    weights: Floats

    def inputs(self, amounts: Floats, over_black: Flags | bool) -> Floats:
        backing = np.broadcast_to(over_black, amounts.shape[:-1])[..., None]
        relative = (amounts / self.largest) ** self.power
        return np.concatenate([3 * relative, backing, np.ones(backing.shape)], axis=-1)

    def layers(self, inputs: Floats) -> tuple[Floats, Floats, Floats]:
        """The hidden layer's values, the weights that leave it, and the outputs."""
        first, second = np.split(self.weights, [inputs.shape[-1] * self.hidden_units])
        second = second.reshape(self.hidden_units + 1, -1)
        hidden = np.tanh(inputs @ first.reshape(-1, self.hidden_units))
        return hidden, second[1:], (1 + np.tanh((hidden @ second[1:] + second[0]) / 2)) / 2

    def predict(self, amounts: Floats, conditions: Conditions | None = None) -> Floats:
        """Of the conditions, it knows only the backing."""
        over_black = (conditions or USUAL).over_black
        return self.ceiling * self.layers(self.inputs(amounts, over_black))[2]


def _untrained(samples: TrainingSet, power: float, hidden_units: int, seed: int) -> Perceptron:
    size = (len(samples.roles) + 2) * hidden_units + (hidden_units + 1) * samples.curves.shape[1]
    weights = np.random.default_rng(seed).normal(0, 0.2, size)
    return Perceptron(
        samples.largest, power, max(1, 1.05 * float(samples.curves.max())), hidden_units, weights
    )


def _back_propagate(inputs: Floats, hidden: Floats, leaving: Floats, at_outputs: Floats) -> Floats:
    """The slope of the loss by each weight, from its slope at the output units' sums."""
    at_hidden = (at_outputs @ leaving.T) * (1 - hidden**2)
    return np.concatenate(
        [inputs.T @ at_hidden, at_outputs.sum(axis=0), hidden.T @ at_outputs], axis=None
    )


def fit_perceptron(samples: TrainingSet) -> Perceptron:
    """As the product trains it: square-root amounts, perceptual errors, weight decay, L-BFGS."""
    samples = samples.take(samples.witnesses()[0])
    samples = samples.take(samples.spread_of(_MOST_ROWS))
    units = int(np.clip(len(samples) // _ROWS_FOR_A_UNIT, _FEWEST_UNITS, _MOST_UNITS))
    start = _untrained(samples, 0.5, units, seed=0)
    inputs = start.inputs(samples.amounts, samples.over_black).astype(np.float32)
    wanted = perceptual(samples.curves / start.ceiling).astype(np.float32)

    def loss(weights: Floats) -> tuple[float, Floats]:
        hidden, leaving, outputs = replace(start, weights=weights.astype(np.float32)).layers(inputs)
        seen = np.exp(np.log(outputs + 1e-7) / 3)  # quicker than cbrt
        errors = seen - wanted
        slope = _back_propagate(inputs, hidden, leaving, errors * seen * (1 - outputs) / 3)
        decay = _WEIGHT_DECAY * weights
        return float(np.vdot(errors, errors) + decay @ weights) / 2, slope + decay

    found = minimize(
        loss,
        start.weights,
        jac=True,
        method="L-BFGS-B",
        options={"maxfun": _MOST_PASSES, "maxcor": 8},
    )
    return replace(start, weights=found.x)


def _nguyen_widrow(inputs: int, units: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Weights and biases that spread a layer's units over inputs between −1 and 1."""
    size, weights = 0.7 * units ** (1 / inputs), rng.uniform(-1, 1, (inputs, units))
    biases = size * np.linspace(-1, 1, units) * np.sign(weights[0])
    return size * weights / np.linalg.norm(weights, axis=0), biases


def _published_start(samples: TrainingSet, hidden_units: int, seed: int) -> Perceptron:
    """Matlab's way to start, scaled to where each kind of unit responds: ±2 and ±4."""
    network, rng = _untrained(samples, 1, hidden_units, seed), np.random.default_rng(seed)
    first, first_biases = _nguyen_widrow(len(samples.roles), hidden_units, rng)
    second, second_biases = _nguyen_widrow(hidden_units, samples.curves.shape[1], rng)
    middle = network.inputs(samples.largest / 2, False)[: len(first), None]
    backing = np.zeros(hidden_units)
    hidden = np.vstack([first / middle, backing, first_biases - first.sum(axis=0)])
    layers = 2 * hidden, 4 * second_biases, 4 * second
    return replace(network, weights=np.concatenate(layers, axis=None))


def fit_as_published(
    samples: TrainingSet, hidden_units: int, epochs: int, rates: tuple[float, float], seed: int
) -> Perceptron:
    """Batch gradient descent with momentum 0.9, the rate falling linearly between `rates`.

    As in Matlab's traingdm, which the paper used, the loss is the mean square over samples and
    bands alike, and the new slope gets the tenth of each step that the momentum leaves.
    """
    network = _published_start(samples, hidden_units, seed)
    inputs, wanted = (
        network.inputs(samples.amounts, samples.over_black),
        samples.curves / network.ceiling,
    )
    weights, velocity = network.weights, np.zeros_like(network.weights)
    for rate in np.linspace(*rates, epochs):
        hidden, leaving, outputs = network.layers(inputs)
        at_outputs = 2 * (outputs - wanted) * outputs * (1 - outputs) / wanted.size
        velocity = 0.9 * velocity - 0.1 * rate * _back_propagate(
            inputs, hidden, leaving, at_outputs
        )
        weights += velocity
    return network
