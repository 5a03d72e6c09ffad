"""Checkpoints of a small transformer, 0.3 GB each, in which every tensor differs a little."""

import json
import math
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

from ..model import Facts
from ..support import scaled

ACTUAL, EXPECTED, PORT = "actual.safetensors", "expected.safetensors", "port.safetensors"
ATOL, RTOL = 1e-4, 2e-2
STRICT_ATOL = 1e-5
WIDTH, LAYERS, VOCABULARY = 768, 12, 32_000
# Only the embedding has more rows, and is written in pieces.
BLOCK_ROWS = 4 * WIDTH
ITEM_BYTES = {"F32": 4, "BF16": 2}


@dataclass(frozen=True)
class Weight:
    name: str
    dtype: str
    shape: tuple[int, ...]

    def ported(self) -> "Weight":
        """The weight as a port to another framework has it: renamed and transposed."""
        return replace(self, name=self.name.replace("layers", "blocks"), shape=self.shape[::-1])


@dataclass
class Difference:
    """The running sums of one weight's comparison."""

    count: int = 0
    largest: float = 0
    total: float = 0
    squares: float = 0
    expected_squares: float = 0
    beyond_strict: int = 0

    def add(self, actual: Any, expected: Any) -> None:
        apart = (actual.double() - expected.double()).abs()
        self.count += apart.numel()
        self.largest = max(self.largest, apart.max().item())
        self.total += apart.sum().item()
        self.squares += apart.square().sum().item()
        self.expected_squares += expected.double().square().sum().item()
        self.beyond_strict += (apart > STRICT_ATOL).sum().item()

    def passing(self) -> Facts:
        return {"passed": True, "exact": False, "max_abs": self.largest, "mean_abs": self.total / self.count}

    def relative(self) -> Facts:
        return {"relative_l2": math.sqrt(self.squares / self.expected_squares)}

    def failing(self) -> Facts:
        return {"passed": False, "mismatches": self.beyond_strict, **self.relative()}


def layer(number: int) -> list[Weight]:
    return [
        Weight(f"layers.{number}.norm", "F32", (WIDTH,)),
        Weight(f"layers.{number}.attention", "F32", (4 * WIDTH, WIDTH)),
        Weight(f"layers.{number}.up", "BF16", (4 * WIDTH, WIDTH)),
        Weight(f"layers.{number}.down", "BF16", (WIDTH, 4 * WIDTH)),
    ]


def start_checkpoint(path: str, weights: list[Weight]) -> BinaryIO:
    """Writes a safetensors header. The library would need all the tensors in memory."""
    entries, offset = {}, 0
    for weight in weights:
        end = offset + math.prod(weight.shape) * ITEM_BYTES[weight.dtype]
        entries[weight.name] = {"dtype": weight.dtype, "shape": weight.shape, "data_offsets": [offset, end]}
        offset = end
    header = json.dumps(entries).encode()
    header += b" " * (-len(header) % 8)
    file = open(path, "wb")
    file.write(len(header).to_bytes(8, "little") + header)
    return file


def generate(scale: float) -> Facts:
    import torch

    def write(file: BinaryIO, block: torch.Tensor) -> None:
        file.write(block.contiguous().view(torch.uint8).numpy().data)

    torch.manual_seed(0)
    layers = [weight for number in range(scaled(LAYERS, scale)) for weight in layer(number)]
    weights = [Weight("embedding", "F32", (scaled(VOCABULARY, scale), WIDTH)), *layers]
    differences = {weight.name: Difference() for weight in weights}
    with (
        start_checkpoint(ACTUAL, weights) as actual_file,
        start_checkpoint(EXPECTED, weights) as expected_file,
        start_checkpoint(PORT, [weight.ported() for weight in layers]) as port_file,
    ):
        for weight in weights:
            dtype = torch.float32 if weight.dtype == "F32" else torch.bfloat16
            rows, *columns = weight.shape
            for first in range(0, rows, BLOCK_ROWS):
                values = torch.randn(min(BLOCK_ROWS, rows - first), *columns) * 0.02
                noise = (torch.rand_like(values) - 0.5) * ATOL
                actual, expected = (values + noise).to(dtype), values.to(dtype)
                differences[weight.name].add(actual, expected)
                write(actual_file, actual)
                write(expected_file, expected)
                if weight in layers:
                    write(port_file, actual.t())

    passing = {name: difference.passing() for name, difference in differences.items()}
    return {
        "diff": {"passed": True, "tensors": passing},
        "relative": {"passed": True, "tensors": {name: each.relative() for name, each in differences.items()}},
        "failing": {"passed": False, "tensors": {name: each.failing() for name, each in differences.items()}},
        "port": {"passed": True, "tensors": {weight.name: passing[weight.name] for weight in layers}},
        "list": {"tensors": {weight.name: {"shape": weight.shape} for weight in weights}},
    }
