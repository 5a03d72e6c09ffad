"""Profiles checked and compared in Python."""

import gc
import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from types import GenericAlias, SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..model import Task
from ..support import require, stand_in, struct
from .run import DIRECTIONS, IMPROVED, kernel_name
from .workload import BASE, BASE_JSON, NEW

# The script asks AMD's package for a query. This one has only the columns that the jobs need, which favours the script.
SCRIPT_QUERY = """
    SELECT dispatch_id, display_name AS name, start AS start_timestamp, end AS end_timestamp, end - start AS duration
    FROM rocpd_kernel_dispatch JOIN rocpd_info_kernel_symbol AS symbol ON symbol.id = kernel_id"""
DISPATCHES_QUERY = """
    SELECT dispatch_id, start, end, kernel_id, agent_id, queue_id, stream_id, tid, stack_id,
           private_segment_size, group_segment_size, workgroup_size_x, workgroup_size_y, workgroup_size_z,
           grid_size_x, grid_size_y, grid_size_z
    FROM rocpd_kernel_dispatch AS dispatch JOIN rocpd_event AS event ON event.id = event_id
    ORDER BY dispatch.id"""
COPIES_QUERY = "SELECT start, end, string, size FROM rocpd_memory_copy JOIN rocpd_string AS name ON name.id = name_id"
NAMES_QUERY = "SELECT id, display_name FROM rocpd_info_kernel_symbol"
DURATIONS_QUERY = "SELECT group_concat(kernel_id), group_concat(end - start) FROM rocpd_kernel_dispatch"

Durations = Mapping[str, ArrayLike]


def connect(path: str) -> sqlite3.Connection:
    return sqlite3.connect(f"file:{path}?immutable=1", uri=True)


def import_script() -> Any:
    stand_in(
        "rocpd",
        connect=lambda paths: connect(paths[0]),
        execute=sqlite3.Connection.execute,
        csv=SimpleNamespace(get_kernel_csv_query=lambda _config: SCRIPT_QUERY),
        output_config=SimpleNamespace(output_config=lambda: None),
    )
    import rocpd_duration_check

    return rocpd_duration_check


def script_check() -> Task:
    script = import_script()
    return lambda: script.test_rocpd_kernel_trace_duration(json.loads(Path(BASE_JSON).read_text()), BASE)


def document_type() -> Any:
    """The fields of the JSON that a check needs."""

    def list_of(**fields: Any) -> Any:
        return GenericAlias(list, struct(**fields))

    handle, size = struct(handle=int), struct(x=int, y=int, z=int)
    launch = struct(
        agent_id=handle,
        queue_id=handle,
        kernel_id=int,
        dispatch_id=int,
        private_segment_size=int,
        group_segment_size=int,
        workgroup_size=size,
        grid_size=size,
    )
    dispatches = list_of(
        thread_id=int,
        correlation_id=struct(internal=int),
        start_timestamp=int,
        end_timestamp=int,
        dispatch_info=launch,
        stream_id=handle,
    )
    copies = list_of(start_timestamp=int, end_timestamp=int, operation=int, bytes=int)
    processes = list_of(
        agents=list_of(id=handle, node_id=int),
        kernel_symbols=list_of(kernel_id=int, formatted_kernel_name=str),
        buffer_records=struct(kernel_dispatch=dispatches, memory_copy=copies),
    )
    return GenericAlias(dict, (str, processes))


def dispatch_row(record: Any, nodes: dict[int, int]) -> tuple[int, ...]:
    """A record of the JSON as a row of `DISPATCHES_QUERY`."""
    launch = record.dispatch_info
    workgroup, grid = launch.workgroup_size, launch.grid_size
    return (
        launch.dispatch_id,
        record.start_timestamp,
        record.end_timestamp,
        launch.kernel_id,
        nodes[launch.agent_id.handle],
        launch.queue_id.handle,
        record.stream_id.handle,
        record.thread_id,
        record.correlation_id.internal,
        launch.private_segment_size,
        launch.group_segment_size,
        workgroup.x,
        workgroup.y,
        workgroup.z,
        grid.x,
        grid.y,
        grid.z,
    )


def typed_check() -> Task:
    """Decodes only the fields that it needs, and compares them with plain scans of the tables."""
    import msgspec

    decoder = msgspec.json.Decoder(document_type())
    gc.disable()

    def task() -> None:
        (process,) = decoder.decode(Path(BASE_JSON).read_bytes())["rocprofiler-sdk-tool"]
        records, database = process.buffer_records, connect(BASE)

        nodes = {agent.id.handle: agent.node_id for agent in process.agents}
        rows = sorted(dispatch_row(record, nodes) for record in records.kernel_dispatch)
        require(rows == database.execute(DISPATCHES_QUERY).fetchall(), "the dispatches differ")
        sound_ids = {row[0] for row in rows if 0 < row[1] <= row[2]}
        require(len(sound_ids) == len(rows), "an id repeats, or a time is impossible")

        names = {symbol.kernel_id: symbol.formatted_kernel_name for symbol in process.kernel_symbols}
        require(names == dict(database.execute(NAMES_QUERY)), "the names differ")

        copies = [
            (copy.start_timestamp, copy.end_timestamp, DIRECTIONS[copy.operation], copy.bytes)
            for copy in records.memory_copy
        ]
        require(sorted(copies) == sorted(database.execute(COPIES_QUERY)), "the copies differ")

    return task


def estimates(durations: ArrayLike) -> list[tuple[float, float]]:
    """The mean and the median, each with its standard error."""
    values = np.asarray(durations)
    median, root = np.median(values), np.sqrt(len(values))
    deviation = np.median(np.abs(values - median))
    return [(values.mean(), values.std(ddof=1) / root), (median, 1.858 * deviation / root)]


def diff(load: Callable[[str], Durations]) -> None:
    """The rule of docs/rocpd-compare.md, over whatever `load` gives."""
    base, new = load(BASE), load(NEW)
    changed = set()
    for name in base:
        for (before, error), (after, new_error) in zip(estimates(base[name]), estimates(new[name]), strict=True):
            if abs(after - before) > max(0.05 * before, 1_000, 3 * np.hypot(error, new_error)):
                changed.add(name)
    require(changed == set(map(kernel_name, IMPROVED)), "other kernels changed")


def script_diff() -> Task:
    script = import_script()

    def load(path: str) -> Durations:
        durations = defaultdict(list)
        for row in script.load_kernel_rows_via_rocpd(path):
            durations[row["name"]].append(row["duration"])
        return durations

    return lambda: diff(load)


def numpy_diff() -> Task:
    """One scan, handed to NumPy as text, which is faster than fetching rows or grouping in SQL."""

    def load(path: str) -> Durations:
        database = connect(path)
        columns = database.execute(DURATIONS_QUERY).fetchone()
        kernels, durations = (np.fromstring(text, dtype=np.int64, sep=",") for text in columns)
        order = np.argsort(kernels)
        ids, firsts = np.unique(kernels[order], return_index=True)
        names = dict(database.execute(NAMES_QUERY))
        groups = np.split(durations[order], firsts[1:])
        return {names[kernel]: group for kernel, group in zip(ids.tolist(), groups, strict=True)}

    return lambda: diff(load)
