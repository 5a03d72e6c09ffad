"""Generates workloads, times the contestants, and checks every answer."""

import hashlib
import inspect
import json
import os
import pickle
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .model import FACTS, OUT, ROOT, Job, Peer, Workload, read_facts
from .support import CORES, files_in, require, require_match

PIECE_BYTES, BLOCK_BYTES = 16 << 20, 256 << 10


@dataclass(frozen=True)
class Cost:
    seconds: float
    mib: float

    @staticmethod
    def of(runs: Sequence["Cost"]) -> "Cost":
        """The median time and the largest memory."""
        return Cost(statistics.median(run.seconds for run in runs), max(run.mib for run in runs))


@dataclass(frozen=True)
class Comparison:
    ours: Cost
    peers: dict[Peer, Cost]
    reading_seconds: float
    remark: str | None


@contextmanager
def generated(workload: Workload, scale: float, work: Path, keep: bool) -> Iterator[Path]:
    """The workload's folder in `work`. One that the same code has filled before is used again."""
    folder = work / f"{workload.name}-x{scale:g}"
    package = Path(inspect.getfile(workload.generate)).parent
    source = b"".join(file.read_bytes() for file in sorted(package.glob("*.py")))
    complete = folder / f"complete-{hashlib.sha256(source).hexdigest()[:8]}"
    try:
        if not complete.exists():
            print(f"generating {folder}", file=sys.stderr)
            empty(folder)
            with chdir(folder):
                FACTS.write_text(json.dumps(workload.generate(scale)))
            complete.touch()
            os.sync()  # Otherwise the first contestant shares the machine with the write-back.
        yield folder
    finally:
        shutil.rmtree(folder / OUT if keep else folder, ignore_errors=True)


def empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)


def read(paths: Iterable[str]) -> float:
    """Reads files and folders on every core, does nothing with the bytes, and returns the seconds."""
    files = [file for path in paths for file in files_in(Path(path))]
    pieces = [(str(file), start) for file in files for start in range(0, file.stat().st_size, PIECE_BYTES)]

    def share(first: int) -> None:
        buffers = [bytearray(BLOCK_BYTES)]
        for file, start in pieces[first::CORES]:
            descriptor = os.open(file, os.O_RDONLY)
            for offset in range(start, start + PIECE_BYTES, BLOCK_BYTES):
                if os.preadv(descriptor, buffers, offset) < BLOCK_BYTES:
                    break
            os.close(descriptor)

    start = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(share, range(CORES)))
    return time.perf_counter() - start


def reset() -> None:
    """Removes the last contestant's output, and brings the workload into the page cache."""
    empty(OUT)
    read(["."])


def measure(name: str, command: Sequence[str], status: int = 0, stdin: bytes = b"") -> tuple[Cost, bytes]:
    """Runs a process under GNU time. As a direct child of ours, it would be charged with our memory."""
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "--format=%M", f"--output={usage.name}", *command]
        start = time.perf_counter()
        done = subprocess.run(timed, input=stdin, capture_output=True)
        seconds = time.perf_counter() - start
        ending = (done.stderr or done.stdout)[-2000:].decode(errors="replace")
        require(done.returncode == status, f"{name} exited with {done.returncode}, not {status}:\n{ending}")
        kib = int(usage.read().split()[-1])
    return Cost(seconds, kib / 1024), done.stdout


def check(job: Job, report: Any, name: str) -> None:
    require_match(job.answer(report), read_facts()[job.expects], f"{name}: answer")


@dataclass(frozen=True)
class Runner:
    binaries: Path
    scripts: Path | None
    runs: int
    ours_only: bool

    def compare(self, job: Job, folder: Path) -> Comparison:
        """Lets our command, mere reading and each peer take turns."""
        ours, readings = [], []
        peers = defaultdict(list)
        remark = None
        with chdir(folder):
            for _ in range(self.runs):
                ours.append(self.run_ours(job))
                readings.append(read(job.reads))
                if job.remark and not remark and not self.ours_only:
                    remark = job.remark()
                for peer in self.peers_of(job):
                    peers[peer].append(self.run_peer(job, peer))
        costs = {peer: Cost.of(runs) for peer, runs in peers.items()}
        return Comparison(Cost.of(ours), costs, statistics.median(readings), remark)

    def grow(self, job: Job, small: Path, large: Path) -> tuple[Cost, Cost]:
        """Lets two sizes of a workload take turns."""
        runs = defaultdict(list)
        for folder in [small, large] * self.runs:
            with chdir(folder):
                runs[folder].append(self.run_ours(job))
        return Cost.of(runs[small]), Cost.of(runs[large])

    def peers_of(self, job: Job) -> list[Peer]:
        peers = [] if self.ours_only else [job.script, *job.tuned]
        return [peer for peer in peers if peer and (self.scripts or not peer.needs_scripts)]

    def arguments(self, command: str) -> list[str]:
        program, *rest = command.format_map(read_facts()).split()
        return [str(self.binaries / program), *rest, "--json"]

    def run_ours(self, job: Job) -> Cost:
        reset()
        if job.before:
            measure(job.before, self.arguments(job.before))
        cost, stdout = measure(job.title, self.arguments(job.command), job.status)
        check(job, json.loads(stdout), job.title)
        return cost

    def run_peer(self, job: Job, peer: Peer) -> Cost:
        reset()
        name = f"{peer.name}, for {job.title}"
        search_path = os.pathsep.join(str(folder) for folder in (ROOT, self.scripts) if folder)
        command = ["env", f"PYTHONPATH={search_path}", sys.executable, "-m", f"{__package__}.peer"]
        process, stdout = measure(name, command, stdin=pickle.dumps(peer))
        seconds, report = json.loads(stdout.splitlines()[-1])
        if report is not None:
            check(job, report, name)
        return Cost(seconds, process.mib)
