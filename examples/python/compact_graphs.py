"""Reads a compact graph dataset of format 1 or 2 with NumPy. Copy this file into your project.

    graphs = CompactGraphs("poses")
    graphs[17]["edge_index"]  # a NumPy array

It is a map-style torch Dataset as it stands, also with worker processes. With `to_data`, it gives PyG's graphs:

    graphs = CompactGraphs("molecules", to_data).shuffle(seed=0)
    loader = torch_geometric.loader.DataLoader(graphs[:900], batch_size=32, shuffle=True)

Graphs that were saved as a subclass of Data need that class, since it may batch them in its own way:

    graphs = CompactGraphs("pairs", functools.partial(to_data, cls=PairData))

NumPy lacks bfloat16 and float8, so such tensors come as their bits, in uint16 or uint8, until `to_data` restores them.
docs/formats/compact-graphs.md describes the formats.
"""

import copy
import functools
import importlib
import json
import math
import struct
import zlib
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]

AS_BITS = {"bfloat16": "uint16", "float8_e4m3fn": "uint8", "float8_e5m2": "uint8"}
LOW_BYTES = {"low8": "<u1", "low16": "<u2", "low32": "<u4"}
TEMPORAL = "torch_geometric.data.temporal.TemporalData"
ONE, LITERAL, LENGTH = 1, 2, 3
GRAPH_BYTES, ARRAY_BYTES = 1000, 600  # about what Python's and torch's objects take besides the elements


@dataclass
class Stored:
    """An array in the cache, and the dtype that it has in torch. A NumPy array has none."""

    array: Array
    torch_dtype: str | None


@dataclass
class Sparse:
    """A sparse tensor. The parts are named as the arguments of the function that makes it."""

    layout: str
    shape: list[int]
    coalesced: bool
    parts: dict[str, Any]


class Kept:
    """What `to_data` made of a graph. torch counts the changes in place of each tensor."""

    def __init__(self, data: Any, transform: Any) -> None:
        self.data, self.transform = data, transform
        items = (item for store in data.stores for item in (*store._mapping.values(), *vars(store).values()))
        self.versions = [(item, item._version) for item in items if hasattr(item, "_version")]

    def is_current(self, transform: Any) -> bool:
        """Whether this transform made the graph, and no tensor of it has changed since."""
        return transform is self.transform and all(tensor._version == version for tensor, version in self.versions)


@dataclass
class Entry:
    """A graph in the cache."""

    attributes: dict[str, Any]
    outline: Json
    source: str | None
    size: int = 0
    kept: Kept | None = None


class Graph(dict[str, Any]):
    """Arrays and plain values by name. Those of a HeteroData have names such as `author.x`."""

    entry: Entry

    @property
    def class_name(self) -> str | None:
        """The class that the graph was saved as, unless that is Data or HeteroData."""
        return self.entry.outline.get("class")

    @property
    def source(self) -> str | None:
        """The name of the graph's own file, or its key in a dict of graphs."""
        return self.entry.source


class CompactGraphs:
    """The graphs of a compact folder, each a `Graph`, after `transform` and then `augment`, if they are given.

    Up to `cache_bytes` of decoded blocks are kept, in each worker process. In a larger dataset, most shuffled reads
    decode a whole block. If the transform is `to_data`, its graphs are kept in the room that is left, and you get
    shallow copies of them, as from an InMemoryDataset. So give PyG's own transforms as `augment`.
    """

    def __init__(
        self,
        folder: str | Path,
        transform: Callable[[Graph], Any] | None = None,
        cache_bytes: int = 1 << 30,
        augment: Callable[[Any], Any] | None = None,
    ) -> None:
        self.folder, self.transform, self.augment = Path(folder), transform, augment
        manifest = json.loads((self.folder / "manifest.json").read_bytes())
        if manifest.get("format") != "assay-compact-graphs" or manifest.get("version", 1) not in (1, 2):
            raise ValueError(f"{folder} is not a compact graph dataset of version 1 or 2")
        self.cutoff: float = manifest["cutoff"]
        self._splits: list[Json] = manifest.get("splits", [])
        self._shards = Shards(self.folder, manifest["shards"], cache_bytes)
        self._indices: Sequence[int] = range(manifest["num_graphs"])

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, index: Any) -> Any:
        """One graph; or for a slice, a list of indices or a mask, a dataset of those graphs."""
        if isinstance(index, slice):
            return self._subset(self._indices[index])
        if not isinstance(index, int) and np.ndim(index) > 0:
            chosen = np.asarray(self._indices)[np.asarray(index)] if len(index) else np.empty(0, int)
            return self._subset(chosen.tolist())
        entry = self._shards.entry(self._indices[index])
        data = self._from_kept(entry) if may_keep(self.transform) else self._transformed(entry)
        return data if self.augment is None else self.augment(data)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def shuffle(self, seed: int | None = None) -> "CompactGraphs":
        """The same graphs in a random order."""
        return self._subset(np.random.default_rng(seed).permutation(np.asarray(self._indices, int)).tolist())

    def split(self, name: str) -> "CompactGraphs":
        """The graphs that were saved under this key of a dict, or in the file of this name."""
        ranges = [range(split["start"], split["stop"]) for split in self._splits if split["name"] == name]
        if not ranges:
            raise KeyError(f"{self.folder} has no split {name!r}")
        return self._subset([index for index in self._indices if any(index in own for own in ranges)])

    @property
    def num_node_features(self) -> int:
        return self._width("x")

    @property
    def num_edge_features(self) -> int:
        return self._width("edge_attr")

    num_features = num_node_features

    def _from_kept(self, entry: Entry) -> Any:
        if entry.kept is None or not entry.kept.is_current(self.transform):
            if entry.kept is None and not self._shards.reserve_copy(entry):
                return self._transformed(entry)
            with module("torch").inference_mode(False):  # a graph first read for evaluation may be trained on later
                entry.kept = Kept(self._transformed(entry), self.transform)
        return copy.copy(entry.kept.data)

    def _transformed(self, entry: Entry) -> Any:
        graph = Graph()
        for name, item in entry.attributes.items():
            graph[name] = item.array.copy() if type(item) is Stored else fresh(item, lambda own: own.array.copy())
        graph.entry = entry
        if self.transform is None:
            return graph
        data = self.transform(graph)
        if graph.class_name and hasattr(data, "__inc__"):
            require_class(graph.class_name, type(data))
        return data

    def _width(self, name: str) -> int:
        first = self[0]
        shape = first[name].shape if name in first else (0, 0)
        return 1 if len(shape) == 1 else int(shape[-1])

    def _subset(self, indices: Sequence[int]) -> "CompactGraphs":
        subset = copy.copy(self)
        subset._indices = indices
        return subset


def to_data(graph: Graph, cls: Any = None) -> Any:
    """The graph as PyG saved it: a Data, a HeteroData, or an object of `cls`, which must take no arguments."""
    pyg, entry, saved_class = module("torch_geometric.data"), graph.entry, graph.class_name
    types = entry.outline.get("types")
    data = (cls or (pyg.HeteroData if types else pyg.TemporalData if saved_class == TEMPORAL else pyg.Data))()
    if saved_class:
        require_class(saved_class, type(data))
    stores = {prefix(own): data[own if isinstance(own, str) else tuple(own)] for own in types} if types else None
    for name, item in graph.items():
        stored = entry.attributes.get(name)
        if type(item) is np.ndarray:
            item = to_torch(item, stored.torch_dtype if type(stored) is Stored else item.dtype.name)
        elif type(item) is not str and holds_arrays(stored):
            item = fresh(stored, lambda own: to_torch(own.array.copy(), own.torch_dtype), to_sparse)
        if stores:
            own = max((own for own in stores if name.startswith(own)), key=len, default="")
            setattr(stores[own] if own else data, name[len(own) :], item)
        elif name.startswith("_"):
            setattr(data, name, item)
        else:
            data._store._mapping[name] = item  # as unpickling does; setattr would double the time
    return data


def may_keep(transform: Any) -> bool:
    """Any other transform may be random. In a worker, each tensor that was sent on would hold a file open."""
    function = transform.func if isinstance(transform, functools.partial) else transform
    return function is to_data and module("torch.utils.data").get_worker_info() is None


@functools.cache
def module(name: str) -> Any:
    """torch and PyG are imported only once they are needed."""
    return importlib.import_module(name)


def prefix(store: str | list[str]) -> str:
    return (store if isinstance(store, str) else "__".join(store)) + "."


def to_torch(array: Array, torch_dtype: str | None) -> Any:
    if torch_dtype is None:
        return array
    torch = module("torch")
    tensor = torch.from_numpy(array)
    return tensor.view(getattr(torch, torch_dtype)) if torch_dtype in AS_BITS else tensor


def to_sparse(matrix: Sparse) -> Any:
    if matrix.layout == "torch_sparse":
        return module("torch_sparse").SparseTensor(**matrix.parts, sparse_sizes=tuple(matrix.shape), is_sorted=True)
    more = {"is_coalesced": matrix.coalesced} if matrix.layout == "sparse_coo" else {}
    make = getattr(module("torch"), f"{matrix.layout}_tensor")
    return make(*matrix.parts.values(), matrix.shape, check_invariants=True, **more)


def require_class(saved: str, given: type) -> None:
    name = saved.rpartition(".")[2]
    if all(own.__name__ != name for own in given.__mro__):
        raise TypeError(
            f"these graphs were saved as {saved}, which may batch in its own way, and not as {given.__name__}; "
            f"use functools.partial(to_data, cls={name})"
        )


def fresh(item: Any, leaf: Callable[[Stored], Any], sparse: Callable[[Sparse], Any] = lambda own: own) -> Any:
    """A copy of a cached attribute, with whatever `leaf` makes of each array."""
    if isinstance(item, Stored):
        return leaf(item)
    if isinstance(item, str):
        return item
    if isinstance(item, list | tuple):
        return type(item)(fresh(own, leaf, sparse) for own in item)
    if isinstance(item, dict):
        return {key: fresh(own, leaf, sparse) for key, own in item.items()}
    if isinstance(item, Sparse):
        return sparse(Sparse(item.layout, item.shape, item.coalesced, fresh(item.parts, leaf)))
    return item


def size_of(attributes: dict[str, Any]) -> int:
    sizes = [GRAPH_BYTES]
    fresh(attributes, lambda own: sizes.append(ARRAY_BYTES + own.array.nbytes))
    return sum(sizes)


def holds_arrays(item: Any) -> bool:
    within = item.values() if isinstance(item, dict) else item if isinstance(item, list | tuple) else ()
    return isinstance(item, Stored | Sparse) or any(map(holds_arrays, within))


class Shards:
    """Finds, checks, decodes and caches blocks. No file stays open, so it can be forked and pickled."""

    def __init__(self, folder: Path, shards: list[Json], cache_bytes: int) -> None:
        self.folder, self.shards, self.room = folder, shards, cache_bytes
        self.cache_bytes = cache_bytes
        self.firsts: list[int] = [0, *accumulate(shard["num_graphs"] for shard in shards)]
        self.indexes: dict[int, tuple[list[int], list[int], list[int]]] = {}
        self.cache: OrderedDict[int, list[Entry]] = OrderedDict()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process starts with an empty cache."""
        return Shards, (self.folder, self.shards, self.cache_bytes)

    def entry(self, index: int) -> Entry:
        number = bisect_right(self.firsts, index) - 1
        if number not in self.indexes:
            self.indexes[number] = checked_index(self.folder, self.shards[number], self.firsts[number])
        firsts = self.indexes[number][2]
        row = bisect_right(firsts, index) - 1
        first = firsts[row]
        if first in self.cache:
            self.cache.move_to_end(first)
            return self.cache[first][index - first]

        entries = self.decode(number, row)
        for entry in entries:
            entry.size = size_of(entry.attributes)
            self.room -= entry.size
        self.cache[first] = entries
        while self.room < 0 and len(self.cache) > 1:
            self.room += sum(entry.size for entry in self.cache.popitem(last=False)[1])
        return entries[index - first]

    def reserve_copy(self, entry: Entry) -> bool:
        """Counts a cached graph twice, if there is room for that."""
        if entry.size > self.room:
            return False
        self.room -= entry.size
        entry.size *= 2
        return True

    def decode(self, number: int, row: int) -> list[Entry]:
        path, (starts, checksums, firsts) = self.folder / self.shards[number]["file"], self.indexes[number]
        with path.open("rb") as file:
            file.seek(starts[row])
            block = file.read(starts[row + 1] - starts[row])
        if zlib.crc32(block) != checksums[row]:
            raise ValueError(f"{path}: graph {firsts[row]} was altered")
        if "num_blocks" not in self.shards[number]:
            return [Entry(self.record(block, firsts[row], []), {}, None)]

        streams = Streams(block, 8)
        length, stored = struct.unpack_from("<II", block)
        header = json.loads(streams.next(stored, length))
        self.require_order(header["first"], firsts[row])
        outlines = [header["outlines"][place] for place in header["graphs"]]
        if "record" in header:
            record = streams.next(header["record"]["stream"], header["record"]["bytes"])
            graphs = [self.record(record, firsts[row], outlines[0]["keys"])]
        else:
            graphs = column_graphs(header, outlines, streams)
        return list(map(Entry, graphs, outlines, header.get("sources", [None] * len(graphs))))

    def record(self, record: bytes, index: int, keys: list[Json]) -> dict[str, Any]:
        start = 4 + int.from_bytes(record[:4], "little")
        header = json.loads(record[4:start])
        self.require_order(header["index"], index)
        base = fresh(self.entry(header["base"]).attributes, lambda own: own.array) if "base" in header else {}

        graph: dict[str, Any] = {}
        dtypes: dict[str, str] = {}
        postponed = []
        for name, stored in header["attributes"]:
            if "value" in stored:
                graph[name] = plain_value(stored["value"])
            elif "same_as" in stored:
                graph[name], dtypes[name] = graph[stored["same_as"]], dtypes[stored["same_as"]]
            else:
                spec = stored["tensor"]
                data, start = record[start : start + spec["bytes"]], start + spec["bytes"]
                if "cutoff" in spec:  # it needs pos and edge_index, which may come later
                    postponed.append((name, spec, data))
                graph[name] = None if "cutoff" in spec else tensor(spec, data, base.get(name), graph)
                dtypes[name] = spec["dtype"]
        for name, spec, data in postponed:
            graph[name] = tensor(spec, data, base.get(name), graph)
        arrays = {key["name"] for key in keys if key.get("numpy")}
        graph |= {name: Stored(graph[name], None if name in arrays else dtype) for name, dtype in dtypes.items()}
        if "num_nodes" in header:
            graph["num_nodes"] = header["num_nodes"]
        return graph

    def require_order(self, found: int, expected: int) -> None:
        if found != expected:
            raise ValueError(f"{self.folder}: the manifest lists the shards in the wrong order")


def checked_index(folder: Path, entry: Json, first: int) -> tuple[list[int], list[int], list[int]]:
    """Where in the file each block starts, its checksum, and its first graph."""
    path = folder / entry["file"]
    rows, columns = (entry["num_blocks"], 3) if "num_blocks" in entry else (entry["num_graphs"], 2)
    if path.stat().st_size != entry["bytes"]:
        raise ValueError(f"{path}: the shard was cut or replaced")
    with path.open("rb") as file:
        header = file.read(8)
        header += file.read(min(int.from_bytes(header, "little"), entry["bytes"]))
        file.seek(entry["bytes"] - 8 * rows * columns)
        index = file.read()
    if zlib.crc32(header + index) != entry["crc32"]:
        raise ValueError(f"{path}: the shard was altered")
    ends, checksums, *counts = np.frombuffer(index, "<u8").reshape(rows, columns).T.tolist()
    firsts = [first + count for count in [0, *(counts[0] if counts else range(1, rows + 1))]]
    return [len(header) + end for end in [0, *ends]], checksums, firsts


# Columns, as format 2 has them.


@dataclass
class Streams:
    block: bytes
    start: int

    def next(self, stored: int, length: int) -> bytes:
        stream, self.start = self.block[self.start : self.start + stored], self.start + stored
        return stream if stored == length else zlib.decompress(stream, -zlib.MAX_WBITS)


def column_graphs(header: Json, outlines: list[Json], streams: Streams) -> list[dict[str, Any]]:
    columns: list[Iterator[Any]] = []

    def grow(tree: Json) -> Any:
        ((tag, own),) = tree.items()
        if tag in ("tensor", "numpy"):
            return next(columns[own]) if tag == "tensor" else Stored(next(columns[own]).array, None)
        if tag == "sparse":
            parts = {name: next(columns[column]) for name, column in own["parts"]}
            return Sparse(own["layout"], own["shape"], own.get("coalesced", False), parts)
        if tag == "dict":
            return {plain_value(key): grow(item) for key, item in own}
        return plain_value(own) if tag == "value" else (list if tag == "list" else tuple)(map(grow, own))

    for column in header.get("columns", []):
        ((tag, own),) = column.items()
        if tag == "tensors":
            columns.append(iter(column_tensors(own, streams)))
        else:
            columns.append(map(plain_value if tag == "values" else grow, own))

    graphs = []
    for outline, count in zip(outlines, header.get("num_nodes", [None] * len(outlines)), strict=True):
        graph = {}
        for key, column in zip(outline["keys"], outline.get("columns", []), strict=True):
            item = next(columns[column])
            graph[key["name"]] = Stored(item.array, None) if "numpy" in key else item
        graphs.append(graph if count is None else graph | {"num_nodes": count})
    return graphs


def column_tensors(column: Json, streams: Streams) -> list[Stored]:
    name, lengths = column["dtype"], iter(column.get("lengths", []))
    dtype = np.dtype(AS_BITS.get(name, name))
    shapes = [[next(lengths) if own is None else own for own in column["shape"]] for _ in range(column["count"])]
    ends = [0, *accumulate(map(math.prod, shapes))]
    if edges := column["data"].get("edges"):
        return [Stored(own, name) for own in edge_lists(edges, ends, streams)]
    size = 1 if dtype.kind in "SU" else dtype.itemsize // (2 if dtype.kind == "c" else 1)
    flat = words(column["data"], ends[-1] * dtype.itemsize // size, size, streams).view(dtype)
    name = None if dtype.kind in "SU" else name
    return [
        Stored(flat[start:end].reshape(shape), name) for (start, end), shape in zip(pairwise(ends), shapes, strict=True)
    ]


def edge_lists(packed: Json, ends: list[int], streams: Streams) -> list[Array]:
    reverses = packed.get("reverses")
    per_edge = 4 if reverses else 2
    sources, targets = (words(packed[key], ends[-1] // per_edge, 8, streams) for key in ("sources", "targets"))
    sources = sources.cumsum()
    joined = np.stack([sources, sources + targets if packed["from_source"] else targets.cumsum()]).view("<i8")
    if reverses == "next":
        joined, per_edge = np.stack([joined, joined[::-1]], axis=2).reshape(2, -1), 2
    lists = [joined[:, start // per_edge : end // per_edge] for start, end in pairwise(ends)]
    return [np.concatenate([own, own[::-1]], axis=1) for own in lists] if reverses == "second_half" else lists


def words(packed: Json, count: int, size: int, streams: Streams) -> Array:
    """`count` unsigned integers of `size` bytes."""
    ((tag, own),) = packed.items()
    if tag == "table":
        table = words(own["table"], own["rows"] * own["width"], size, streams).reshape(-1, own["width"])
        codes = words(own["codes"], count // own["width"], 4, streams).astype(np.int64)
        seen = (codes == 0).cumsum()
        rows = np.where(codes == 0, seen - 1, seen - codes if own["relative"] else codes - 1)
        return table[rows].reshape(-1)
    planes = np.zeros((count, size), np.uint8)
    for place, stored in enumerate(own):
        planes[:, place] = np.frombuffer(streams.next(stored, count), np.uint8)
    joined: Array = planes.reshape(-1).view(f"<u{size}")
    return (joined >> 1) ^ -(joined & 1) if tag == "zigzag" else joined


# Records, as format 1 has them for every graph, and format 2 for some.


def tensor(spec: Json, data: bytes, base: Any, graph: Json) -> Array:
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


def unpack(spec: Json, packed: bytes, shape: list[int], graph: Json, own_rows: Array | slice) -> Array:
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


def plain_value(tagged: Json) -> Any:
    ((tag, value),) = tagged.items()
    if tag == "float":
        return struct.unpack("<d", struct.pack("<Q", value))[0]
    if tag == "dict":
        return {plain_value(key): plain_value(item) for key, item in value}
    if tag in ("list", "tuple"):
        return (list if tag == "list" else tuple)(map(plain_value, value))
    return value
