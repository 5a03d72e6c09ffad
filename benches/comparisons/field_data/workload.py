"""Smooth random fields and what the heat equation makes of them, and a schedule of queries."""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model import OUT, Facts
from ..support import scaled

RESULT = OUT / "result.safetensors"

FILES, GRID = 3_000, 64
POINTS = GRID * GRID
KEYS = {"inputs": "init_value", "targets": "last_value", "masks": "sparse_mask"}

STACKED_FIELDS, STACK_GRID, CHUNK_FIELDS = 1_000, 128, 4
PLAIN_STACK, DEFLATED_STACK = "plain.h5", "deflated.h5"

FIELDS, QUERIES, SEED, EPOCHS = 2_000, 65_000, 20240, 120

Array = NDArray[Any]


def describe(dtype: object, shape: tuple[int, ...], digest: str) -> str:
    return f"{dtype} {shape} {digest}"


def fingerprint(array: Array) -> str:
    return describe(array.dtype, array.shape, hashlib.sha256(array.data).hexdigest())


class Rows:
    """The fingerprints of matrices that are never in memory, taken row by row."""

    def __init__(self) -> None:
        self.count = 0
        self.latest: dict[str, Array] = {}
        self.hashes: dict[str, Any] = defaultdict(hashlib.sha256)

    def add(self, **rows: Array) -> None:
        self.count += 1
        self.latest = rows
        for name, row in rows.items():
            self.hashes[name].update(row.tobytes())

    def fingerprints(self) -> Facts:
        return {
            name: describe(row.dtype, (self.count, row.size), self.hashes[name].hexdigest())
            for name, row in self.latest.items()
        }


class PreparedSplit:
    """What `prepare` must write for the fields that are added."""

    def __init__(self, points: int) -> None:
        self.rows = Rows()
        self.sums, self.squares = np.zeros(points), np.zeros(points)

    def add(self, *fields: Array) -> dict[str, Array]:
        """Takes an input, a target and a mask, and returns them as float32 rows."""
        rows = {name: field.astype(np.float32).ravel() for name, field in zip(KEYS, fields, strict=True)}
        self.rows.add(**rows)
        self.sums += rows["targets"]
        self.squares += np.square(rows["targets"], dtype=np.float64)
        return rows

    def tensors(self) -> Facts:
        mean = self.sums / self.rows.count
        variance = self.squares / self.rows.count - mean**2
        transform = {"target_mean": fingerprint(mean.astype(np.float32)), "target_std": np.sqrt(variance.mean())}
        return self.rows.fingerprints() | transform


def diffusion(rng: np.random.Generator, grid: int) -> tuple[Array, Array]:
    """A field, before and after."""
    waves = np.fft.fftfreq(grid, 1 / grid)[:, None] ** 2 + np.fft.rfftfreq(grid, 1 / grid) ** 2
    spectrum = np.fft.rfft2(rng.normal(size=(grid, grid))) * 200 / (9 + waves)
    return np.fft.irfft2(spectrum), np.fft.irfft2(spectrum * np.exp(-0.02 * waves))


def generate_files(scale: float) -> Facts:
    """A file for each field, once stored and once deflated."""
    rng = np.random.default_rng(0)
    count = scaled(FILES, scale, least=2)
    split = PreparedSplit(POINTS)
    Path("stored").mkdir()
    Path("deflated").mkdir()
    for index in range(count):
        rows = split.add(*diffusion(rng, GRID), rng.random(POINTS) < 0.1)
        arrays: dict[str, Any] = {KEYS[name]: row for name, row in rows.items()}
        np.savez(f"stored/sample_{index:06}.npz", **arrays)
        np.savez_compressed(f"deflated/sample_{index:06}.npz", **arrays)
    return {"files": count, "prepare": split.tensors()}


def generate_stacks(scale: float) -> Facts:
    """One HDF5 file of float64 fields, as data sets are published, once plain and once deflated."""
    import h5py

    rng = np.random.default_rng(0)
    count = CHUNK_FIELDS * scaled(STACKED_FIELDS // CHUNK_FIELDS, scale)
    grid = (STACK_GRID, STACK_GRID)
    split = PreparedSplit(STACK_GRID**2)
    error_squares = target_squares = largest_error = 0.0
    with h5py.File(PLAIN_STACK, "w") as plain, h5py.File(DEFLATED_STACK, "w") as deflated:
        for name in ("nu", "tensor"):
            plain.create_dataset(name, (count, *grid), np.float64)
            deflated.create_dataset(name, (count, *grid), np.float64, chunks=(CHUNK_FIELDS, *grid), compression="gzip")
        for first in range(0, count, CHUNK_FIELDS):
            before, targets = np.stack([diffusion(rng, STACK_GRID) for _ in range(CHUNK_FIELDS)], axis=1)
            inputs = np.where(before > 0, 12.0, 3.0)
            for file in (plain, deflated):
                file["nu"][first : first + CHUNK_FIELDS] = inputs
                file["tensor"][first : first + CHUNK_FIELDS] = targets
            for pair in zip(inputs, targets, strict=True):
                split.add(*pair, np.ones(grid))
            # The job that scores takes the inputs for predictions.
            error_squares += np.square(inputs - targets).sum()
            target_squares += np.square(targets).sum()
            largest_error = max(largest_error, np.abs(inputs - targets).max())
    return {
        "prepare": split.tensors(),
        "check": {"passed": True, "splits": {PLAIN_STACK: {"count": count}}, "warnings": []},
        "score": {
            "scored_fields": count,
            "relative_l2": np.sqrt(error_squares / target_squares),
            "rmse": np.sqrt(error_squares / (count * STACK_GRID**2)),
            "max_abs": largest_error,
        },
        "diff": {"tensors": {"nu": {"exact": True}, "tensor": {"exact": True}}},
    }


def draw_queries(epoch: int) -> tuple[Array, Array]:
    """The fields and the points of one epoch, with one sort for all fields."""
    rng = np.random.default_rng(SEED + epoch)
    each, remainder = divmod(QUERIES, FIELDS)
    counts = np.full(FIELDS, each)
    counts[rng.permutation(FIELDS)[:remainder]] += 1
    fields = np.repeat(np.arange(FIELDS), counts)
    points = np.concatenate([rng.choice(POINTS, count, replace=False) for count in counts.tolist()])
    return fields, np.sort(fields * POINTS + points) % POINTS


def generate_queries(scale: float) -> Facts:
    """There is no input, only the answer."""
    rows = Rows()
    for epoch in range(scaled(EPOCHS, scale)):
        fields, points = draw_queries(epoch)
        rows.add(field_indices=fields, coordinate_indices=points)
    return {"epochs": rows.count, "queries": rows.fingerprints()}
