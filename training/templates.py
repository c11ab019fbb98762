"""Fills in the patterns of templates.toml, to make pairs that differ in one thing only."""

import random
import tomllib
from typing import Any

from corpus import FOLDER, Pair

TASTE_PAIRS = 2400
CONVENTION_PAIRS = 1200
SLOT_PAIRS = 900


def with_lead_in(text: str, lead_ins: list[str], chance: random.Random) -> str:
    if chance.random() < 0.5:
        return text[0].upper() + text[1:]
    keeps_capital = text.startswith(("I ", "I'")) or text.split()[1][0].isupper()
    return chance.choice(lead_ins) + (text if keeps_capital else text[0].lower() + text[1:])


def taste(family: dict[str, Any], values: list[str], chance: random.Random) -> tuple[str, str, dict[str, bool]]:
    """A statement, its kind, and whether the speaker now likes each thing that it names."""
    x, y = chance.sample(values, 2)
    kind = chance.choices(["likes", "dislikes", "goes_off", "comes_round", "switches"], [4, 1.5, 2, 1, 3])[0]
    liked = {x: False, y: True} if kind == "switches" else {x: kind in ("likes", "comes_round")}
    return chance.choice(family[kind]).format(x=x, y=y), kind, liked


def taste_pair(family: dict[str, Any], lead_ins: list[str], chance: random.Random) -> Pair:
    values = chance.sample(chance.choice(family["values"]), chance.choice([2, 3, 3]))
    (earlier, _, before), (later, kind, after) = taste(family, values, chance), taste(family, values, chance)
    changed = [value for value in before if after.get(value, before[value]) != before[value]]
    # People seldom announce a change that changes nothing, so most such pairs are drawn again.
    is_idle = not changed and kind not in ("likes", "dislikes") and before.keys() & after.keys()
    if is_idle and chance.random() < 0.72:
        return taste_pair(family, lead_ins, chance)
    relation = "replaces" if changed else "keeps"
    return with_lead_in(earlier, lead_ins, chance), with_lead_in(later, lead_ins, chance), relation


def convention_pair(family: dict[str, Any], chance: random.Random) -> Pair:
    values = {"starts": "prefixes", "ends": "suffixes", "cases": "casings"}
    subjects, aspects = chance.sample(family["subjects"], 2), chance.sample(list(values), 2)
    texts, rules = [], []
    for _ in range(2):
        subject, aspect = subjects[chance.random() < 0.3], aspects[chance.random() < 0.25]
        value = chance.choice(family[values[aspect]])
        text = chance.choice(family[aspect]).format(subject=subject, x=value)
        texts.append(with_lead_in(text, family["lead_ins"], chance))
        rules.append((subject, aspect, value))
    relation = "repeats" if rules[0] == rules[1] else "replaces" if rules[0][:2] == rules[1][:2] else "keeps"
    return texts[0], texts[1], relation


def slot_pair(slot: dict[str, Any], chance: random.Random) -> Pair:
    x, y = chance.sample(slot["values"], 2)
    kind, relation = chance.choice([("changes", "replaces"), ("keeps", "keeps")])
    return chance.choice(slot["holds"]).format(x=x), chance.choice(slot[kind]).format(x=x, y=y), relation


def template_pairs() -> list[Pair]:
    patterns = tomllib.loads((FOLDER / "templates.toml").read_text(encoding="utf-8"))
    chance = random.Random(4)
    pairs = [taste_pair(patterns["tastes"], patterns["lead_ins"], chance) for _ in range(TASTE_PAIRS)]
    pairs += [convention_pair(patterns["conventions"], chance) for _ in range(CONVENTION_PAIRS)]
    return pairs + [slot_pair(chance.choice(patterns["slots"]), chance) for _ in range(SLOT_PAIRS)]
