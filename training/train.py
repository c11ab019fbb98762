"""Rebuilds the reader's weights from the text in this folder. Run it with `training/train`."""

import json
import os
import random
import subprocess
from dataclasses import replace

import numpy as np
import scipy.sparse
from corpus import CHANGES, FACTS, FLAGS, FOLDER, LABELS, TOPICS, Example, Pair, read_examples, read_rule_tests
from network import Floats, Settings, Targets, Tensors, fit, fit_logistic, predict, sigmoid
from safetensors.numpy import save
from templates import template_pairs

ROOT = FOLDER.parent
WEIGHTS = ROOT / "crates/language/src/reader/weights"
WORD_INPUTS = 1 << 15
VECTOR_WIDTH = 384

WORDS = Settings(hidden=48, members=1, epochs=12, rate=1.5e-2, batch=512, input_dropout=0.3, hidden_dropout=0.1)
SENTENCE = Settings(hidden=192, members=2, epochs=12, rate=2e-3, batch=256, input_dropout=0.25, hidden_dropout=0.3)
PAIR = Settings(hidden=64, members=3, epochs=12, rate=1e-3, batch=128, input_dropout=0.2, hidden_dropout=0.2)

# As in `Statement::classified`.
LIKELY_TOPIC = 0.25
# For each request, so many other groups' statements count as not applying.
STRANGERS = 15

# Statements of these kinds from two groups do not end each other, unless they are nearly the same.
ADDITIVE = {"preference", "instruction", "decision", "plan", "chat", "now"}
NEARLY_THE_SAME = 0.68
# Other statements may end each other if both have a topic of one of these sets.
KINDRED_TOPICS = [{"local", "home"}, {"career", "study"}, {"medicine", "kids"}, *({topic} for topic in TOPICS)]


class Features:
    """The product's own code for a head's inputs, in a process that embeds each text once."""

    def __init__(self, kind: str) -> None:
        models = os.environ.get("HEIRLOOM_MODEL_DIR", str(ROOT / "target/models"))
        command = [str(ROOT / "target/debug/examples/features"), models, kind]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def of(self, examples: list[list[str]]) -> list[Floats]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(examples).encode() + b"\n")
        self.process.stdin.flush()
        rows = []
        for _ in examples:
            count = int(np.frombuffer(self.process.stdout.read(4), np.float32)[0])
            rows.append(np.frombuffer(self.process.stdout.read(4 * count), np.float32))
        return rows


def write(name: str, head: Tensors) -> None:
    (WEIGHTS / f"{name}.safetensors").write_bytes(save(head))


def sentence_targets(examples: list[Example]) -> Targets:
    flags = np.array(
        [
            [flag in each.flags for flag in FLAGS] + [each.is_english] + [topic in each.topics for topic in TOPICS]
            for each in examples
        ],
        np.float32,
    )
    known = np.ones_like(flags)
    for row, each in zip(known, examples, strict=True):
        # Only facts are marked as lasting or as about the project, and remarks are often given no topics.
        if each.label not in FACTS:
            row[:2] = 0
        if each.label in ("chat", "now", "foreign", "frame") and not each.topics:
            row[-len(TOPICS) :] = 0
    return Targets(len(LABELS), np.array([LABELS.index(each.label) for each in examples]), flags, known)


def fit_words(examples: list[Example]) -> None:
    rows = Features("words").of([[each.text] for each in examples])
    values = np.concatenate([np.full(len(row), len(row) ** -0.5, np.float32) for row in rows])
    starts = np.cumsum([0] + [len(row) for row in rows])
    inputs = scipy.sparse.csr_matrix((values, np.concatenate(rows).astype(int), starts), (len(rows), WORD_INPUTS))
    write("words", fit(inputs, sentence_targets(examples), WORDS))


def unrelated_pairs(examples: list[Example], vectors: Floats) -> list[Pair]:
    """Near neighbours from different groups. Most pairs in a real store are such, and the written ones never are."""
    pool = [
        at for at, each in enumerate(examples) if each.label in FACTS or each.label in ADDITIVE and len(each.text) > 50
    ]
    vectors = vectors[pool]
    pairs = []
    for place, at in enumerate(pool):
        later = examples[at]
        chance = random.Random(later.text)
        count = 2 if "c" in later.flags else int(chance.random() < (0.6 if later.label in FACTS else 0.25))
        if not count:
            continue
        cosines = vectors @ vectors[place]
        nearest = sorted(np.argpartition(-cosines, 25)[:25], key=lambda other: -cosines[other])
        near = [examples[pool[other]] for other in nearest if cosines[other] < NEARLY_THE_SAME]
        near = [earlier for earlier in near if are_unrelated(earlier, later)][:10]
        pairs += [(earlier.text, later.text, "keeps") for earlier in chance.sample(near, min(count, len(near)))]
    return pairs


def are_unrelated(earlier: Example, later: Example) -> bool:
    shares_a_subject = any(kin & set(earlier.topics) and kin & set(later.topics) for kin in KINDRED_TOPICS)
    is_additive = bool({earlier.label, later.label} & ADDITIVE) or not shares_a_subject
    return is_additive and earlier.group is not later.group


def written_pairs(examples: list[Example], only_english: bool) -> list[Pair]:
    changes = [each for each in examples if each.relation in CHANGES]
    pairs = [(each.group.text, each.text, str(each.relation)) for each in changes]
    # A change that is told twice does not end itself.
    pairs += [(each.text, each.text, "repeats") for each in changes[::4] if each.relation == "replaces"]
    pairs += template_pairs()
    return pairs + [pair for pair in read_rule_tests() if pair[0].isascii() or not only_english]


def held_out_logits(examples: list[Example], inputs: Floats, groups: list[list[int]]) -> Floats:
    """What a head that never saw a group says of it, since a head is too sure of the text that it was fitted on."""
    logits = np.zeros((len(examples), len(LABELS) + len(FLAGS) + 1 + len(TOPICS)), np.float32)
    for fold in range(3):
        held_out = [at for group in groups[fold::3] for at in group]
        rest = sorted(set(range(len(examples))) - set(held_out))
        quick = replace(SENTENCE, hidden=128, members=1, epochs=6)
        head = fit(inputs[rest], sentence_targets([examples[at] for at in rest]), quick)
        logits[held_out] = predict(head, inputs[held_out])
    return logits


def fit_applies(examples: list[Example], inputs: Floats) -> Tensors:
    """The inputs are those of `Reader::applies`."""
    requests: dict[int, list[int]] = {}
    places = {id(each): at for at, each in enumerate(examples)}
    for at, each in enumerate(examples):
        if each.relation in ("applies", "misses"):
            requests.setdefault(places[id(each.group)], []).append(at)
    logits = held_out_logits(examples, inputs, [[first, *rest] for first, rest in requests.items()])
    topics, vectors = sigmoid(logits[:, -len(TOPICS) :]), inputs[:, -VECTOR_WIDTH:]

    def features(statement: int, request: int) -> list[float]:
        own = topics[statement] >= min(topics[statement].max(), LIKELY_TOPIC)
        category = FACTS[logits[statement, : len(FACTS)].argmax()]
        touch = topics[request][own].max()
        return [vectors[statement] @ vectors[request], touch**0.5, category == "health", category == "instruction"]

    chance, statements = random.Random(3), list(requests)
    rows, labels = [], []
    for statement, group in requests.items():
        for request in group:
            strangers = [at for at in chance.sample(statements, STRANGERS) if at != statement]
            rows += [features(at, request) for at in [statement, *strangers]]
            labels += [int(examples[request].relation == "applies")] + [0] * len(strangers)
    return fit_logistic(np.array(rows, np.float32), np.array(labels, np.float32))


def fit_model(name: str, examples: list[Example]) -> None:
    features = Features(name)
    inputs = np.stack(features.of([[each.text] for each in examples]))
    write(f"{name}-sentence", fit(inputs, sentence_targets(examples), SENTENCE))
    write(f"{name}-applies", fit_applies(examples, inputs))

    pairs = written_pairs(examples, name == "english") + unrelated_pairs(examples, inputs[:, -VECTOR_WIDTH:])
    inputs = np.stack(features.of([[earlier, later] for earlier, later, _ in pairs]))
    no_flags = np.zeros((len(pairs), 0), np.float32)
    targets = Targets(len(CHANGES), np.array([CHANGES.index(pair[2]) for pair in pairs]), no_flags, no_flags)
    write(f"{name}-pair", fit(inputs, targets, PAIR))
    print(f"{name}: {len(examples)} sentences and {len(pairs)} pairs")


def main() -> None:
    examples = read_examples()
    fit_words(examples)
    fit_model("english", [each for each in examples if each.is_english])
    fit_model("multilingual", examples)


if __name__ == "__main__":
    main()
