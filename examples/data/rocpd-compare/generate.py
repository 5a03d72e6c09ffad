"""Write the sample profiles in this folder, and the fixtures of crates/rocpd-compare.

The runs are invented. Their files have rocprofv3's layout, less what rocpd-compare does not read.
The fixtures' expected output comes from Python's csv and statistics modules.
"""

import csv
import json
import math
import random
import sqlite3
import statistics
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parents[2] / "crates/rocpd-compare/tests/fixtures"

ELEMENTWISE = (
    "void at::native::vectorized_elementwise_kernel<4, at::native::{0}<c10::BFloat16>, std::array<char*, 3ul> >"
    "(int, at::native::{0}<c10::BFloat16>, std::array<char*, 3ul>)"
)
# Name and typical nanoseconds. A kernel's id is its index plus 1.
KERNELS = [
    ("gemm_bf16_256x128", 410_000),
    ("attention_forward", 185_000),
    (ELEMENTWISE.format("AddFunctor"), 21_000),
    (ELEMENTWISE.format("MulFunctor"), 19_000),
    ('void reduce<"sum", 64>(float const*, float*)', 52_000),
]
DIRECTIONS = {2: "MEMORY_COPY_HOST_TO_DEVICE", 3: "MEMORY_COPY_DEVICE_TO_HOST"}
AGENT_HANDLE, AGENT_NODE, AGENT_LOGICAL = 9001, 4, 2
REGISTERS = {"arch_vgpr_count": 96, "accum_vgpr_count": 16, "sgpr_count": 48}
SIZE_HEADINGS = [f"{what}_Size_{axis}" for what in ("Workgroup", "Grid") for axis in "XYZ"]

Row = dict[str, object]


@dataclass(frozen=True)
class Dispatch:
    id: int
    kernel: int
    start: int
    end: int

    @property
    def name(self) -> str:
        return KERNELS[self.kernel - 1][0]

    @property
    def correlation(self) -> int:
        return 100 + 2 * self.id

    @property
    def workgroup(self) -> list[int]:
        return [64, 2, 1]

    @property
    def grid(self) -> list[int]:
        return [4096 * self.kernel, 4 + 4 * (self.id % 2), 3]


@dataclass(frozen=True)
class Rank:
    pid: int
    init: int
    dispatches: list[Dispatch]
    host: str = "node01"
    queue: int = 7
    stream: int = 5
    scratch: int = 32
    lds: int = 1000

    @property
    def guid(self) -> str:
        return f"00000000-0000-7000-8000-{self.pid:012d}"

    @property
    def thread(self) -> int:
        return self.pid + 50

    @property
    def copies(self) -> list[tuple[int, int, int, int]]:
        """Start, end, direction and bytes."""
        last = self.dispatches[-1].end
        return [(self.init + 1_000, self.init + 61_000, 2, 1 << 20), (last + 500, last + 4_500, 3, 4096)]


def run(pid: int, steps: int, factors: Sequence[float] = (1, 1, 1, 1, 1)) -> Rank:
    """Each step launches every kernel. The clock is past 2**53, where a float would lose digits."""
    rng = random.Random(pid)
    init = 2**53 + pid * 10**9
    clock = init + 100_000
    dispatches: list[Dispatch] = []
    for _ in range(steps):
        for kernel, ((_, typical), factor) in enumerate(zip(KERNELS, factors, strict=True), 1):
            start = clock + rng.randrange(1_000, 5_000)
            clock = start + round(typical * factor * rng.uniform(0.98, 1.02))
            dispatches.append(Dispatch(len(dispatches) + 1, kernel, start, clock))
    return Rank(pid, init, dispatches)


def json_record(rank: Rank, d: Dispatch) -> Row:
    info = {
        "size": 72,
        "agent_id": {"handle": AGENT_HANDLE},
        "queue_id": {"handle": rank.queue},
        "kernel_id": d.kernel,
        "dispatch_id": d.id,
        "private_segment_size": rank.scratch,
        "group_segment_size": rank.lds,
        "workgroup_size": dict(zip("xyz", d.workgroup, strict=True)),
        "grid_size": dict(zip("xyz", d.grid, strict=True)),
    }
    return {
        "size": 184,
        "kind": 11,
        "operation": 2,
        "thread_id": rank.thread,
        "correlation_id": {"internal": d.correlation, "external": 0},
        "start_timestamp": d.start,
        "end_timestamp": d.end,
        "dispatch_info": info,
        "stream_id": {"handle": rank.stream},
    }


def write_json(path: Path, rank: Rank) -> None:
    names = ["0", *(name for name, _ in KERNELS)]
    copy_keys = ("start_timestamp", "end_timestamp", "operation", "bytes")
    process = {
        "metadata": {"node": {"hostname": rank.host}, "pid": rank.pid, "init_time": rank.init},
        "agents": [{"id": {"handle": AGENT_HANDLE}, "node_id": AGENT_NODE, "logical_node_id": AGENT_LOGICAL}],
        "kernel_symbols": [{"kernel_id": k, "formatted_kernel_name": n, **REGISTERS} for k, n in enumerate(names)],
        "callback_records": {"counter_collection": []},
        "buffer_records": {
            "kernel_dispatch": [json_record(rank, d) for d in rank.dispatches],
            "hip_api": [],
            "memory_copy": [dict(zip(copy_keys, copy, strict=True)) for copy in rank.copies],
        },
    }
    fresh(path).write_text(json.dumps({"rocprofiler-sdk-tool": [process]}, separators=(",", ":")))


def database_row(rank: Rank, d: Dispatch) -> Row:
    sizes = zip((heading.lower() for heading in SIZE_HEADINGS), d.workgroup + d.grid, strict=True)
    references = {"kernel_id": d.kernel, "agent_id": 1, "tid": 1, "region_name_id": 1, "event_id": d.id}
    values = {"id": d.id, "dispatch_id": d.id, "start": d.start, "end": d.end}
    launch = {"queue_id": rank.queue, "stream_id": rank.stream}
    segments = {"private_segment_size": rank.scratch, "group_segment_size": rank.lds}
    return {**values, **references, **launch, **segments, **dict(sizes)}


def database_tables(rank: Rank, suffix: str) -> dict[str, list[Row]]:
    tags = {"schema_version": "3", "uuid": suffix, "guid": rank.guid}
    copy_columns = ("start", "end", "name_id", "size")
    return {
        "metadata": [{"tag": tag, "value": value} for tag, value in tags.items()],
        "string": [{"id": key, "string": text} for key, text in {1: "", **DIRECTIONS}.items()],
        "info_node": [{"hostname": rank.host}],
        "info_process": [{"pid": rank.pid, "init": rank.init}],
        "info_thread": [{"tid": rank.thread}],
        "info_agent": [{"absolute_index": AGENT_NODE, "logical_index": AGENT_LOGICAL}],
        "info_queue": [{"id": rank.queue}],
        "info_kernel_symbol": [{"display_name": name, **REGISTERS} for name, _ in KERNELS],
        "event": [{"id": d.id, "stack_id": d.correlation, "correlation_id": 0} for d in rank.dispatches],
        "kernel_dispatch": [database_row(rank, d) for d in rank.dispatches],
        "memory_copy": [dict(zip(copy_columns, copy, strict=True)) for copy in rank.copies],
    }


def write_database(path: Path, ranks: Iterable[Rank]) -> None:
    with closing(sqlite3.connect(fresh(path))) as db:
        db.execute("PRAGMA page_size = 512")
        for rank in ranks:
            suffix = "_" + rank.guid.replace("-", "_")
            for table, rows in database_tables(rank, suffix).items():
                types = {c: "TEXT" if isinstance(v, str) else "INTEGER" for c, v in rows[0].items() if c != "id"}
                declared = "".join(f', "{column}" {kind}' for column, kind in types.items())
                db.execute(f"CREATE TABLE rocpd_{table}{suffix} (id INTEGER PRIMARY KEY{declared})")
                columns, values = (", ".join(form.format(c) for c in rows[0]) for form in ('"{}"', ":{}"))
                db.executemany(f"INSERT INTO rocpd_{table}{suffix} ({columns}) VALUES ({values})", rows)
        db.commit()


def csv_row(rank: Rank, d: Dispatch) -> Row:
    """The columns of `rocpd convert`."""
    return {
        "Guid": rank.guid,
        "Kind": "KERNEL_DISPATCH",
        "Agent_Id": f"Agent {AGENT_LOGICAL}",
        "Queue_Id": rank.queue,
        "Stream_Id": rank.stream,
        "Thread_Id": rank.thread,
        "Dispatch_Id": d.id,
        "Kernel_Id": d.kernel,
        "Kernel_Name": d.name,
        "Correlation_Id": d.correlation,
        "Start_Timestamp": d.start,
        "End_Timestamp": d.end,
        "Duration": d.end - d.start,
        "Lds_Block_Size": rank.lds,
        "Scratch_Size": rank.scratch,
        **dict(zip(("Vgpr_Count", "Accum_Vgpr_Count", "Sgpr_Count"), REGISTERS.values(), strict=True)),
        **dict(zip(SIZE_HEADINGS, d.workgroup + d.grid, strict=True)),
    }


def write_export(path: Path, ranks: Iterable[Rank]) -> None:
    write_table(path, [csv_row(rank, d) for rank in ranks for d in rank.dispatches])


def write_table(path: Path, rows: Sequence[Row]) -> None:
    with fresh(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_trace(path: Path, rank: Rank) -> None:
    """rocprofv3's own CSV, which rounds the LDS size up and leaves quotes inside text as they are."""
    rows = [csv_row(rank, d) | {"Lds_Block_Size": 1024} for d in rank.dispatches]
    headings = [heading for heading in rows[0] if heading not in ("Guid", "Duration")]
    lines: list[Sequence[object]] = [headings, *([row[heading] for heading in headings] for row in rows)]
    cells = ((f'"{cell}"' if isinstance(cell, str) else str(cell) for cell in line) for line in lines)
    fresh(path).write_text("".join(",".join(line) + "\n" for line in cells))


def write_counters(path: Path, rank: Rank) -> None:
    """A counter collection, which has a row for each dispatch and counter, and sizes as products."""
    rows = [
        {
            "Dispatch_Id": d.id,
            "Agent_Id": f"Agent {AGENT_LOGICAL}",
            "Process_Id": rank.pid,
            "Grid_Size": math.prod(d.grid),
            "Kernel_Name": d.name,
            "Workgroup_Size": math.prod(d.workgroup),
            "Counter_Name": counter,
            "Counter_Value": value,
            "Start_Timestamp": d.start,
            "End_Timestamp": d.end,
        }
        for d in rank.dispatches
        for counter, value in (("L2CacheHit", 95.5 - 12 * d.kernel - d.id / 8), ("SQ_WAVES", math.prod(d.grid) / 64))
    ]
    write_table(path, rows)


def write_stats(path: Path, rank: Rank) -> None:
    groups = {name: [d.end - d.start for d in rank.dispatches if d.name == name] for name, _ in KERNELS}
    total = sum(map(sum, groups.values()))
    lines = ['"Name","Calls","TotalDurationNs","AverageNs","Percentage","MinNs","MaxNs","StdDev"']
    for name, times in sorted(groups.items(), key=lambda group: -sum(group[1])):
        quoted = name.replace('"', '""')
        lines.append(
            f'"{quoted}",{len(times)},{sum(times)},{statistics.mean(times):.6f},{100 * sum(times) / total:.2f},'
            f"{min(times)},{max(times)},{statistics.stdev(times):.6f}"
        )
    fresh(path).write_text("\n".join(lines) + "\n")


def fresh(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    return path


def write_samples() -> None:
    ranks = [run(pid, steps=6) for pid in (4100, 4101)]
    for rank in ranks:
        write_json(HERE / f"base/{rank.pid}_results.json", rank)
        write_database(HERE / f"base/{rank.pid}_results.db", [rank])
    # Attention takes 30% longer, and the reduction 25% less.
    for pid in (5200, 5201):
        write_trace(HERE / f"new/{pid}_kernel_trace.csv", run(pid, steps=6, factors=(1, 1.3, 1, 1, 0.75)))
    write_counters(HERE / "counters/6300_counter_collection.csv", run(6300, steps=2))
    # Dispatch 7 ends a nanosecond late, and dispatch 23 is lost.
    damaged = [replace(d, end=d.end + (d.id == 7)) for d in ranks[0].dispatches if d.id != 23]
    write_database(HERE / "damaged.db", [replace(ranks[0], dispatches=damaged)])


def write_fixtures() -> None:
    ranks = [run(pid, steps=3) for pid in (100, 101, 102)]
    write_json(FIXTURES / "results.json", ranks[0])
    write_database(FIXTURES / "results.db", ranks[:1])
    write_trace(FIXTURES / "kernel_trace.csv", ranks[0])
    write_database(FIXTURES / "merged.db", reversed(ranks))
    write_export(FIXTURES / "v1/kernels.csv", ranks)
    write_stats(FIXTURES / "v1/kernel_stats.csv", ranks[0])


if __name__ == "__main__":
    write_samples()
    write_fixtures()
