"""Checks that compact_graphs.py returns the same bits as the Rust reader, for each compact folder given.

The binary `graph-invariants` must be on PATH.
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from compact_graphs import CompactGraphs

KINDS = {"b": "BOOL", "i": "I", "u": "U", "f": "F", "c": "C"}
AS_BITS = {"BF16": "U16", "F8_E4M3": "U8", "F8_E5M2": "U8"}


def rust_tensors(folder: str, index: int) -> dict[str, tuple[str, list[int], bytes]]:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "graph.safetensors")
        command = ["graph-invariants", "export", folder, "--index", str(index), "--out", str(out)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        tensors = safetensors.deserialize(out.read_bytes())  # type: ignore[no-untyped-call]
    return {name: (AS_BITS.get(t["dtype"], t["dtype"]), t["shape"], bytes(t["data"])) for name, t in tensors}


def rust_values(folder: str) -> list[dict[str, Any]]:
    command = ["graph-invariants", "validate", "--dataset", folder, "--schema", "pyg", "--indices", "0:"]
    report = json.loads(subprocess.run(command, check=False, capture_output=True).stdout)
    return [sample["metadata"] for sample in report["samples"]]


def described(array: np.ndarray[Any, Any]) -> tuple[str, list[int], bytes]:
    dtype = KINDS[array.dtype.kind] + ("" if array.dtype.kind == "b" else str(8 * array.itemsize))
    return dtype, list(array.shape), array.tobytes()


def as_reported(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): as_reported(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_reported(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value) or isinstance(value, int) and value.bit_length() > 64:
        return str(value)
    return value


def check(folder: str) -> None:
    graphs, values = CompactGraphs(folder), rust_values(folder)
    assert len(graphs) == len(values) > 0, folder
    for index in range(len(graphs)):
        graph = graphs[index]
        graph.pop("num_nodes", None)
        arrays = {name: described(item) for name, item in graph.items() if isinstance(item, np.ndarray)}
        assert arrays == rust_tensors(folder, index), f"{folder}: the tensors of graph {index} differ"
        plain = {name: as_reported(item) for name, item in graph.items() if name not in arrays}
        assert plain == values[index], f"{folder}: the values of graph {index} differ"
    print(f"{Path(folder).name}: {len(graphs)} graphs are the same in Python and Rust")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        check(argument)
