"""Chores that several workloads and peers share."""

import math
import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

Item = TypeVar("Item")

CORES = len(os.sched_getaffinity(0))
FORK = multiprocessing.get_context("fork")


class Failure(Exception):
    """A contestant failed, or gave a wrong result."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Failure(problem)


def require_match(found: Any, expected: Any, place: str) -> None:
    """Compares two JSON values. `found` may have more keys, and its floats may differ by rounding."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            require(key in found, f"{place} lacks {key}")
            require_match(found[key], value, f"{place}.{key}")
    elif isinstance(expected, list):
        require(len(found) == len(expected), f"{place} has {len(found)} items, not {len(expected)}")
        for index, value in enumerate(expected):
            require_match(found[index], value, f"{place}[{index}]")
    else:
        close = isinstance(found, float) and math.isclose(found, expected, rel_tol=1e-9)
        require(close or found == expected, f"{place} is {found!r}, not {expected!r}")


def scaled(count: int, scale: float, least: int = 1) -> int:
    return max(round(count * scale), least)


def files_in(path: Path) -> list[Path]:
    """The files below a folder in the order of their names, or the file itself."""
    return sorted(file for file in (path, *path.rglob("*")) if file.is_file())


def on_every_core(task: Callable[[Item], object], items: Sequence[Item]) -> None:
    """Shares the items among forked processes. Unlike a pool, this pickles nothing."""

    def share(first: int) -> None:
        for item in items[first::CORES]:
            task(item)

    workers = [FORK.Process(target=share, args=(first,)) for first in range(CORES)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    require(all(worker.exitcode == 0 for worker in workers), "a worker failed")


def stand_in(name: str, **members: object) -> None:
    """Provides a module that a script imports, and that is not public or needs a GPU stack."""
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members)


def struct(**fields: Any) -> Any:
    """A msgspec type with these fields, which the garbage collector does not track."""
    import msgspec

    return msgspec.defstruct("Struct", list(fields.items()), gc=False)
