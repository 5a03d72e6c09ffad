"""Two checkpoints compared in PyTorch."""

from ..model import Task
from ..support import stand_in
from .workload import ACTUAL, ATOL, EXPECTED, RTOL


def script() -> Task:
    stand_in("compact_graph_dataset", CompactGraphDataset=None)
    from graph_validate import _tensor_stats
    from safetensors.torch import load_file

    def task() -> object:
        actual, expected = load_file(ACTUAL), load_file(EXPECTED)
        tensors = {name: _tensor_stats(actual[name], expected[name], atol=ATOL, rtol=RTOL) for name in expected}
        return {"passed": all(tensor["passed"] for tensor in tensors.values()), "tensors": tensors}

    return task


def assert_close() -> Task:
    """A bare yes or no, in the tensors' own precision."""
    import torch.testing
    from safetensors.torch import load_file

    torch.testing.assert_close(torch.ones(1), torch.ones(1))  # Its first call imports more.
    return lambda: torch.testing.assert_close(load_file(ACTUAL), load_file(EXPECTED), atol=ATOL, rtol=RTOL)
