"""What a comparison consists of."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FACTS = Path("facts.json")

# Commands and peers write here. It is emptied before every run.
OUT = Path("out")

# What a generator knows about its data: the right answers, and the sizes that commands need.
Facts = dict[str, Any]

# The timed part of a peer. It returns a report, which is checked as ours is, or None if it has checked itself.
Task = Callable[[], object]


def read_facts() -> Facts:
    return dict(json.loads(FACTS.read_text()))


@dataclass(frozen=True)
class Peer:
    """Python that does the same job. `prepare` does the imports, which are not timed."""

    name: str
    prepare: Callable[[], Task]
    needs_scripts: bool = False


def original(prepare: Callable[[], Task], name: str = "the script") -> Peer:
    """A peer that imports one of the original scripts."""
    return Peer(name, prepare, needs_scripts=True)


def whole_report(report: Any) -> Any:
    return report


@dataclass(frozen=True)
class Job:
    """One row of a table."""

    title: str
    command: str
    """Is run with `--json`. A name in braces stands for that fact."""
    expects: str
    """The fact that the answer must match."""
    answer: Callable[[Any], Any] = whole_report
    """Takes the answer from the report, or from the files that were written."""
    status: int = 0
    before: str | None = None
    """A command that makes the input, and is not timed."""
    reads: tuple[str, ...] = ()
    script: Peer | None = None
    tuned: tuple[Peer, ...] = ()
    remark: Callable[[], str] | None = None
    """Gives a further figure about the command's output, for the last cell."""


@dataclass(frozen=True)
class Workload:
    """Generated data, and the jobs that run on it. `generate` takes the scale."""

    name: str
    generate: Callable[[float], Facts]
    jobs: tuple[Job, ...]
