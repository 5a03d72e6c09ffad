"""PyTorch with PyTorch Geometric, imported only where it is needed, since that takes seconds."""

from typing import Any


def import_torch() -> Any:
    import torch

    # torch_geometric 2.8 calls this decorator on import, and newer versions of torch lack it.
    vars(torch.jit).setdefault("script", lambda function: function)
    import torch_geometric  # noqa: F401

    return torch


def load_mapped(path: str) -> Any:
    """Maps a file that a generator here wrote. Changes to its tensors stay in memory."""
    return import_torch().load(path, mmap=True, weights_only=False)
