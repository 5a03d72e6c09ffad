"""Simulates two runs of a small training job and writes their Inspector logs beside this script.

healthy/     2 hosts x 4 GPUs, tensor-parallel within a host and data-parallel across hosts
slow/        the same job, but node-b pid 4202 computes 1.5 ms longer from its 10th step on
damaged.log  a few records, of which the third claims a rank that does not exist and the last is cut off
"""

from __future__ import annotations

import gzip
import json
import random
import string
from dataclasses import dataclass, field
from pathlib import Path

MIB = 1 << 20
GPUS = 4
START_US = 1_780_000_000_000_000


@dataclass
class Process:
    host: str
    pid: int
    clock_us: float = START_US
    lines: list[str] = field(default_factory=list)


@dataclass
class Communicator:
    id: str
    name: str
    ranks: list[Process]
    next_sn: dict[str, int] = field(default_factory=dict)

    def collective(self, op: str, size: int, transfer_us: float) -> None:
        """The transfer starts when the last rank has arrived, and all ranks end together."""
        sn = self.next_sn.get(op, 0)
        self.next_sn[op] = sn + 1
        end_us = max(process.clock_us for process in self.ranks) + transfer_us
        for rank, process in enumerate(self.ranks):
            time_us, process.clock_us = round(end_us - process.clock_us), end_us
            process.lines.append(self.line(rank, op, sn, size, time_us))

    def line(self, rank: int, op: str, sn: int, size: int, time_us: int) -> str:
        n, process = len(self.ranks), self.ranks[rank]
        buffers, bus_factor = (1, 2 * (n - 1) / n) if op == "AllReduce" else (n, (n - 1) / n)
        algobw = size * buffers / time_us / 1000
        nodes = len({member.host for member in self.ranks})
        record = {
            "header": {"id": self.id, "comm_name": self.name, "rank": rank, "n_ranks": n, "nnodes": nodes},
            "metadata": {
                "inspector_output_format_version": "v4.0",
                "git_rev": "0000000",
                "rec_mechanism": "nccl_profiler_interface",
                "dump_timestamp_us": round(process.clock_us) + 200,
                "hostname": process.host,
                "pid": process.pid,
            },
            "coll_perf": {
                "coll": op,
                "coll_sn": sn,
                "coll_msg_size_bytes": size,
                "coll_exec_time_us": time_us,
                "coll_timing_source": "kernel_gpu",
                "coll_algobw_gbs": round(algobw, 6),
                "coll_busbw_gbs": round(algobw * bus_factor, 6),
            },
        }
        return json.dumps(record, separators=(",", ":")) + "\n"


def simulate(seed: int, hosts: list[str], steps: int, slow_pid: int | None) -> list[Process]:
    rng = random.Random(seed)
    grid = [[Process(host, 4100 + 100 * index + gpu) for gpu in range(GPUS)] for index, host in enumerate(hosts)]
    processes = [process for on_host in grid for process in on_host]

    def communicator(name: str, ranks: list[Process]) -> Communicator:
        return Communicator(hex(rng.getrandbits(56)), name, ranks)

    def run(communicators: list[Communicator], op: str, size: int, typical_us: float) -> None:
        for one in communicators:
            one.collective(op, size, typical_us * rng.uniform(0.95, 1.08))

    tensor = [communicator(f"tp-{index}", on_host) for index, on_host in enumerate(grid)]
    data = [communicator(f"dp-{gpu}", [on_host[gpu] for on_host in grid]) for gpu in range(GPUS)]
    for step in range(steps):
        for process in processes:
            is_slow = process.pid == slow_pid and step >= 10
            process.clock_us += rng.uniform(20_000, 20_120) + (1500 if is_slow else 0)
        run(tensor, "AllReduce", 64 * MIB, 620)
        run(tensor, "AllReduce", 8 * MIB, 110)
        run(data, "ReduceScatter", 16 * MIB, 1500)
        run(data, "AllGather", 16 * MIB, 1400)
    return processes


def save(processes: list[Process], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for process in processes:
        text = "".join(process.lines).encode()
        (folder / f"{process.host}-pid{process.pid}.log.gz").write_bytes(gzip.compress(text, mtime=0))


def main() -> None:
    here = Path(__file__).parent
    hosts = [f"node-{letter}" for letter in string.ascii_lowercase[:2]]
    healthy = simulate(seed=1, hosts=hosts, steps=60, slow_pid=None)
    save(healthy, here / "healthy")
    save(simulate(seed=2, hosts=hosts, steps=60, slow_pid=4202), here / "slow")

    lines = healthy[0].lines[:6]
    lines[2] = lines[2].replace('"rank":0', '"rank":7')
    lines[5] = lines[5][:250]
    (here / "damaged.log").write_text("".join(lines))


if __name__ == "__main__":
    main()
