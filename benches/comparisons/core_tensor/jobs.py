"""The rows of tensor-diff."""

from ..model import Job, Peer, Workload, original
from . import peers
from .workload import ACTUAL, ATOL, EXPECTED, PORT, RTOL, STRICT_ATOL, generate

DIFF = f"tensor-diff {ACTUAL} {EXPECTED}"
TOLERANCES = f"--atol {ATOL} --rtol {RTOL}"
PAIRING = "--rename-actual blocks.*=layers.* --transpose-actual layers.* --common"

JOBS = (
    Job(
        "`tensor-diff`",
        f"{DIFF} {TOLERANCES}",
        expects="diff",
        reads=(ACTUAL, EXPECTED),
        script=original(peers.script),
        tuned=(Peer("`torch.testing.assert_close`", peers.assert_close),),
    ),
    Job("`tensor-diff`, every tensor failing", f"{DIFF} --atol {STRICT_ATOL} --rtol 0", expects="failing", status=1),
    Job("`tensor-diff --ulps`", f"{DIFF} --atol {ATOL} --ulps 2", expects="diff"),
    Job("`tensor-diff --relative-errors`", f"{DIFF} {TOLERANCES} --relative-errors", expects="relative"),
    Job(
        "`tensor-diff`, renamed and transposed",
        f"tensor-diff {PORT} {EXPECTED} {TOLERANCES} {PAIRING}",
        expects="port",
    ),
    Job("`tensor-diff --list`", f"tensor-diff {ACTUAL} --list", expects="list"),
)

WORKLOADS = (Workload("checkpoints", generate, JOBS),)
