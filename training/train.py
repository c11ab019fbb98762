"""Rebuilds the reader's weights from the text in this folder. Run it with `training/train`."""

import random

import numpy as np
import scipy.sparse
from applying import fit_applying
from corpus import CHANGES, FACTS, FOLDER, TOPICS, Example, Pair, read_examples, read_rule_tests
from features import VECTOR_WIDTH, Features
from network import Floats, Settings, Targets, Tensors, fit
from safetensors.numpy import save
from sentences import SENTENCE, sentence_targets
from templates import template_pairs

WEIGHTS = FOLDER.parent / "crates/language/src/reader/weights"
WORD_INPUTS = 1 << 15

WORDS = Settings(hidden=44, members=1, epochs=12, rate=1.5e-2, batch=512, input_dropout=0.3, hidden_dropout=0.1)
PAIR = Settings(hidden=64, members=3, epochs=12, rate=1e-3, batch=128, input_dropout=0.2, hidden_dropout=0.2)

# Statements of these kinds from two groups do not end each other, unless they are nearly the same.
ADDITIVE = {"preference", "instruction", "decision", "plan", "chat", "now"}
NEARLY_THE_SAME = 0.68
# Other statements may end each other if both have a topic of one of these sets.
KINDRED_TOPICS = [{"local", "home"}, {"career", "study"}, {"medicine", "kids"}, *({topic} for topic in TOPICS)]


def write(name: str, head: Tensors) -> None:
    (WEIGHTS / f"{name}.safetensors").write_bytes(save(head))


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
        count = 3 if "c" in later.flags else int(chance.random() < (0.6 if later.label in FACTS else 0.25))
        if not count:
            continue
        cosines = vectors @ vectors[place]
        nearest = sorted(np.argpartition(-cosines, 60)[:60], key=lambda other: -cosines[other])
        near = [examples[pool[other]] for other in nearest if cosines[other] < NEARLY_THE_SAME]
        near = [earlier for earlier in near if are_unrelated(earlier, later)][:30]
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


def fit_model(name: str, examples: list[Example]) -> None:
    features = Features(name)
    inputs = np.stack(features.of([[each.text] for each in examples]))
    write(f"{name}-sentence", fit(inputs, sentence_targets(examples), SENTENCE))
    applying = fit_applying(examples, inputs, features)
    write(f"{name}-needs", applying.needs)
    write(f"{name}-applies", applying.by_needs)
    if name == "english":
        write("words-applies", applying.by_likeness)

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
