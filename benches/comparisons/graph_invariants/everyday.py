"""The shapes that most datasets have: very many small graphs, or one large one. Their edges are not sorted."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model import Facts
from ..support import scaled
from .pyg import import_torch

MOLECULES, LEAKED, NETWORK = "molecules.pt", "leaked.pt", "network.pt"
MOLECULE_COUNT, NODES, LINKS = 50_000, 200_000, 2_000_000


def save_collated(path: str, arrays: dict[str, NDArray[Any]], sizes: NDArray[np.int64]) -> None:
    """Saves the first `len(sizes)` molecules as `InMemoryDataset.save` does."""
    torch = import_torch()
    from torch_geometric.data import Data

    edges = 2 * (sizes - 1)
    lengths = {"x": sizes, "edge_index": edges, "edge_attr": edges, "y": np.ones_like(sizes)}
    data, slices = {}, {}
    for name, array in arrays.items():
        bounds = np.cumulative_sum(lengths[name], include_initial=True)
        part = array[:, : bounds[-1]] if name == "edge_index" else array[: bounds[-1]]
        data[name] = torch.from_numpy(np.ascontiguousarray(part))
        slices[name] = torch.from_numpy(bounds)
    torch.save((data, slices, Data), path)


def generate_molecules(scale: float) -> Facts:
    """Trees of 8 to 39 atoms, each bond followed by its reverse. A second file repeats the first hundredth."""
    rng = np.random.default_rng(0)
    atom_kinds, bond_kinds = rng.integers(0, 6, (40, 9)), rng.integers(0, 3, (5, 3))
    sizes = rng.integers(8, 40, scaled(MOLECULE_COUNT, scale))
    child = np.concatenate([np.arange(1, size) for size in sizes])
    parent = np.maximum(child - rng.geometric(0.7, len(child)), 0)
    atoms = np.minimum(rng.geometric(0.25, sizes.sum()), 39)
    bonds = np.minimum(rng.geometric(0.6, len(child)), 4)
    forward_then_back = np.column_stack([parent, child, child, parent])
    arrays = {
        "x": atom_kinds[atoms],
        "edge_index": forward_then_back.reshape(-1, 2).T,
        "edge_attr": bond_kinds[bonds.repeat(2)],
        "y": rng.normal(size=(len(sizes), 1)).astype(np.float32),
    }
    leaked = scaled(len(sizes), 0.01)
    save_collated(MOLECULES, arrays, sizes)
    save_collated(LEAKED, arrays, sizes[:leaked])
    edges = 2 * (sizes - 1)
    spreads = [{"mean": counts.mean(), "std": counts.std()} for counts in (sizes, edges)]
    return {
        "convert": {"num_graphs": len(sizes)},
        "validate": {"passed": True, "num_checked": len(sizes), "total_edges": int(edges.sum())},
        "sizes": spreads,
        "duplicates": {"num_graphs": len(sizes) + leaked, "leaks": [{"num_leaked": leaked}]},
    }


def generate_network(scale: float) -> Facts:
    """One graph of 200,000 nodes, whose 2 million edges are followed by their reverses."""
    torch = import_torch()
    from torch_geometric.data import Data

    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    nodes = scaled(NODES, scale, least=2)
    source = rng.integers(0, nodes, scaled(LINKS, scale))
    target = (source + rng.integers(1, nodes, len(source))) % nodes
    edge_index = torch.from_numpy(np.block([[source, target], [target, source]]))
    torch.save(Data(x=torch.randn(nodes, 32), edge_index=edge_index), NETWORK)
    return {"validate": {"passed": True, "num_checked": 1, "total_edges": 2 * len(source)}}
