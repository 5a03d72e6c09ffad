"""Two runs of 250,000 dispatches, as rocprofv3 writes them. Three kernels are faster in the second."""

import json
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

from ..model import Facts
from ..support import scaled
from .run import AGENTS, CPU, DIRECTIONS, GPU, HOST, IMPROVED, LAUNCHED, WORKGROUP, Run, kernel_name, symbols

BASE_JSON, BASE, NEW = "base_results.json", "base_results.db", "new_results.db"
DISPATCHES = 250_000
LEAST_DISPATCHES = 50 * LAUNCHED  # With fewer calls, noise could decide a kernel's verdict.
NODE = 7_001
FIRST_HANDLE = 37_944  # An agent's handle in the JSON is this plus its node.

# The fields of a Dispatch fill this, by their names.
DISPATCH_JSON = (
    '{"size":184,"kind":11,"operation":2,"thread_id":%(thread)d,'
    '"correlation_id":{"internal":%(correlation)d,"external":0},"start_timestamp":%(start)d,"end_timestamp":%(end)d,'
    f'"dispatch_info":{{"size":72,"agent_id":{{"handle":{FIRST_HANDLE + GPU}}},'
    '"queue_id":{"handle":%(queue)d},"kernel_id":%(kernel)d,"dispatch_id":%(id)d,'
    '"private_segment_size":0,"group_segment_size":%(lds)d,'
    f'"workgroup_size":{{"x":{WORKGROUP},"y":1,"z":1}},'
    '"grid_size":{"x":%(grid)d,"y":1,"z":1}},"stream_id":{"handle":%(stream)d}}'
)


def json_process(run: Run, dispatches: object) -> dict[str, object]:
    agents = [
        {
            "id": {"handle": FIRST_HANDLE + agent.node},
            "type": 2 if agent.kind == "GPU" else 1,
            "node_id": agent.node,
            "logical_node_id": agent.logical,
        }
        for agent in AGENTS
    ]
    kernels = [
        {
            "size": 88,
            "kernel_id": symbol.id,
            "code_object_id": 1,
            "kernel_name": symbol.mangled,
            "group_segment_size": symbol.lds,
            "private_segment_size": 0,
            "sgpr_count": symbol.sgprs,
            "arch_vgpr_count": symbol.vgprs,
            "accum_vgpr_count": 0,
            "formatted_kernel_name": symbol.name,
            "demangled_kernel_name": f"{symbol.name} [clone .kd]",
            "truncated_kernel_name": symbol.name.split("<")[0],
        }
        for symbol in symbols()
    ]
    copies = [
        {
            "size": 128,
            "kind": 10,
            "operation": copy.direction,
            "thread_id": run.pid,
            "correlation_id": {"internal": copy.correlation, "external": 0},
            "start_timestamp": copy.start,
            "end_timestamp": copy.end,
            "dst_agent_id": {"handle": FIRST_HANDLE + GPU},
            "src_agent_id": {"handle": FIRST_HANDLE + CPU},
            "bytes": copy.size,
            "stream_id": {"handle": 0},
        }
        for copy in run.copies()
    ]
    node = {"id": 0, "hash": 0, "machine_id": f"id-{HOST}", "hostname": HOST}
    kinds = [{"kind": "NONE", "operations": []}] * 10 + [{"kind": "MEMORY_COPY", "operations": DIRECTIONS}]
    return {
        "metadata": {"node": node, "pid": run.pid, "init_time": run.init, "fini_time": run.fini, "command": ["./app"]},
        "agents": agents,
        "strings": {"buffer_records": kinds},
        "kernel_symbols": kernels,
        "summary": [],
        "callback_records": {"counter_collection": []},
        "buffer_records": {"kernel_dispatch": dispatches, "hip_api": [], "memory_copy": copies},
    }


def write_json(path: str, run: Run) -> None:
    """Streams the dispatches into the gap that the rest of the document leaves for them."""
    document = {"rocprofiler-sdk-tool": [json_process(run, dispatches=["GAP"])]}
    before, after = json.dumps(document, separators=(",", ":")).split('"GAP"')
    records = (DISPATCH_JSON % dispatch._asdict() for dispatch in run.arrivals())
    with open(path, "w") as file:
        file.write(before + next(records))
        file.writelines("," + record for record in records)
        file.write(after)


@dataclass(frozen=True)
class Table:
    """A table of schema 3. A row begins with its id. A column holds integers unless a `$` marks it as text."""

    name: str
    columns: str
    rows: Iterable[tuple[object, ...]]


def description_tables(run: Run) -> Iterator[Table]:
    owner = (NODE, run.pid)
    yield Table("string", "$string", enumerate(["", "KERNEL_DISPATCH", "MEMORY_COPY", *DIRECTIONS], 1))
    yield Table(
        "info_node",
        "hash $machine_id $system_name $hostname $release $version $hardware_name $domain_name",
        [(NODE, NODE, f"id-{HOST}", "Linux", HOST, "6.8", "1", "x86_64", "(none)")],
    )
    yield Table(
        "info_process",
        "nid ppid pid init fini start end $command $environment",
        [(run.pid, NODE, 1, run.pid, run.init, run.fini, run.init, run.fini, "./app", "{}")],
    )
    yield Table(
        "info_thread",
        "nid ppid pid tid $name start end",
        [(thread, NODE, 1, run.pid, thread, None, None, None) for thread in run.threads],
    )
    yield Table(
        "info_agent",
        "nid pid $type absolute_index logical_index type_index uuid $name",
        [(node, *owner, kind, node, logical, max(logical - 1, 0), 0, kind) for node, logical, kind in AGENTS],
    )
    yield Table("info_queue", "nid pid $name", [(queue, *owner, f"Queue {queue}") for queue in run.queues])
    yield Table("info_stream", "nid pid $name", [(stream, *owner, f"Stream {stream}") for stream in run.streams])
    yield Table(
        "info_kernel_symbol",
        "nid pid code_object_id $kernel_name $display_name group_segment_size private_segment_size "
        "sgpr_count arch_vgpr_count accum_vgpr_count",
        [(each.id, *owner, 1, each.mangled, each.name, each.lds, 0, each.sgprs, each.vgprs, 0) for each in symbols()],
    )


def record_tables(run: Run) -> Iterator[Table]:
    def event_rows() -> Iterator[tuple[object, ...]]:
        dispatches = ((2, dispatch.correlation) for dispatch in run.arrivals())
        copies = ((3, copy.correlation) for copy in run.copies())
        for event, (category, correlation) in enumerate(chain(dispatches, copies), 1):
            yield event, category, correlation, correlation, 0

    def dispatch_rows() -> Iterator[tuple[object, ...]]:
        for each in map(run.dispatch, run.ids):
            launch = (NODE, run.pid, each.thread, GPU, each.kernel, each.id, each.queue, each.stream)
            sizes = (0, each.lds, WORKGROUP, 1, 1, each.grid, 1, 1)
            yield each.id, *launch, each.start, each.end, *sizes, 1, run.swapped(each.id)

    def copy_rows() -> Iterator[tuple[object, ...]]:
        for number, copy in enumerate(run.copies(), 1):
            transfer = (copy.start, copy.end, 4 + copy.direction, GPU, 0, CPU, 0, copy.size)
            yield number, NODE, run.pid, run.pid, *transfer, None, 0, None, len(run.ids) + number

    yield Table("event", "category_id stack_id parent_stack_id correlation_id", event_rows())
    yield Table(
        "kernel_dispatch",
        "nid pid tid agent_id kernel_id dispatch_id queue_id stream_id start end "
        "private_segment_size group_segment_size workgroup_size_x workgroup_size_y workgroup_size_z "
        "grid_size_x grid_size_y grid_size_z region_name_id event_id",
        dispatch_rows(),
    )
    yield Table(
        "memory_copy",
        "nid pid tid start end name_id dst_agent_id dst_address src_agent_id src_address size "
        "queue_id stream_id region_name_id event_id",
        copy_rows(),
    )


def write_database(path: str, run: Run) -> None:
    guid = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{HOST} {run.pid} {run.init}"))
    suffix = "_" + guid.replace("-", "_")
    with closing(sqlite3.connect(path)) as database:

        def create(name: str, columns: str, values: str, rows: Iterable[tuple[object, ...]]) -> None:
            database.execute(f"CREATE TABLE rocpd_{name}{suffix} (id INTEGER PRIMARY KEY, {columns})")
            database.execute(f"CREATE VIEW rocpd_{name} AS SELECT * FROM rocpd_{name}{suffix}")
            database.executemany(f"INSERT INTO rocpd_{name}{suffix} VALUES ({values})", rows)

        tags = [("schema_version", "3"), ("uuid", suffix), ("guid", guid)]
        create("metadata", "tag TEXT, value TEXT", "NULL, ?, ?", tags)
        for table in chain(description_tables(run), record_tables(run)):
            typed = [f'"{name[1:]}" TEXT' if name[0] == "$" else f'"{name}" INTEGER' for name in table.columns.split()]
            columns = ", ".join(["guid TEXT", *typed, "extdata JSONB"])
            values = ", ".join(["?", f"'{guid}'", *["?"] * len(typed), "'{}'"])
            create(table.name, columns, values, table.rows)
        database.commit()


def generate(scale: float) -> Facts:
    count = scaled(DISPATCHES, scale, LEAST_DISPATCHES)
    base, new = Run(4_100, count), Run(5_200, count, IMPROVED)
    write_json(BASE_JSON, base)
    write_database(BASE, base)
    write_database(NEW, new)
    side = {"dispatches": count, "copies": len(list(base.copies()))}
    span = base.ends[-1] - base.starts[0]
    return {
        "check": {"passed": True, "matched": count, "left": side, "right": side},
        "diff": {
            "total": {"base_ns": base.total_ns(), "new_ns": new.total_ns()},
            "counts": {"faster": len(IMPROVED), "same": LAUNCHED - len(IMPROVED)},
            "changed": sorted(map(kernel_name, IMPROVED)),
        },
        "summary": {"dispatches": count, "total_ns": base.total_ns(), "gpus": [{"idle_ns": span - base.total_ns()}]},
    }
