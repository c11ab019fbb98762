"""Fits a network with one hidden layer, in the form that `heirloom_embed::head::Head` reads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Rows: TypeAlias = NDArray[np.int64]
# A dense array, or a sparse matrix for the head on words.
Inputs = Any
Tensors = dict[str, Any]
# The gradient of a loss by the outputs for some rows of the inputs.
Error = Callable[[Floats, Rows], Floats]


@dataclass
class Targets:
    """One of `classes` labels for each example, and any number of flags, of which only the `known` ones are fitted."""

    classes: int
    labels: Rows
    flags: Floats
    known: Floats

    def error(self, logits: Floats, rows: Rows) -> Floats:
        error = np.empty_like(logits)
        error[:, : self.classes] = softmax(logits[:, : self.classes])
        error[np.arange(len(rows)), self.labels[rows]] -= 1
        error[:, self.classes :] = (sigmoid(logits[:, self.classes :]) - self.flags[rows]) * self.known[rows]
        return error


@dataclass
class Settings:
    hidden: int
    # So many networks are fitted and averaged, which steadies the probabilities.
    members: int
    epochs: int
    rate: float
    batch: int
    input_dropout: float
    hidden_dropout: float
    weight_decay: float = 0.05


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def dropout(shape: tuple[int, ...], share: float, random: np.random.Generator) -> Floats:
    return (random.random(shape, np.float32) > share) * np.float32(1 / (1 - share))


def gradients(
    weights: list[Floats], inputs: Inputs, error_of: Error, rows: Rows, settings: Settings, random: np.random.Generator
) -> list[Floats]:
    first, first_bias, second, second_bias = weights
    batch = inputs[rows]
    if scipy.sparse.issparse(batch):
        batch.data = batch.data * dropout(batch.data.shape, settings.input_dropout, random)
    else:
        batch = batch * dropout(batch.shape, settings.input_dropout, random)
    hidden = batch @ first + first_bias
    active = (hidden > 0) * dropout(hidden.shape, settings.hidden_dropout, random)
    hidden *= active
    error = (error_of(hidden @ second + second_bias, rows) / len(rows)).astype(np.float32)
    hidden_error = (error @ second.T) * active
    return [batch.T @ hidden_error, hidden_error.sum(axis=0), hidden.T @ error, error.sum(axis=0)]


def descend(inputs: Inputs, error: Error, last_bias: Floats, settings: Settings, seed: int) -> list[Floats]:
    """AdamW, with a rate that rises for 30 steps and then falls to nothing."""
    random = np.random.default_rng(seed)
    count, width = inputs.shape
    spread = 0.02 if scipy.sparse.issparse(inputs) else 0.5 / width**0.5
    weights = [
        random.standard_normal((width, settings.hidden), np.float32) * np.float32(spread),
        np.full(settings.hidden, 0.1, np.float32),
        random.standard_normal((settings.hidden, len(last_bias)), np.float32) / np.float32(settings.hidden**0.5),
        last_bias.copy(),
    ]
    means = [np.zeros_like(each) for each in weights]
    squares = [np.zeros_like(each) for each in weights]
    batches = [
        rows
        for _ in range(settings.epochs)
        for rows in np.array_split(random.permutation(count), count // settings.batch)
    ]
    for step, rows in enumerate(batches, 1):
        rate = settings.rate * min(step / 30, 1.01 - step / len(batches))
        found = gradients(weights, inputs, error, rows, settings, random)
        for weight, gradient, mean, square in zip(weights, found, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            weight -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7)
            if weight.ndim == 2:
                weight *= 1 - rate * settings.weight_decay
    return weights


def fit(inputs: Inputs, targets: Targets, settings: Settings) -> Tensors:
    centre, spread = np.zeros(inputs.shape[1], np.float32), np.ones(inputs.shape[1], np.float32)
    if not scipy.sparse.issparse(inputs):
        centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-4
        inputs = (inputs - centre) / spread
    last_bias = np.array([0] * targets.classes + [-3] * targets.flags.shape[1], np.float32)
    members = [descend(inputs, targets.error, last_bias, settings, seed) for seed in range(settings.members)]
    return packed(members, centre, spread)


def packed(members: list[list[Floats]], centre: Floats, spread: Floats) -> Tensors:
    """Side by side, the members are one wider network, which takes the inputs as they come."""
    first = np.hstack([member[0] for member in members]) / spread[:, None]
    scales = np.abs(first).max(axis=1) / 127
    rounded = np.round(first / scales[:, None]).astype(np.int8)
    return {
        "first": rounded,
        "scales": scales,
        "first_bias": np.hstack([member[1] for member in members]) - (centre * scales) @ rounded,
        "second": np.vstack([member[2] for member in members]) / len(members),
        "second_bias": np.mean([member[3] for member in members], axis=0),
    }


def predict(head: Tensors, inputs: Inputs) -> Floats:
    hidden = inputs @ (head["first"] * head["scales"][:, None]) + head["first_bias"]
    return np.maximum(hidden, 0) @ head["second"] + head["second_bias"]


def fit_logistic(inputs: Floats, labels: Floats) -> Tensors:
    """A logistic regression by Newton's method, as a network whose one hidden unit is never cut off."""
    rows = np.hstack([inputs, np.ones((len(inputs), 1))])
    weights = np.zeros(rows.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (chances * (1 - chances))) @ rows + 0.1 * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, rows.T @ (chances - labels) + 0.1 * weights)
    lift = np.abs(weights).sum()
    return {
        "first": np.ones((inputs.shape[1], 1), np.int8),
        "scales": weights[:-1].astype(np.float32),
        "first_bias": np.array([lift], np.float32),
        "second": np.ones((1, 1), np.float32),
        "second_bias": np.array([weights[-1] - lift], np.float32),
    }
