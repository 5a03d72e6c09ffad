"""Reads a compact graph dataset with NumPy and safetensors. Copy this file into your project.

    graphs = CompactGraphs("poses")
    graphs[17]["edge_index"]  # a NumPy array

It is a map-style torch Dataset as it stands, also with worker processes. For PyG:

    def to_data(graph):
        return Data(**{k: torch.from_numpy(v) if isinstance(v, np.ndarray) else v for k, v in graph.items()})

    loader = torch_geometric.loader.DataLoader(CompactGraphs("poses", to_data), batch_size=32, shuffle=True)

NumPy lacks bfloat16 and float8, so such tensors come as their bits, in uint16 or uint8.
docs/formats/compact-graphs.md describes the format.
"""

import json
import math
import struct
import zlib
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Array = NDArray[Any]
Graph = dict[str, Any]

AS_BITS = {"bfloat16": "uint16", "float8_e4m3fn": "uint8", "float8_e5m2": "uint8"}
LOW_BYTES = {"low8": "<u1", "low16": "<u2", "low32": "<u4"}
ONE, LITERAL, LENGTH = 1, 2, 3


class CompactGraphs:
    """The graphs of a compact folder, each a dict of arrays and plain values, after `transform` if one is given."""

    def __init__(self, folder: str | Path, transform: Callable[[Graph], Any] | None = None) -> None:
        self.folder, self.transform = Path(folder), transform
        manifest = json.loads((self.folder / "manifest.json").read_bytes())
        if (manifest.get("format"), manifest.get("version", 1)) != ("assay-compact-graphs", 1):
            raise ValueError(f"{folder} is not a compact graph dataset of version 1")
        self.cutoff: float = manifest["cutoff"]
        self._shards = manifest["shards"]
        self._firsts: list[int] = [0, *accumulate(shard["num_graphs"] for shard in self._shards)]
        self._indexes: dict[int, Array] = {}

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, index: int) -> Any:
        graph = self._graph(range(len(self))[index])
        return self.transform(graph) if self.transform else graph

    def _graph(self, index: int) -> Graph:
        record = self._record(index)
        start = 4 + int.from_bytes(record[:4], "little")
        header = json.loads(record[4:start])
        if header["index"] != index:
            raise ValueError(f"{self.folder}: the manifest lists the shards in the wrong order")
        base = self._graph(header["base"]) if "base" in header else {}

        graph: Graph = {}
        postponed = []
        for name, stored in header["attributes"]:
            if "value" in stored:
                graph[name] = plain_value(stored["value"])
            elif "same_as" in stored:
                graph[name] = graph[stored["same_as"]].copy()
            else:
                spec = stored["tensor"]
                data, start = record[start : start + spec["bytes"]], start + spec["bytes"]
                if "cutoff" in spec:  # it needs pos and edge_index, which may come later
                    postponed.append((name, spec, data))
                graph[name] = None if "cutoff" in spec else tensor(spec, data, base.get(name), graph)
        for name, spec, data in postponed:
            graph[name] = tensor(spec, data, base.get(name), graph)
        if "num_nodes" in header:
            graph["num_nodes"] = header["num_nodes"]
        return graph

    def _record(self, index: int) -> bytes:
        number = bisect_right(self._firsts, index) - 1
        path, row = self.folder / self._shards[number]["file"], index - self._firsts[number]
        if number not in self._indexes:
            self._indexes[number] = checked_index(path, self._shards[number])
        ends, checksums = self._indexes[number].T
        with safe_open(path, "numpy") as shard:
            record = bytes(shard.get_slice("records")[int(ends[row - 1]) if row else 0 : int(ends[row])])
        if zlib.crc32(record) != checksums[row]:
            raise ValueError(f"{path}: graph {index} was altered")
        return record


def checked_index(path: Path, entry: dict[str, Any]) -> Array:
    if path.stat().st_size != entry["bytes"]:
        raise ValueError(f"{path}: the shard was cut or replaced")
    with path.open("rb") as file:
        header = file.read(8)
        header += file.read(min(int.from_bytes(header, "little"), entry["bytes"]))
        file.seek(entry["bytes"] - 16 * entry["num_graphs"])
        index = file.read()
    if zlib.crc32(header + index) != entry["crc32"]:
        raise ValueError(f"{path}: the shard was altered")
    return np.frombuffer(index, "<u8").reshape(-1, 2)


def tensor(spec: dict[str, Any], data: bytes, base: Any, graph: Graph) -> Array:
    """Copies runs of rows from the base's tensor, and unpacks the other rows."""
    shape, axis = spec["shape"], spec.get("axis", 0)
    runs = np.frombuffer(data, "<u4", 3 * spec.get("runs", 0)).reshape(-1, 3).tolist()
    packed = data[12 * len(runs) :]
    if not runs:
        return unpack(spec, packed, shape, graph, slice(None))

    out = np.empty(shape, base.dtype)
    rows, base_rows = np.moveaxis(out, axis, 0), np.moveaxis(base, axis, 0)
    is_own = np.ones(shape[axis], bool)
    for start, base_start, length in runs:
        rows[start : start + length] = base_rows[base_start : base_start + length]
        is_own[start : start + length] = False
    own_shape = [*shape[:axis], int(is_own.sum()), *shape[axis + 1 :]]
    rows[is_own] = np.moveaxis(unpack(spec, packed, own_shape, graph, is_own), axis, 0)
    return out


def unpack(spec: dict[str, Any], packed: bytes, shape: list[int], graph: Graph, own_rows: Array | slice) -> Array:
    dtype, count = np.dtype(AS_BITS.get(spec["dtype"], spec["dtype"])), math.prod(shape)
    if spec["packing"] != "coded":
        return np.frombuffer(packed, LOW_BYTES.get(spec["packing"], dtype)).astype(dtype).reshape(shape)

    groups = np.frombuffer(packed, np.uint8, (count + 3) // 4)
    codes = np.stack([groups >> shift & 3 for shift in (0, 2, 4, 6)], axis=1).reshape(-1)[:count]
    out: Array = (codes == ONE).astype(np.float32)
    out[codes == LITERAL] = np.frombuffer(packed[len(groups) :], "<f4")
    places = np.flatnonzero(codes == LENGTH)
    if len(places):
        sources, targets = graph["edge_index"][:, own_rows][:, places // (count // shape[0])]
        x, y, z = (graph["pos"][sources].astype(np.float64) - graph["pos"][targets].astype(np.float64)).T
        out[places] = np.sqrt(x * x + y * y + z * z) / spec["cutoff"]
    return out.reshape(shape)


def plain_value(tagged: dict[str, Any]) -> Any:
    ((tag, value),) = tagged.items()
    if tag == "float":
        return struct.unpack("<d", struct.pack("<Q", value))[0]
    if tag == "dict":
        return {plain_value(key): plain_value(item) for key, item in value}
    if tag in ("list", "tuple"):
        return (list if tag == "list" else tuple)(map(plain_value, value))
    return value
