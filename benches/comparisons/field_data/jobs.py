"""The rows of field-data, and that of tensor-diff on the same HDF5 files."""

from functools import partial

from safetensors.numpy import load_file

from ..model import Job, Peer, Workload, original
from . import peers, workload
from .workload import DEFLATED_STACK, FIELDS, PLAIN_STACK, POINTS, QUERIES, RESULT, SEED, STACK_GRID

STACK_OPTIONS = f"--keys nu,tensor --points {STACK_GRID**2} --convert"
SCHEDULE = f"--fields {FIELDS} --points {POINTS} --total {QUERIES} --seed {SEED}"


def written_tensors(_report: object) -> dict[str, object]:
    tensors = load_file(RESULT)
    return {name: workload.fingerprint(array) if array.ndim else array.item() for name, array in tensors.items()}


def prepare_files(folder: str) -> Job:
    return Job(
        f"`field-data prepare`, {folder}",
        f"field-data prepare . {folder}={{files}} --out {RESULT}",
        expects="prepare",
        answer=written_tensors,
        reads=(folder,),
        script=original(partial(peers.script_split, folder)),
        tuned=(Peer("NumPy in processes", partial(peers.numpy_split, folder)),),
    )


def prepare_stack(kind: str, path: str) -> Job:
    return Job(
        f"`field-data prepare`, {kind}",
        f"field-data prepare . {path} {STACK_OPTIONS} --out {RESULT}",
        expects="prepare",
        answer=written_tensors,
        reads=(path,),
        tuned=(Peer("h5py with NumPy", partial(peers.h5py_stack, path)),),
    )


STACK_JOBS = (
    prepare_stack("HDF5 stack", PLAIN_STACK),
    prepare_stack("deflated HDF5 stack", DEFLATED_STACK),
    Job("`field-data check`, HDF5 stack", f"field-data check . {PLAIN_STACK} {STACK_OPTIONS}", expects="check"),
    Job("`field-data score`, HDF5 stack", f"field-data score {PLAIN_STACK}:tensor {PLAIN_STACK}:nu", expects="score"),
    Job("`tensor-diff`, deflated HDF5 stack", f"tensor-diff {DEFLATED_STACK} {PLAIN_STACK}", expects="diff"),
)

QUERIES_JOB = Job(
    "`field-data queries`",
    f"field-data queries balanced {SCHEDULE} --epochs {{epochs}} --out {RESULT}",
    expects="queries",
    answer=written_tensors,
    script=original(peers.script_queries),
    tuned=(Peer("NumPy in processes", peers.numpy_queries),),
)

WORKLOADS = (
    Workload("fields", workload.generate_files, (prepare_files("stored"), prepare_files("deflated"))),
    Workload("queries", workload.generate_queries, (QUERIES_JOB,)),
    Workload("stacks", workload.generate_stacks, STACK_JOBS),
)
