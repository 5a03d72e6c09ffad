"""The command line."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from . import table
from .core_tensor import jobs as core_tensor
from .dualrate_data import jobs as dualrate_data
from .field_data import jobs as field_data
from .graph_invariants import jobs as graph_invariants
from .inspector_log import jobs as inspector_log
from .model import ROOT, Job, Workload
from .rocpd_compare import jobs as rocpd_compare
from .runner import Runner, generated
from .support import Failure

WORKLOADS = (
    *core_tensor.WORKLOADS,
    *graph_invariants.WORKLOADS,
    *inspector_log.WORKLOADS,
    *rocpd_compare.WORKLOADS,
    *field_data.WORKLOADS,
    *dualrate_data.WORKLOADS,
)


def absolute(path: str) -> Path:
    return Path(path).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benches.comparisons",
        description="Time the binaries beside Python, and print a table of docs/performance.md.",
        epilog="Exit status: 0 every answer was right, 1 a contestant failed or was wrong, 2 wrong usage.",
    )
    add = parser.add_argument
    add("--bin", type=absolute, default=ROOT / "target/release", metavar="DIR", help="the folder of the binaries")
    add("--scripts", type=absolute, metavar="DIR", help="time the original scripts in this folder too")
    add("--only", action="append", metavar="TEXT", help="only the rows whose title has this text; may be repeated")
    add("--runs", type=int, default=3, metavar="N", help="runs of each contestant (default: 3)")
    add("--scale", type=float, default=1, metavar="X", help="the size of the data, such as 0.02 (default: 1)")
    add("--ours-only", action="store_true", help="run no script and no peer")
    add("--growth", action="store_true", help="instead, time every command at this scale and at ten times it")
    add("--work", type=absolute, metavar="DIR", help="keep the workloads here, except those of ten times the size")
    args = parser.parse_args()
    if args.runs < 1 or not args.scale > 0:
        parser.error("--runs and --scale must be positive")
    for folder in (args.bin, args.scripts):
        if folder and not folder.is_dir():
            parser.error(f"there is no folder {folder}")
    if not shutil.which("time"):
        parser.error("GNU time is not installed")
    if not chosen_workloads(args):
        parser.error("--only matches no row; commands without a peer have rows only with --growth")
    return args


def chosen_workloads(args: argparse.Namespace) -> list[Workload]:
    def is_chosen(job: Job) -> bool:
        title = job.title.replace("`", "")
        is_named = not args.only or any(text.replace("`", "") in title for text in args.only)
        return is_named and bool(args.growth or job.tuned)

    narrowed = [replace(workload, jobs=tuple(filter(is_chosen, workload.jobs))) for workload in WORKLOADS]
    return [workload for workload in narrowed if workload.jobs]


def lines(args: argparse.Namespace, work: Path) -> Iterator[str]:
    runner = Runner(args.bin, args.scripts, args.runs, args.ours_only)
    yield table.GROWTH_HEADING if args.growth else table.COMPARISON_HEADING
    for workload in chosen_workloads(args):
        with generated(workload, args.scale, work, keep=bool(args.work)) as folder:
            if args.growth:
                with generated(workload, 10 * args.scale, work, keep=False) as larger:
                    for job in workload.jobs:
                        yield table.growth_row(job, *runner.grow(job, folder, larger))
            else:
                for job in workload.jobs:
                    yield table.comparison_row(job, runner.compare(job, folder))
    yield "\n" + table.conditions(args.scale, args.runs)


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="assay-") as temporary:
        try:
            for line in lines(args, args.work or Path(temporary)):
                print(line, flush=True)
        except Failure as failure:
            sys.exit(f"error: {failure}")


if __name__ == "__main__":
    main()
