"""Batches from `dualrate-data epoch --stream`, as NumPy arrays, with nothing written to disk.

    arguments = ["cache/train", "--tokenizer", "tokenizer.json", "--stats", "stats.json", "--pad-id", "0"]
    for batch in batches(*arguments, "--batch-size", "8", "--epoch", str(epoch)):
        tensors = {name: torch.from_numpy(array).to(device) for name, array in batch.arrays.items()}

Needs numpy and safetensors, and the binary on the PATH.
"""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Generator
from dataclasses import dataclass
from typing import IO, Any

import safetensors.numpy
from numpy.typing import NDArray

LENGTH_BYTES = 8


@dataclass(frozen=True)
class Batch:
    arrays: dict[str, NDArray[Any]]
    samples: list[dict[str, Any]]
    """Each row's file, t, staleness and so on."""
    resume_point: dict[str, Any]
    """Saved as JSON and passed to --resume, it goes on after this batch."""


def batches(*arguments: str | os.PathLike[str], binary: str = "dualrate-data") -> Generator[Batch, None, None]:
    """This rank's batches, for the arguments of `dualrate-data epoch`.

    Rank and world size come from RANK and WORLD_SIZE, which torchrun sets. If the loader fails, this raises
    CalledProcessError rather than end the epoch early. Closing the generator stops the loader.
    """
    placement = ["--rank", os.environ.get("RANK", "0"), "--world-size", os.environ.get("WORLD_SIZE", "1")]
    command = [binary, "epoch", *arguments, *placement, "--stream"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as loader:
        assert loader.stdout is not None
        try:
            while length := int.from_bytes(read_exactly(loader.stdout, LENGTH_BYTES), "little"):
                yield parse(read_exactly(loader.stdout, length))
        except EOFError:
            raise subprocess.CalledProcessError(loader.wait(), command) from None
        except BaseException:
            loader.kill()
            raise
    if loader.returncode:
        raise subprocess.CalledProcessError(loader.returncode, command)


def read_exactly(stream: IO[bytes], length: int) -> bytes:
    data = stream.read(length)
    if len(data) < length:
        raise EOFError
    return data


def parse(data: bytes) -> Batch:
    header_end = LENGTH_BYTES + int.from_bytes(data[:LENGTH_BYTES], "little")
    metadata = json.loads(json.loads(data[LENGTH_BYTES:header_end])["__metadata__"]["dualrate"])
    return Batch(safetensors.numpy.load(data), metadata["samples"], metadata["resume_point"])
