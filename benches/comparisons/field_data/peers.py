"""Splits packed and queries drawn in Python. Every peer ends by writing the same file as our command."""

import math
import mmap
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from ..model import Task, read_facts
from ..support import on_every_core, require
from .workload import FIELDS, KEYS, POINTS, QUERIES, RESULT, SEED, STACK_GRID, Array, draw_queries

NPY_HEADER = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({POINTS},), }}".encode()
NPY_HEADER_START, NPY_DATA_START = 10, 128

Tensors = dict[str, Array]


def saving(compute: Callable[[], Tensors]) -> Task:
    def task() -> object:
        save_file(compute(), RESULT)
        return {}

    return task


def shared_array(shape: tuple[int, ...], dtype: type) -> Array:
    """An array that forked workers can fill."""
    memory = mmap.mmap(-1, math.prod(shape) * np.dtype(dtype).itemsize)
    return np.frombuffer(memory, dtype).reshape(shape)


def transform(targets: Array) -> Tensors:
    """The mean field, and the deviation from it, in one float64 copy."""
    centred = targets.astype(np.float64)
    mean = centred.mean(axis=0)
    centred -= mean
    centred -= centred.mean()
    centred *= centred
    return {"target_mean": mean.astype(np.float32), "target_std": np.array(np.sqrt(centred.mean()))}


def script_split(folder: str) -> Task:
    from field_utils import fit_target_transform, load_split

    count = read_facts()["files"]

    def compute() -> Tensors:
        _, *arrays = load_split(".", folder, count)
        tensors = dict(zip(KEYS, arrays, strict=True))
        mean, deviation = fit_target_transform(tensors["targets"])
        return tensors | {"target_mean": mean, "target_std": np.array(deviation)}

    return saving(compute)


def numpy_split(folder: str) -> Task:
    """Fills shared memory on every core, and compares each array's header instead of parsing it."""

    def compute() -> Tensors:
        paths = sorted(Path(folder).glob("*.npz"))
        tensors = {name: shared_array((len(paths), POINTS), np.float32) for name in KEYS}

        def read(index: int) -> None:
            with zipfile.ZipFile(paths[index]) as archive:
                for name, key in KEYS.items():
                    member = archive.read(f"{key}.npy")
                    values = np.frombuffer(member, np.float32, offset=NPY_DATA_START)
                    require(member.startswith(NPY_HEADER, NPY_HEADER_START), "an array has another type or shape")
                    require(np.isfinite(values).all(), "a value is not finite")
                    tensors[name][index] = values

        on_every_core(read, range(len(paths)))
        return tensors | transform(tensors["targets"])

    return saving(compute)


def h5py_stack(path: str) -> Task:
    import h5py

    def compute() -> Tensors:
        with h5py.File(path) as file:
            inputs = file["nu"][:].astype(np.float32).reshape(-1, STACK_GRID**2)
            targets = file["tensor"][:].astype(np.float32).reshape(-1, STACK_GRID**2)
        require(np.isfinite(inputs).all() and np.isfinite(targets).all(), "a value is not finite")
        return {"inputs": inputs, "targets": targets, "masks": np.ones_like(targets)} | transform(targets)

    return saving(compute)


def script_queries() -> Task:
    from field_utils import balanced_train_queries

    epochs = range(read_facts()["epochs"])

    def compute() -> Tensors:
        drawn = [balanced_train_queries(FIELDS, POINTS, QUERIES, SEED, epoch) for epoch in epochs]
        fields, points = zip(*drawn, strict=True)
        return {"field_indices": np.stack(fields), "coordinate_indices": np.stack(points)}

    return saving(compute)


def numpy_queries() -> Task:
    epochs = range(read_facts()["epochs"])

    def compute() -> Tensors:
        fields, points = shared_array((2, len(epochs), QUERIES), np.int64)

        def draw(epoch: int) -> None:
            fields[epoch], points[epoch] = draw_queries(epoch)

        on_every_core(draw, epochs)
        return {"field_indices": fields, "coordinate_indices": points}

    return saving(compute)
