"""Graphs checked and stored in Python. No peer reads the compact form: each maps the source, and rebuilds nothing."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model import OUT, Task
from ..support import CORES, require, stand_in
from .docking import CUTOFF, GRAPHS, LEGACY
from .everyday import MOLECULES, NETWORK
from .pyg import import_torch, load_mapped

TOLERANCE = 1e-6
SHARD_GRAPHS = 64
FIELDS = ("x", "edge_index", "edge_attr", "pos", "is_protein", "y_true", "y_pred", "y_grt")


class MappedDataset(list[Any]):
    """Stands in for the script's own dataset class, which is not public."""

    cutoff = CUTOFF

    def __init__(self, path: str, **_options: object) -> None:
        super().__init__(load_mapped(path))

    def metadata(self, _index: int) -> dict[str, object]:
        return {}


def script() -> Task:
    import_torch()
    stand_in("compact_graph_dataset", CompactGraphDataset=MappedDataset)
    from graph_validate import build_parser, validate

    arguments = build_parser().parse_args(["--compact", GRAPHS, "--legacy", LEGACY, "--indices", "0:"])
    return lambda: require(validate(arguments)["passed"], "a graph failed")


def plain_shards() -> Task:
    """Safetensors shards with no checksum and no sharing, which are as large as the source."""
    import_torch()
    from safetensors.torch import save_file

    def task() -> None:
        graphs = load_mapped(GRAPHS)
        for first in range(0, len(graphs), SHARD_GRAPHS):
            shard = enumerate(graphs[first : first + SHARD_GRAPHS])
            tensors = {f"{number}.{name}": graph[name] for number, graph in shard for name in FIELDS}
            save_file(tensors, OUT / f"{first}.safetensors")

    return task


def check_pose(graph: Any, legacy: Any) -> None:
    """The script's checks of values and of parity, written for speed."""
    arrays = [graph[name].numpy() for name in FIELDS]
    _, edges, attributes, positions, is_protein, error, predicted, true = arrays
    source, target = edges
    is_protein, error = is_protein[:, 0], error[:, 0]
    atoms = len(positions)

    keys = (source * atoms + target).astype(np.int32)
    reversed_keys = (target * atoms + source).astype(np.int32)
    require(edges.min() >= 0 and edges.max() < atoms, "an edge is out of bounds")
    require((source != target).all() and (keys[1:] > keys[:-1]).all(), "an edge is a loop, or out of order")
    require(np.array_equal(keys, np.sort(reversed_keys)), "an edge has no reverse")

    axes = positions.T.astype(np.float64, order="C")
    length = np.sqrt(sum(np.square(axis.take(source) - axis.take(target)) for axis in axes))
    require(length.max() <= CUTOFF + TOLERANCE, "an edge is too long")
    require(np.abs(attributes[:, 0] - length / CUTOFF).max() <= TOLERANCE, "an edge has the wrong length")
    require(np.array_equal(attributes[:, 2], is_protein.take(source)), "an edge has the wrong source flag")
    require(np.array_equal(attributes[:, 3], is_protein.take(target)), "an edge has the wrong target flag")

    require(np.array_equal(positions, predicted), "the prediction is not the pose")
    require((is_protein[1:] <= is_protein[:-1]).all(), "the ligand is not last")
    require(not error[is_protein > 0.5].any(), "the protein has moved")
    require(np.abs(np.linalg.norm(predicted - true, axis=1) - error).max() <= TOLERANCE, "a label is wrong")

    for name, array in zip(FIELDS, arrays, strict=True):
        other = legacy[name].numpy()
        require(np.array_equal(array, other) or np.allclose(array, other, TOLERANCE, TOLERANCE), "the files differ")


def threaded_numpy() -> Task:
    import_torch()

    def task() -> None:
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(check_pose, load_mapped(GRAPHS), load_mapped(LEGACY)))

    return task


def pyg_molecules() -> Task:
    """PyG's own checks, graph by graph."""
    import_torch().set_num_threads(1)
    from torch_geometric.data import InMemoryDataset
    from torch_geometric.utils import is_undirected

    def task() -> None:
        dataset = InMemoryDataset()
        dataset.load(MOLECULES)
        for graph in dataset:
            require(graph.validate() and not graph.has_self_loops(), "a graph is unsound")
            require(is_undirected(graph.edge_index, num_nodes=graph.num_nodes), "an edge has no reverse")

    return task


def check_edges(edges: NDArray[np.int64], nodes: Any, first_node: Any, all_nodes: int) -> None:
    """`nodes` and `first_node` are those of each edge's graph."""
    source, target = edges + first_node
    require((edges >= 0).all() and (edges < nodes).all(), "an edge is out of bounds")
    require((source != target).all(), "an edge is a loop")
    forward, backward = source * all_nodes + target, target * all_nodes + source
    require(np.array_equal(np.sort(forward), np.sort(backward)), "an edge has no reverse")


def numpy_molecules() -> Task:
    """The same checks over the collated arrays, all graphs at once. It verifies no checksum."""
    import_torch()

    def task() -> None:
        data, slices, _ = load_mapped(MOLECULES)
        require(np.array_equal(slices["edge_index"], slices["edge_attr"]), "an edge has no attributes")
        starts = slices["x"].numpy()
        edges = np.diff(slices["edge_index"].numpy())
        check_edges(data["edge_index"].numpy(), np.diff(starts).repeat(edges), starts[:-1].repeat(edges), starts[-1])

    return task


def numpy_network() -> Task:
    import_torch()

    def task() -> None:
        graph = load_mapped(NETWORK)
        require(np.isfinite(graph.x.numpy()).all(), "a feature is not finite")
        check_edges(graph.edge_index.numpy(), len(graph.x), 0, len(graph.x))

    return task


def zstd_size() -> int:
    import pyarrow

    return int(pyarrow.Codec("zstd", 3).compress(Path(MOLECULES).read_bytes()).size)


def zstd() -> Task:
    """The whole file through zstd at level 3, which gives no access to single graphs."""
    import pyarrow  # noqa: F401

    return lambda: require(zstd_size(), "nothing was compressed")
