"""Writes two samples, each as PyTorch saved it and as a port with one planted fault would.

The first is a small model's weights. The second is the activations of a model of twelve blocks.
"""

from pathlib import Path

import numpy as np
import numpy.typing as npt
import torch
from safetensors.torch import save_file

HERE = Path(__file__).parent

torch.manual_seed(0)
weights = {
    "encoder.weight": torch.randn(16, 8),
    "encoder.bias": torch.randn(16),
    "decoder.weight": torch.randn(16, 4).T,
    "decoder.bias": torch.randn(4).bfloat16(),
}
torch.save({f"module.{name}": tensor for name, tensor in weights.items()}, HERE / "original.pt")

port = {name: tensor.contiguous() * (1 + 2e-7) for name, tensor in weights.items()}
port["decoder.weight"][2, 11] *= -1  # the planted fault
save_file(port, HERE / "port.safetensors")

WIDTH, BLOCKS, FAULTY_BLOCK = 8, 12, 2
Array = npt.NDArray[np.float32]

tokens = torch.randn(4, WIDTH)
matrices = [torch.randn(WIDTH, WIDTH) / WIDTH**0.5 for _ in range(BLOCKS)]

activations: dict[str, torch.Tensor | float] = {}
hidden = tokens
for block, matrix in enumerate(matrices):
    activations[f"h.{block}.ln"] = normed = torch.nn.functional.layer_norm(hidden, [WIDTH])
    activations[f"h.{block}.out"] = hidden = hidden + torch.nn.functional.gelu(normed @ matrix, approximate="tanh")
activations["loss"] = hidden.square().mean().item()
torch.save(activations, HERE / "activations.pt")


def layer_norm(values: Array, epsilon: float) -> Array:
    centred = values - values.mean(-1, keepdims=True)
    return np.asarray(centred / np.sqrt(centred.var(-1, keepdims=True) + epsilon), np.float32)


def gelu(values: Array) -> Array:
    return np.asarray(values / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (values + 0.044715 * values**3))), np.float32)


ported: dict[str, Array] = {}
state = tokens.numpy()
for block, matrix in enumerate(matrices):
    epsilon = 1e-3 if block == FAULTY_BLOCK else 1e-5  # the planted fault
    ported[f"blocks.{block}.ln"] = scaled = layer_norm(state, epsilon)
    ported[f"blocks.{block}.out"] = state = state + gelu(scaled @ matrix.numpy())
save_file({name: torch.from_numpy(values) for name, values in ported.items()}, HERE / "port_activations.safetensors")
