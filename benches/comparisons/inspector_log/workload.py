"""The logs of a healthy training job on 64 GPUs, 200 MB in all."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..model import Facts
from ..support import scaled
from . import LOGS, PERCENTILES

HOSTS, GPUS, STEPS = 8, 8, 1100
PROCESSES = HOSTS * GPUS
LEAST_STEPS = 30  # Ranks with under 20 collectives are not judged.
MIB = 1 << 20
LINE = (
    '{"header":{"id":"0x%x","comm_name":"%s","rank":%d,"n_ranks":%d,"nnodes":%d},'
    '"metadata":{"inspector_output_format_version":"v4.0","git_rev":"73cf112",'
    '"rec_mechanism":"nccl_profiler_interface","dump_timestamp_us":%d,"hostname":"%s","pid":%d},'
    '"coll_perf":{"coll":"%s","coll_sn":%d,"coll_msg_size_bytes":%d,"coll_exec_time_us":%d,'
    '"coll_timing_source":"kernel_gpu","coll_algobw_gbs":%.6f,"coll_busbw_gbs":%.6f}}\n'
)


@dataclass(frozen=True)
class Group:
    """A kind of communicator."""

    name: str
    ranks: int
    nodes: int


TENSOR, DATA, WORLD = Group("tp", GPUS, 1), Group("dp", HOSTS, HOSTS), Group("world", PROCESSES, HOSTS)


@dataclass(frozen=True)
class Collective:
    group: Group
    op: str
    size: int
    typical_us: int

    def figures(self, times: NDArray[np.int64]) -> NDArray[np.float64]:
        """A row for each time: itself, the algorithm's bandwidth and the bus's."""
        ranks = self.group.ranks
        moved, passes = (self.size, 2) if self.op == "AllReduce" else (self.size * ranks, 1)
        algorithm = moved / 1e3 / times
        bus = algorithm * passes * (ranks - 1) / ranks
        return np.column_stack([times, algorithm, bus]).round(6)


TRAINING_STEP = (
    Collective(TENSOR, "AllGather", 18 * MIB, 430),
    Collective(TENSOR, "ReduceScatter", 18 * MIB, 450),
    Collective(TENSOR, "AllReduce", 64 * MIB, 330),
    Collective(DATA, "ReduceScatter", 13 * MIB, 2300),
    Collective(DATA, "AllGather", 13 * MIB, 2200),
    Collective(WORLD, "AllReduce", 16384, 70),
)


def write_log(process: int, times: NDArray[np.int64]) -> None:
    """`times` has a row for each step, and a column for each collective."""
    host, gpu = divmod(process, GPUS)
    hostname, pid = f"gpu-node-{host:03}", 210_000 + 37 * process
    id_and_rank = {
        TENSOR: (0xA1C3E07AA31D00 + host, gpu),
        DATA: (0x5B27F09BC42E00 + gpu, host),
        WORLD: (0xE62D0DAA97644A, process),
    }
    clocks = 1_780_000_000_000_000 + np.cumsum(9000 + times).reshape(times.shape)
    lines = [""] * times.size
    for column, collective in enumerate(TRAINING_STEP):
        group = collective.group
        communicator, rank = id_and_rank[group]
        header = (communicator, group.name, rank, group.ranks, group.nodes)
        rows = zip(clocks[:, column].tolist(), collective.figures(times[:, column]).tolist(), strict=True)
        lines[column :: len(TRAINING_STEP)] = [
            LINE % (*header, clock, hostname, pid, collective.op, step, collective.size, *figures)
            for step, (clock, figures) in enumerate(rows)
        ]
    (LOGS / f"{hostname}-pid{pid}.log").write_text("".join(lines))


def summarise(collective: Collective, times: NDArray[np.int64]) -> Facts:
    summary: Facts = {"op": collective.op, "size": collective.size, "count": len(times)}
    for name, values in zip(("exec_time_us", "algobw_gbs", "busbw_gbs"), collective.figures(times).T, strict=True):
        summary[name] = {"min": values.min(), "max": values.max(), "mean": values.mean(), "std": values.std(ddof=1)}
        summary[name] |= {f"p{percent}": np.percentile(values, percent) for percent in PERCENTILES}
    return summary


def generate(scale: float) -> Facts:
    rng = np.random.default_rng(0)
    noise = rng.lognormal(0, 0.25, (PROCESSES, scaled(STEPS, scale, LEAST_STEPS), len(TRAINING_STEP)))
    times = (noise * [collective.typical_us for collective in TRAINING_STEP]).astype(np.int64)
    LOGS.mkdir()
    for process in range(PROCESSES):
        write_log(process, times[process])

    groups = [summarise(collective, times[..., column].ravel()) for column, collective in enumerate(TRAINING_STEP)]
    groups.sort(key=lambda group: (group["op"], group["size"]))
    summary = {"records": times.size, "groups": groups}
    stragglers = {"passed": True, "judged_ranks": 3 * PROCESSES}
    ranks = {"passed": True, "checked_communicators": HOSTS + GPUS + 1}
    return {
        "validate": {"passed": True, "files": PROCESSES, "records": times.size, "bandwidth_mismatches": 0},
        "summary": summary,
        "stragglers": stragglers,
        "ranks": ranks,
        "compare": {"unchanged": [{"ratio": 1.0, "base_us": group["exec_time_us"]["p50"]} for group in groups]},
        "report": {"summary": summary, "stragglers": stragglers, "ranks": ranks},
        "parquet": [times.size, int(times.sum())],
        "prometheus": {"inspector_log_records": str(times.size), "inspector_log_processes": str(PROCESSES)},
    }
