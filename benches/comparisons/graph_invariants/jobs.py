"""The rows of graph-invariants."""

from pathlib import Path

from ..model import OUT, Job, Peer, Workload, original
from ..support import files_in
from . import docking, everyday, peers
from .docking import CUTOFF, GRAPHS, LEGACY
from .everyday import LEAKED, MOLECULES, NETWORK

COMPACT = str(OUT / "compact")
CONVERT_POSES = f"graph-invariants convert {GRAPHS} {COMPACT} --cutoff {CUTOFF}"
CONVERT_MOLECULES = f"graph-invariants convert {MOLECULES} {COMPACT}"
VALIDATE = "graph-invariants validate --all --schema pyg --require edges_are_bidirectional,no_self_edges --dataset"
NUMPY_MOLECULES = Peer("NumPy", peers.numpy_molecules)


def times_the_compact_form(size: int) -> str:
    compact = sum(file.stat().st_size for file in files_in(Path(COMPACT)))
    return f"its output is {size / compact:.1f} times as large"


DOCKING_JOBS = (
    Job(
        "`graph-invariants convert`, docking",
        CONVERT_POSES,
        expects="convert",
        reads=(GRAPHS,),
        tuned=(Peer("plain shards", peers.plain_shards),),
        remark=lambda: times_the_compact_form(Path(GRAPHS).stat().st_size),
    ),
    Job(
        "`graph-invariants validate`, docking",
        f"graph-invariants validate --compact {COMPACT} --legacy {LEGACY} --all",
        expects="validate",
        before=CONVERT_POSES,
        reads=(COMPACT, LEGACY),
        script=original(peers.script),
        tuned=(Peer("threaded NumPy", peers.threaded_numpy),),
    ),
)

MOLECULE_JOBS = (
    Job(
        "`graph-invariants convert`, molecules",
        CONVERT_MOLECULES,
        expects="convert",
        reads=(MOLECULES,),
        tuned=(Peer("zstd", peers.zstd),),
        remark=lambda: times_the_compact_form(peers.zstd_size()),
    ),
    Job(
        "`graph-invariants validate`, molecules",
        f"{VALIDATE} {MOLECULES}",
        expects="validate",
        reads=(MOLECULES,),
        tuned=(NUMPY_MOLECULES, Peer("PyG", peers.pyg_molecules)),
    ),
    Job(
        "`graph-invariants validate`, compact molecules",
        f"{VALIDATE} {COMPACT}",
        expects="validate",
        before=CONVERT_MOLECULES,
        reads=(COMPACT,),
        tuned=(NUMPY_MOLECULES,),
    ),
    Job(
        "`graph-invariants validate --schema training`",
        f"graph-invariants validate --all --schema training --dataset {MOLECULES}",
        expects="validate",
    ),
    Job(
        "`graph-invariants describe`",
        f"graph-invariants describe {MOLECULES}",
        expects="sizes",
        answer=lambda report: report["sizes"][:2],
    ),
    Job(
        "`graph-invariants duplicates`",
        f"graph-invariants duplicates {MOLECULES} {LEAKED}",
        expects="duplicates",
        status=1,
    ),
)

NETWORK_JOB = Job(
    "`graph-invariants validate`, one large graph",
    f"{VALIDATE} {NETWORK}",
    expects="validate",
    reads=(NETWORK,),
    tuned=(Peer("NumPy", peers.numpy_network),),
)

WORKLOADS = (
    Workload("docking", docking.generate, DOCKING_JOBS),
    Workload("molecules", everyday.generate_molecules, MOLECULE_JOBS),
    Workload("network", everyday.generate_network, (NETWORK_JOB,)),
)
