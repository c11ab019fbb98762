"""Fits the head that turns a request's vector into a direction among the statements that apply to it."""

from dataclasses import dataclass

import numpy as np
from network import Floats, Rows, Settings, Tensors, descend, packed, predict, sigmoid

# As in `Reader::needs`: the head only adds to the request's own vector.
LIKENESS = 14.0
NEEDS = Settings(hidden=128, members=1, epochs=4, rate=2e-3, batch=128, input_dropout=0.4, hidden_dropout=0.1)
# What a statement that a request was written to miss weighs, against one that it applies to.
MISS_WEIGHT = 0.5
# The last output is a bias, which starts here.
FIRST_BIAS = -3.0


@dataclass
class Requests:
    vectors: Floats
    # For each, the row of its statement, and 1 if that applies, -1 if it is missed, and 0 if it has none.
    statements: Rows
    relations: Rows

    def __getitem__(self, rows: Rows) -> "Requests":
        return Requests(self.vectors[rows], self.statements[rows], self.relations[rows])


def odds_of(outputs: Floats, requests: Floats, statements: Floats) -> Floats:
    return (outputs[:, :-1] + LIKENESS * requests) @ statements.T + outputs[:, -1:]


def odds(head: Tensors, requests: Floats, statements: Floats) -> Floats:
    """For each request and statement, the log of how much likelier it applies than a statement drawn by chance."""
    return odds_of(predict(head, requests), requests, statements)


def fit_needs(requests: Requests, statements: Floats, is_software: Rows) -> Tensors:
    """Contrasts the statement that applies with the others about life, and with those about software.

    Either sort together weighs as much as it does, since a space may hold nothing else.
    """
    weights = (1 / np.bincount(is_software)[is_software]).astype(np.float32)
    centre, spread = requests.vectors.mean(axis=0), requests.vectors.std(axis=0) + 1e-3

    def error(outputs: Floats, rows: Rows) -> Floats:
        batch = requests[rows]
        chances = sigmoid(odds_of(outputs, batch.vectors, statements))
        errors = chances * weights
        own = np.arange(len(rows)), batch.statements
        errors[own] += (batch.relations == 1) * (chances[own] - 1)
        errors[own] += (batch.relations == -1) * chances[own] * MISS_WEIGHT
        return np.hstack([errors @ statements, errors.sum(axis=1, keepdims=True)])

    last_bias = np.append(np.zeros(statements.shape[1], np.float32), np.float32(FIRST_BIAS))
    inputs = (requests.vectors - centre) / spread
    members = [descend(inputs, error, last_bias, NEEDS, seed) for seed in range(NEEDS.members)]
    return packed(members, centre, spread)
