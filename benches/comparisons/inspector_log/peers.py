"""Logs validated and summarised in Python."""

import json
from pathlib import Path
from typing import Annotated, Literal

from ..model import OUT, Task
from ..support import files_in, on_every_core, require, struct
from . import LOGS, PERCENTILES

KEYS = ["coll", "coll_msg_size_bytes", "n_ranks", "nnodes"]
VALUES = ["coll_exec_time_us", "coll_algobw_gbs", "coll_busbw_gbs"]
QUANTILES = [percent / 100 for percent in PERCENTILES]
GROUPS = 6


def script() -> Task:
    from inspector_checks import validate_inspector_log_file

    def task() -> None:
        for log in files_in(LOGS):
            require(validate_inspector_log_file(log)[0], f"{log} failed")

    return task


def typed_decoder() -> Task:
    """The script's checks as msgspec types."""
    import msgspec

    count, rate = Annotated[int, msgspec.Meta(ge=0)], Annotated[float, msgspec.Meta(ge=0)]
    record = struct(
        header=struct(id=str, rank=int, n_ranks=int, nnodes=int),
        metadata=struct(
            inspector_output_format_version=str, rec_mechanism=str, dump_timestamp_us=int, hostname=str, pid=int
        ),
        coll_perf=struct(
            coll=str,
            coll_sn=int,
            coll_msg_size_bytes=count,
            coll_exec_time_us=count,
            coll_timing_source=Literal["kernel_gpu", "kernel_cpu", "collective_cpu"],
            coll_algobw_gbs=rate,
            coll_busbw_gbs=rate,
        ),
    )
    decoder = msgspec.json.Decoder(record)
    return lambda: on_every_core(lambda log: decoder.decode_lines(log.read_bytes()), files_in(LOGS))


def require_all_groups(found: int) -> None:
    require(found == GROUPS, f"there are {found} groups, not {GROUPS}")


def pandas_frames() -> Task:
    """The route of NCCL's example exporter: json.loads, then a DataFrame and a Parquet file for each log."""
    import pandas as pd
    import pyarrow.parquet  # noqa: F401

    def convert(log: Path) -> None:
        records = map(json.loads, log.read_text().splitlines())
        rows = [record["header"] | record["coll_perf"] | record["metadata"] for record in records]
        pd.DataFrame(rows).to_parquet(OUT / f"{log.stem}.parquet")

    def task() -> None:
        on_every_core(convert, files_in(LOGS))
        groups = pd.read_parquet(OUT, columns=KEYS + VALUES).groupby(KEYS)[VALUES]
        require_all_groups(len(groups.describe(percentiles=QUANTILES)))

    return task


def duckdb_query() -> Task:
    """Reads only the fields that it needs, and validates nothing."""
    import duckdb

    statistics = [
        f"min({value}), max({value}), avg({value}), stddev_samp({value}), quantile_cont({value}, {QUANTILES})"
        for value in VALUES
    ]
    query = f"""
        SELECT {", ".join(KEYS)}, count(*), {", ".join(statistics)}
        FROM (SELECT header.*, coll_perf.* FROM read_ndjson('{LOGS}/*.log', columns = {{
            header: 'STRUCT(n_ranks INT, nnodes INT)',
            coll_perf: 'STRUCT(coll VARCHAR, coll_msg_size_bytes BIGINT, coll_exec_time_us BIGINT,
                               coll_algobw_gbs DOUBLE, coll_busbw_gbs DOUBLE)'}}))
        GROUP BY ALL"""
    connection = duckdb.connect()
    return lambda: require_all_groups(len(connection.execute(query).fetchall()))


def polars_query() -> Task:
    """Reads only the fields that it needs, and validates nothing."""
    import polars as pl

    header = pl.Struct({"n_ranks": pl.Int32, "nnodes": pl.Int32})
    performance = pl.Struct(
        {
            "coll": pl.String,
            "coll_msg_size_bytes": pl.Int64,
            "coll_exec_time_us": pl.Int64,
            "coll_algobw_gbs": pl.Float64,
            "coll_busbw_gbs": pl.Float64,
        }
    )
    values = pl.col(VALUES)
    statistics = [values.min(), values.max(), values.mean(), values.std()]
    statistics += [values.quantile(quantile, "linear") for quantile in QUANTILES]
    columns = [statistic.name.suffix(f"_{number}") for number, statistic in enumerate(statistics)]

    def task() -> None:
        records = pl.scan_ndjson(files_in(LOGS), schema={"header": header, "coll_perf": performance})
        groups = records.unnest("header", "coll_perf").group_by(KEYS)
        require_all_groups(len(groups.agg(pl.len(), *columns).collect()))

    return task
