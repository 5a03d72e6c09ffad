"""The rows of inspector-log."""

from ..model import OUT, Job, Peer, Workload, original
from . import LOGS, peers
from .workload import generate

PARQUET, METRICS = OUT / "records.parquet", OUT / "job.prom"


def parquet_totals(_report: object) -> object:
    import duckdb

    return duckdb.connect().execute(f"SELECT count(*), sum(coll_exec_time_us) FROM '{PARQUET}'").fetchall()[0]


def metrics(_report: object) -> dict[str, str]:
    return dict(line.rsplit(" ", 1) for line in METRICS.read_text().splitlines() if line)


JOBS = (
    Job(
        "`inspector-log validate`",
        f"inspector-log validate {LOGS}",
        expects="validate",
        reads=(str(LOGS),),
        script=original(peers.script),
        tuned=(Peer("msgspec", peers.typed_decoder),),
    ),
    Job(
        "`inspector-log summary`",
        f"inspector-log summary {LOGS}",
        expects="summary",
        reads=(str(LOGS),),
        script=Peer("pandas", peers.pandas_frames),
        tuned=(Peer("DuckDB", peers.duckdb_query), Peer("Polars", peers.polars_query)),
    ),
    Job("`inspector-log stragglers`", f"inspector-log stragglers {LOGS}", expects="stragglers"),
    Job("`inspector-log ranks`", f"inspector-log ranks {LOGS}", expects="ranks"),
    Job("`inspector-log compare`", f"inspector-log compare {LOGS} {LOGS}", expects="compare"),
    Job("`inspector-log report`", f"inspector-log report {LOGS} --out {OUT}/report.html", expects="report"),
    Job(
        "`inspector-log export`, Parquet",
        f"inspector-log export {LOGS} --format parquet --out {PARQUET}",
        expects="parquet",
        answer=parquet_totals,
    ),
    Job(
        "`inspector-log export`, Prometheus",
        f"inspector-log export {LOGS} --format prometheus --out {METRICS}",
        expects="prometheus",
        answer=metrics,
    ),
)

WORKLOADS = (Workload("logs", generate, JOBS),)
