"""Reads the training text. LABELS.md defines its columns."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
RULE_TESTS = FOLDER.parent / "crates/language/src/rules/tests"

# These lists are in the order of the heads' outputs, as `crates/language/src/reader` reads them.
FACTS = "preference identity relationship health attribute event plan decision instruction".split()
LABELS = FACTS + "chat now chore task advice ask past foreign frame".split()
FLAGS = "lwsc"
TOPICS = """food drink medicine mind exercise sport travel transport local outing home garden pets kids people faith
    money shopping clothes beauty career study books screen music games crafts gadgets schedule writing replies deps git
    tests build deploy database api ui code docs security logging files design""".split()
SOFTWARE_TOPICS = set(TOPICS[TOPICS.index("deps") :])
CHANGES = ["keeps", "replaces", "repeats"]

# An earlier text, a later one, and their relation.
Pair = tuple[str, str, str]


@dataclass
class Example:
    text: str
    label: str
    flags: str
    topics: list[str]
    is_english: bool
    # The first example of its group, and how this one relates to it.
    first: "Example | None" = None
    relation: str | None = None

    @property
    def group(self) -> "Example":
        return self.first or self

    @property
    def is_software(self) -> bool:
        return bool(SOFTWARE_TOPICS.intersection(self.topics))


def read_file(path: Path) -> list[Example]:
    examples: list[Example] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        columns = line.split("\t")
        relation = columns.pop(0) if path.parent.name in ("changes", "requests") else "first"
        label, flags, topics, *texts = columns
        example = Example(
            " ".join(texts),
            label,
            flags.strip("-"),
            topics.split(",") if topics != "-" else [],
            is_english=not path.name.startswith("language-"),
        )
        if label not in LABELS or not set(example.flags) <= set(FLAGS) or not set(example.topics) <= set(TOPICS):
            raise SystemExit(f"{path}:{number}: a label, flag or topic is not in LABELS.md")
        if relation != "first":
            example.first, example.relation = examples[-1].group, relation
        examples.append(example)
    return examples


def read_examples() -> list[Example]:
    return [example for path in sorted(FOLDER.glob("*/*.tsv")) for example in read_file(path)]


def read_needs() -> list[tuple[list[str], list[str], bool]]:
    """Sets of statements, each with the requests that all of them bear on, and whether they are about software."""
    sets = []
    for path in sorted(FOLDER.glob("needs/*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            statements, requests = block.splitlines()
            sets.append((statements.split(" | "), requests.split(" | "), path.stem.startswith("software")))
    return sets


def read_rule_tests() -> list[Pair]:
    """The pairs that test the typed rules."""
    lines = [line for path in sorted(RULE_TESTS.glob("*.tsv")) for line in path.read_text("utf-8").splitlines()]
    return [(earlier, later, f"{label}s") for label, earlier, later in (line.split("\t") for line in lines)]
