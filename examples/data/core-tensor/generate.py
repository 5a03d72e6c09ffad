"""Writes a small model's weights as PyTorch saved them, and as a port with one wrong value would."""

from pathlib import Path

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
