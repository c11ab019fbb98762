"""Checks that each top-level module of the `heirloom` crate uses only the modules below it, so there is no cycle.

A use is a `crate::` path, also through a re-export in lib.rs, or a call of a method that another module adds to
one of the HANDLES. No other type may gain methods outside its own module. Test code is not checked.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# From the bottom up.
LAYERS = """
    cores error encoding limits model store index import space lineage graph facts fading llm recall context profile
    pages folders selection engine notebook removal accounts extension operations fuzzing
""".split()
HANDLES = {"Space", "Engine", "NotebookMode"}
# These read other programs' databases.
FOREIGN_SQL = {"import/database.rs"}

COMMENT_OR_STRING = re.compile(r"""//[^\n]*|'\\?"'|r#".*?"\#|"(?:[^"\\]|\\.)*\"""", re.S)
IMPL = re.compile(r"^impl(?:<[^>]*>)? (?:\w+::)*(\w+)(?:<[^>]*>)? \{\n(.*?)^\}", re.M | re.S)
SQL = re.compile(r'"\s*(SELECT .*FROM|INSERT INTO|UPDATE \w+ SET|DELETE FROM)', re.S)


def module_of(path: str) -> str:
    return path.split("/")[0].removesuffix(".rs")


def read_sources(root: Path) -> dict[str, str]:
    """Each file's text by its path, up to its tests."""
    files = (path for path in sorted(root.rglob("*.rs")) if path.name != "tests.rs")
    tests = re.compile(r"^#\[cfg\(test\)\]\n[^\n]*mod tests \{", re.M)
    return {path.relative_to(root).as_posix(): tests.split(path.read_text())[0] for path in files}


def paths_from_root(code: str) -> Iterator[str]:
    """The first name of each path that starts at the crate's root."""
    for match in re.finditer(r"\bcrate::(\w+|\{[^;]*\})", code):
        group = re.sub(r"::\{[^{}]*\}|::\w+| as \w+", "", match[1])
        yield from re.findall(r"\w+", group)


def calls(code: str, method: str, is_distinctive: bool) -> bool:
    """Types are unknown here, so a common name such as `insert` counts only on a receiver that is plainly a handle."""
    if is_distinctive:
        return re.search(rf"(\.|::){method}\b", code) is not None
    if re.search(rf"\b(space|engine)(\(\))?\s*\.{method}\(|\b(Space|Engine)::{method}\b", code):
        return True
    own_blocks = (body for name, body in IMPL.findall(code) if name in HANDLES)
    return any(re.search(rf"\b(self\s*\.|Self::){method}\b", body) for body in own_blocks)


def faults(root: Path) -> Iterator[str]:
    sources = read_sources(root)
    codes = {path: COMMENT_OR_STRING.sub("", text) for path, text in sources.items()}
    for path, code in codes.items():
        if re.search(r"\bpub(\(\w+\))? use [^;]*\*", code):
            yield f"{path} has a glob re-export"

    homes = {module: module for module in LAYERS}
    for module, names in re.findall(r"pub use (\w+)::([^;]*);", codes.pop("lib.rs")):
        homes.update((name, module) for name in re.findall(r"\w+", names))
    methods = [
        (method, module_of(path))
        for path, code in codes.items()
        for name, body in IMPL.findall(code)
        if name in HANDLES
        for method in re.findall(r"^    (?:pub(?:\(\w+\))? )?fn (\w+)", body, re.M)
    ]
    all_code = "".join(codes.values())
    declarations = Counter(re.findall(r"\bfn (\w+)", all_code) + re.findall(r"(\w+): ", all_code))
    types = {
        (name, module_of(path)) for path, code in codes.items() for name in re.findall(r"(?:struct|enum) (\w+)", code)
    }

    for path, code in codes.items():
        module = module_of(path)
        if module not in LAYERS:
            yield f"{path} is in no layer; add `{module}` to LAYERS"
            continue
        above = LAYERS[LAYERS.index(module) + 1 :]
        for name in sorted(set(paths_from_root(code))):
            if homes.get(name) in above:
                yield f"{path} uses `{name}`, of the higher layer `{homes[name]}`"
        for method, home in methods:
            if home in above and calls(code, method, "_" in method and declarations[method] == 1):
                yield f"{path} calls `{method}`, of the higher layer `{home}`"
        for name, _ in IMPL.findall(code):
            if name not in HANDLES and (name, module) not in types:
                yield f"{path} adds methods to `{name}`, which another layer defines"
        if "super::" * (path.count("/") + (not path.endswith("mod.rs"))) in code:
            yield f"{path} leaves its layer through `super::`; write `crate::`"
        strings = COMMENT_OR_STRING.findall(sources[path])
        if module != "store" and path not in FOREIGN_SQL and any(SQL.match(text) for text in strings):
            yield f"{path} has SQL, which belongs in `store`"


if __name__ == "__main__":
    found = list(faults(Path(sys.argv[1] if len(sys.argv) > 1 else "crates/heirloom/src")))
    sys.exit("\n".join(found) or None)
