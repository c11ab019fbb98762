"""Fits the heads that say whether a statement applies to a request."""

import random
from dataclasses import dataclass, replace

import numpy as np
from corpus import FACTS, TOPICS, Example, read_needs
from features import VECTOR_WIDTH, Features
from needs import Requests, fit_needs, odds
from network import Floats, Tensors, fit, fit_logistic, predict, sigmoid
from sentences import SENTENCE, sentence_targets

# As in `Statement::classified`.
LIKELY_TOPIC = 0.25
# For each request, so many other groups' statements of its sort count as not applying.
STRANGERS = 15
# Each request of a set in `needs` is paired with so many of its statements.
PAIRED = 3
FOLDS = 3


@dataclass
class Applying:
    needs: Tensors
    # The last step, from a statement's nearness to the request's needs or, without a model, to the request itself.
    by_needs: Tensors
    by_likeness: Tensors


def groups_of(examples: list[Example]) -> dict[int, list[int]]:
    """The place of each statement that has requests, and theirs."""
    places = {id(each): at for at, each in enumerate(examples)}
    groups: dict[int, list[int]] = {}
    for at, each in enumerate(examples):
        if each.relation in ("applies", "misses"):
            groups.setdefault(places[id(each.group)], []).append(at)
    return groups


def needs_head(examples: list[Example], groups: dict[int, list[int]], features: Features) -> Tensors:
    statements = [examples[first].text for first in groups]
    is_software = [examples[first].is_software for first in groups]
    rows = [
        (examples[at].text, statement, 1 if examples[at].relation == "applies" else -1)
        for statement, requests in enumerate(groups.values())
        for at in requests
    ]
    # General knowledge is the same for everyone.
    rows += [(each.text, 0, 0) for each in examples if each.label == "ask" and each.first is None]
    chance = random.Random(0)
    for own, requests, are_software in read_needs():
        places = range(len(statements), len(statements) + len(own))
        rows += [(request, place, 1) for request in requests for place in chance.sample(places, PAIRED)]
        statements += own
        is_software += [are_software] * len(own)

    def vectors(texts: list[str]) -> Floats:
        return np.stack([row[-VECTOR_WIDTH:] for row in features.of([[text] for text in texts])])

    texts, owners, relations = zip(*rows, strict=True)
    written = Requests(vectors(list(texts)), np.array(owners), np.array(relations))
    return fit_needs(written, vectors(statements), np.array(is_software, np.int64))


def fit_applying(examples: list[Example], inputs: Floats, features: Features) -> Applying:
    """The last step is fitted on groups that the other heads have not seen, since they are too sure of the rest."""
    groups, vectors = groups_of(examples), inputs[:, -VECTOR_WIDTH:]
    chance = random.Random(3)
    rows, labels = [], []
    for fold in range(FOLDS):
        firsts = list(groups)[fold::FOLDS]
        held_out = {at for first in firsts for at in [first, *groups[first]]}
        rest = [at for at in range(len(examples)) if at not in held_out]
        quick = replace(SENTENCE, hidden=128, members=1, epochs=4)
        logits = predict(fit(inputs[rest], sentence_targets([examples[at] for at in rest]), quick), inputs)
        topics = sigmoid(logits[:, -len(TOPICS) :])
        needs = needs_head(examples, {first: own for first, own in groups.items() if first not in held_out}, features)
        for first in firsts:
            is_software = examples[first].is_software
            strangers = [at for at in firsts if at != first and examples[at].is_software == is_software]
            for request in groups[first]:
                others = [first, *chance.sample(strangers, STRANGERS)]
                for at, nearness in zip(others, odds(needs, vectors[[request]], vectors[others])[0], strict=True):
                    # These are the inputs in `Candidate::applies_to`, with both kinds of nearness.
                    touch = topics[request][topics[at] >= min(topics[at].max(), LIKELY_TOPIC)].max()
                    category = FACTS[logits[at, : len(FACTS)].argmax()]
                    cosine = vectors[at] @ vectors[request]
                    sorts = [category == "health", category == "instruction", is_software]
                    rows.append([nearness, cosine, touch**0.5, *sorts])
                    labels.append(at == first and examples[request].relation == "applies")
    table, wanted = np.array(rows, np.float32), np.array(labels, np.float32)
    by_needs, by_likeness = (fit_logistic(np.delete(table, other, axis=1), wanted) for other in (1, 0))
    return Applying(needs_head(examples, groups, features), by_needs, by_likeness)
