"""The tables of docs/performance.md, as Markdown."""

import os
import platform
import re
from importlib import metadata
from pathlib import Path

from .model import Job
from .runner import Comparison, Cost
from .support import CORES


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def heading(*titles: str) -> str:
    return row(*titles) + "\n" + row(*["---"] * len(titles))


def duration(cost: Cost) -> str:
    digits = 3 if cost.seconds < 0.1 else 2 if cost.seconds < 1 else 1
    return f"{cost.seconds:.{digits}f} s"


def memory(cost: Cost) -> str:
    return f"{cost.mib:,.0f} MiB"


def times(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio < 9.95 else f"{ratio:.0f}×"


COMPARISON_HEADING = heading(
    "Command",
    "Time",
    "Peak memory",
    "Against the script",
    "The script's memory",
    "Against tuned Python",
    "Times the reading",
)


def comparison_row(job: Job, result: Comparison) -> str:
    ratios = {peer: times(cost.seconds / result.ours.seconds) for peer, cost in result.peers.items()}
    if job.script is None:
        script = ("no script", "")
    elif job.script in ratios:
        script = (ratios[job.script], memory(result.peers[job.script]))
    else:
        script = ("", "")
    tuned = ", ".join(f"{ratios[peer]} {peer.name}" for peer in job.tuned if peer in ratios)
    if result.remark:
        tuned += f"; {result.remark}"
    reading = times(result.ours.seconds / result.reading_seconds) if job.reads else "no input"
    return row(job.title, duration(result.ours), memory(result.ours), *script, tuned, reading)


GROWTH_HEADING = heading("Command", "Time", "At ten times", "Ratio", "Peak memory", "At ten times")


def growth_row(job: Job, small: Cost, large: Cost) -> str:
    ratio = f"{large.seconds / small.seconds:.1f}×"
    return row(job.title, duration(small), duration(large), ratio, memory(small), memory(large))


def conditions(scale: float, runs: int) -> str:
    """A line with the settings, the machine and the installed versions of the packages in requirements.txt."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    requirements = Path(__file__).with_name("requirements.txt").read_text()
    packages = [
        f"{name} {package.version}"
        for name in re.findall(r"^(\S+)==", requirements, re.MULTILINE)
        for package in metadata.distributions(name=name)
    ]
    return (
        f"Measured with `--scale {scale:g} --runs {runs}` on {CORES} cores of {processor} with {gib:.0f} GiB of memory."
        f" Python {platform.python_version()}, {', '.join(packages)}."
    )
