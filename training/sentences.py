"""What the head on sentences is fitted to."""

import numpy as np
from corpus import FACTS, FLAGS, LABELS, TOPICS, Example
from network import Settings, Targets

SENTENCE = Settings(hidden=192, members=2, epochs=12, rate=2e-3, batch=256, input_dropout=0.25, hidden_dropout=0.3)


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
