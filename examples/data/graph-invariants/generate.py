"""Makes the sample graphs. Needs NumPy, torch and torch-geometric.

poses.pt      3 complexes in 3 docking poses each, with two planted faults: graph 4 lacks the reverse of an edge, and
              graph 7 has a NaN among the features of node 5
molecules.pt  6 rings, collated as an InMemoryDataset stores them; all sound
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch

if not hasattr(torch.jit, "script"):  # torch-geometric 2.8 calls it on import, and later releases of torch lack it
    vars(torch.jit)["script"] = lambda function: function

from torch_geometric.data import Data, InMemoryDataset

CUTOFF = 6.0
PROTEIN, LIGAND = 16, 3


def pose(true: Any, features: Any, rng: np.random.Generator, **values: Any) -> Any:
    """A sound docking graph in which the last LIGAND atoms have moved."""
    pos = true.clone()
    pos[-LIGAND:] += torch.from_numpy(rng.normal(0, 0.8, (LIGAND, 3))).float()
    apart = (pos.double()[:, None] - pos.double()).square().sum(2).sqrt()
    edge_index = ((apart <= CUTOFF) & (apart > 0)).nonzero().T.contiguous()
    sources, targets = edge_index
    length, kind = apart[sources, targets], (torch.arange(len(pos)) < len(pos) - LIGAND).float()
    return Data(
        x=features.clone(),
        edge_index=edge_index,
        edge_attr=torch.stack([length / CUTOFF, (-length / 3).exp(), kind[sources], kind[targets]], 1).float(),
        pos=pos,
        is_protein=kind[:, None],
        y_true=(pos.double() - true.double()).norm(dim=1, keepdim=True).float(),
        y_pred=pos.clone(),
        y_grt=true.clone(),
        **values,
    )


def poses(names: list[str], count: int, protein: int, rng: np.random.Generator) -> list[Any]:
    graphs = []
    for name in names:
        true = torch.from_numpy(rng.uniform(0, 11, (protein + LIGAND, 3)).round(3)).float()
        features = torch.from_numpy(rng.random((protein + LIGAND, 82)) < 0.08).float()
        graphs += [pose(true, features, rng, complex_id=name, pose=number) for number in range(count)]
    return graphs


def ring(size: int) -> Any:
    atoms = torch.arange(size)
    following = (atoms + 1) % size
    edge_index = torch.stack([torch.cat([atoms, following]), torch.cat([following, atoms])])
    return Data(x=torch.eye(3)[atoms % 3], edge_index=edge_index, y=torch.tensor([size % 2]), name=f"ring{size}")


def main() -> None:
    folder = Path(__file__).parent
    graphs = poses(["kinase", "protease", "receptor"], 3, PROTEIN, np.random.default_rng(0))
    kept = torch.arange(graphs[4].num_edges) != 10
    graphs[4].edge_index, graphs[4].edge_attr = graphs[4].edge_index[:, kept], graphs[4].edge_attr[kept]
    graphs[7].x[5, 40] = torch.nan
    torch.save(graphs, folder / "poses.pt")
    InMemoryDataset.save([ring(size) for size in range(3, 9)], str(folder / "molecules.pt"))


if __name__ == "__main__":
    main()
