"""Checks that data flows one way in each crate: a top-level module uses only the stages before it.

A name that a file takes from the crate's root counts as a use of the module that lib.rs exports it from.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# `io`, `support` and `random` are core-tensor's. Any other module is a leaf, which uses no stage.
STAGES = ["model", "io", "support", "random", "read", "analyse", "train", "write"]


def code(path: Path) -> str:
    """The file without comments, which may link to anything, and without its unit tests."""
    text = path.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
    return re.sub(r"//.*", "", text)


def exported_from(lib: Path) -> dict[str, str]:
    """The module behind each name at the crate's root."""
    homes: dict[str, str] = {}
    for module, names in re.findall(r"(?:use|[{,])\s+(\w+)::(?:\w+::)*(\{[^}]*\}|\w+)", code(lib)):
        homes |= dict.fromkeys(re.findall(r"\w+", names), module)
    return homes


def taken_from_root(text: str) -> Iterator[str]:
    """The first name of each path that starts with `crate::`."""
    for path in re.findall(r"\bcrate::(\w+|\{[^;]*)", text):
        yield from re.findall(r"(?<!::)\b\w+", re.sub(r"::\{[^{}]*\}", "", path))


def faults(source: Path) -> Iterator[str]:
    homes = exported_from(source / "lib.rs")
    for path in sorted(source.rglob("*.rs")):
        module = path.relative_to(source).parts[0].removesuffix(".rs")
        if module in ("lib", "error") or path.stem == "tests":
            continue
        if module not in STAGES and (source / module).is_dir():
            yield f"{path}: the folder `{module}` is no stage"
        later = STAGES[STAGES.index(module) + 1 :] if module in STAGES else STAGES
        for name in sorted(set(taken_from_root(code(path)))):
            home = name if name in STAGES else homes.get(name)
            if home in later:
                yield f"{path}: `{module}` uses `{name}` of the later stage `{home}`"


def main() -> int:
    crates = Path(__file__).resolve().parents[1] / "crates"
    found = [fault for source in sorted(crates.glob("*/src")) for fault in faults(source)]
    print("\n".join(found) or "every crate's stages are in order")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
