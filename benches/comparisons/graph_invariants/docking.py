"""A docking dataset of 0.6 GB: 40 pockets of 300 to 2,000 atoms, in 8 poses each, with edges within 6 Å."""

import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model import Facts
from ..support import scaled
from .pyg import import_torch, load_mapped

GRAPHS, LEGACY = "graphs.pt", "legacy.pt"
CUTOFF = 6.0
COMPLEXES, POSES = 40, 8
SPACING = 2.65  # One heavy atom in 18.6 Å³, as in a protein.
NUDGE_EVERY = 37

Pose = dict[str, NDArray[Any]]


def pocket(rng: np.random.Generator, atoms: int, ligand: int) -> NDArray[np.float32]:
    """A ball of jittered lattice points, rounded as in a PDB file. The innermost ones, the ligand, come last."""
    lattice = np.mgrid[-9:10, -9:10, -9:10].reshape(3, -1).T * SPACING
    nearest = np.argsort(np.square(lattice).sum(axis=1), kind="stable")
    order = np.concatenate([np.sort(nearest[ligand:atoms]), nearest[:ligand]])
    points = lattice[order] + rng.normal(0, 0.45, (atoms, 3)) + rng.uniform(-50, 50, 3)
    return np.asarray(points.round(3), dtype=np.float32)


def pose(rng: np.random.Generator, true: NDArray[np.float32], features: NDArray[np.float32], ligand: int) -> Pose:
    from scipy.spatial import KDTree

    atoms = len(true)
    positions = true.copy()
    positions[-ligand:] += rng.normal(0, 0.5, (ligand, 3)) + rng.normal(0, 0.8, 3)
    wide = positions.astype(np.float64)
    low, high = KDTree(wide).query_pairs(CUTOFF, output_type="ndarray").T
    keys = np.concatenate([low * atoms + high, high * atoms + low])
    source, target = np.divmod(np.sort(keys), atoms)
    length = np.linalg.norm(wide[source] - wide[target], axis=1)
    is_protein = (np.arange(atoms) < atoms - ligand).astype(np.float32)
    edge_columns = [length / CUTOFF, np.exp(-length / 3), is_protein[source], is_protein[target]]
    return {
        "x": features,
        "edge_index": np.stack([source, target]),
        "edge_attr": np.stack(edge_columns, axis=1).astype(np.float32),
        "pos": positions,
        "is_protein": is_protein[:, None],
        "y_true": np.linalg.norm(wide - true, axis=1, keepdims=True).astype(np.float32),
        "y_pred": positions,
        "y_grt": true,
    }


def poses(rng: np.random.Generator, complexes: int) -> Iterator[Pose]:
    for _ in range(complexes):
        atoms, ligand = int(rng.integers(300, 2001)), int(rng.integers(18, 45))
        true = pocket(rng, atoms, ligand)
        features = (rng.random((atoms, 82)) < 0.08).astype(np.float32)
        features[:, -6:] = rng.normal(size=(atoms, 6))
        for _ in range(POSES):
            yield pose(rng, true, features, ligand)


def save_graphs(rng: np.random.Generator, complexes: int) -> None:
    """torch.save takes all the graphs at once, so their tensors wait in a mapped file and not in memory."""
    torch = import_torch()
    from torch_geometric.data import Data

    with tempfile.TemporaryFile(dir=".") as spill:
        places = []
        for arrays in poses(rng, complexes):
            place = {}
            for name, array in arrays.items():
                place[name] = (array.shape, array.dtype, spill.tell())
                spill.write(array.tobytes() + bytes(-array.nbytes % 8))
            places.append(place)
        spill.flush()
        mapped = np.memmap(spill)
        graphs = []
        for number, place in enumerate(places):
            graph = Data()
            for name, (shape, dtype, offset) in place.items():
                graph[name] = torch.from_numpy(np.ndarray(shape, dtype, mapped, offset))
            graph.complex_id = f"complex{number // POSES}"
            graphs.append(graph)
        torch.save(graphs, GRAPHS)


def generate(scale: float) -> Facts:
    rng = np.random.default_rng(0)
    save_graphs(rng, scaled(COMPLEXES, scale))
    graphs = load_mapped(GRAPHS)
    nudged = graphs[::NUDGE_EVERY]
    for graph in nudged:
        # This is within the tolerance, but a comparison that reads every value sees it.
        values = graph.edge_attr.numpy()[:, 1]
        edge = rng.integers(len(values))
        values[edge] = np.nextafter(values[edge], np.float32(2))
    import_torch().save(graphs, LEGACY)
    return {
        "convert": {"num_graphs": len(graphs)},
        "validate": {
            "passed": True,
            "length_match": True,
            "num_checked": len(graphs),
            "num_inexact": len(nudged),
            "total_nodes": sum(graph.num_nodes for graph in graphs),
            "total_edges": sum(graph.num_edges for graph in graphs),
        },
    }
