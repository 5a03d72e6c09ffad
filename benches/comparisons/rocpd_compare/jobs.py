"""The rows of rocpd-compare."""

from typing import Any

from ..model import Job, Peer, Workload, original
from . import peers
from .workload import BASE, BASE_JSON, NEW, generate


def with_changed(report: Any) -> object:
    changed = [kernel["name"] for kernel in report["kernels"] if kernel["verdict"] != "same"]
    return {**report, "changed": sorted(changed)}


JOBS = (
    Job(
        "`rocpd-compare check`",
        f"rocpd-compare check {BASE_JSON} {BASE}",
        expects="check",
        reads=(BASE_JSON, BASE),
        script=original(peers.script_check),
        tuned=(Peer("msgspec", peers.typed_check),),
    ),
    Job(
        "`rocpd-compare diff`",
        f"rocpd-compare diff {BASE} {NEW}",
        expects="diff",
        answer=with_changed,
        reads=(BASE, NEW),
        script=original(peers.script_diff),
        tuned=(Peer("sqlite3 with NumPy", peers.numpy_diff),),
    ),
    Job("`rocpd-compare gate`", f"rocpd-compare gate {BASE} {NEW}", expects="diff", answer=with_changed),
    Job("`rocpd-compare summary`", f"rocpd-compare summary {BASE}", expects="summary"),
)

WORKLOADS = (Workload("profiles", generate, JOBS),)
