"""Opens inspector-log's Parquet export with DuckDB, and checks it against the CSV export.

Usage: python inspector_log_parquet.py job.parquet job.csv
"""

from __future__ import annotations

import csv
import sys

import duckdb

TEXT = {"id", "comm_name", "comm_type", "coll", "coll_algo", "coll_proto", "coll_timing_source"}
TEXT |= {"inspector_output_format_version", "git_rev", "rec_mechanism", "hostname"}


def expected_type(column: str) -> str:
    return "VARCHAR" if column in TEXT else "DOUBLE" if column.endswith("_gbs") else "BIGINT"


def as_csv(value: object) -> str:
    return "" if value is None else f"{value:.6f}" if isinstance(value, float) else str(value)


def main(parquet_path: str, csv_path: str) -> None:
    table = duckdb.read_parquet(parquet_path)
    with open(csv_path, newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)

    types = [str(column_type) for column_type in table.types]
    if table.columns != header or types != [expected_type(column) for column in header]:
        sys.exit(f"{parquet_path}: unexpected columns {table.columns} of types {types}")
    if not rows or [[as_csv(value) for value in row] for row in table.fetchall()] != rows:
        sys.exit(f"{parquet_path} and {csv_path} hold different rows, or none")
    print(f"{parquet_path}: {len(rows)} rows equal the CSV's")


if __name__ == "__main__":
    main(*sys.argv[1:])
