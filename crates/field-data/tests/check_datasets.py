"""Prepare datasets in the four families' layouts, and compare the result with h5py, SciPy and torch."""

import json
import subprocess
import tempfile
import zlib
from pathlib import Path

import h5py
import numpy as np
import scipy.io
import torch
from safetensors import safe_open

RNG = np.random.default_rng(0)
Arrays = dict[str, np.ndarray]


def prepare(root: Path, split: str, keys: str, *flags: str) -> Arrays:
    """The tensors of the prepared file, with the fields in their recorded shapes."""
    out = root / "out.safetensors"
    command = ["field-data", "prepare", str(root), split, "--keys", keys, "--convert", "--out", str(out), *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with safe_open(out, "numpy") as file:
        metadata = file.metadata()
        tensors = {name: file.get_tensor(name) for name in list(file.keys())}
    for name, checksum in json.loads(metadata["crc32"]).items():
        data = tensors[name].tobytes() if name in tensors else metadata[name].encode()
        assert f"{zlib.crc32(data):08x}" == checksum, name
    for role in ("input", "target"):
        tensors[f"{role}s"] = tensors[f"{role}s"].reshape(-1, *json.loads(metadata[f"{role}_shape"]))
    return tensors


def assert_holds(found: Arrays, inputs: np.ndarray, targets: np.ndarray) -> None:
    for name, expected in (("inputs", inputs), ("targets", targets)):
        np.testing.assert_array_equal(found[name], expected.astype(np.float32), strict=True)
    rows = np.ascontiguousarray(found["targets"].reshape(len(targets), -1), np.float64)
    assert found["target_std"] == (rows - rows.mean(0)).std()


def assert_normaliser(found: Arrays, offset: torch.Tensor, scale: torch.Tensor) -> None:
    np.testing.assert_allclose(found["target_offset"], offset[0].numpy(), rtol=1e-5)
    np.testing.assert_allclose(found["target_scale"], scale[0].numpy(), rtol=1e-5)


def fno(root: Path) -> None:
    u = RNG.normal(5, 1, (60, 33, 33, 8))
    for compressed in (False, True):
        scipy.io.savemat(root / "ns.mat", {"u": u}, do_compression=compressed)
        found = prepare(root, "ns.mat[3:50, ::2, ::4]", "u[..., :3],u[..., 3:7]", "--normalise-targets", "point")
        assert_holds(found, u[3:50, ::2, ::4, :3], u[3:50, ::2, ::4, 3:7])
    targets = torch.from_numpy(found["targets"])
    assert_normaliser(found, targets.mean(0, keepdim=True), targets.std(0, keepdim=True) + 1e-7)


def neuraloperator(root: Path) -> None:
    x, y = torch.from_numpy(RNG.random((300, 16, 16)) > 0.5), torch.from_numpy(RNG.normal(3, 2, (300, 2, 16, 16)))
    torch.save({"x": x, "y": y}, root / "train.pt")
    found = prepare(root, "train.pt", "x,y", "--channel-axis", "1", "--normalise-targets", "channel")
    assert_holds(found, x.numpy(), y.numpy())
    assert_normaliser(found, y.mean((0, 2, 3), keepdim=True), y.std((0, 2, 3), keepdim=True) + 1e-7)


def pdebench(root: Path) -> None:
    u = RNG.normal(size=(40, 11, 32, 32, 2)).astype(np.float32)
    with h5py.File(root / "bench.h5", "w") as file:
        file.create_dataset("density", data=u[..., 0], chunks=(3, 4, 32, 16), compression="gzip", shuffle=True)
        file.create_dataset("pressure", data=u[..., 1].astype(np.float64), chunks=(40, 1, 32, 32))
        for sample, data in enumerate(u):
            file.create_dataset(f"{sample:04}/data", data=data, compression="lzf")
    for name in ("(density+pressure)", "*/data"):
        found = prepare(root, "bench.h5[4::3, :, ::2]", f"{name}[:, :2],{name}[:, 2::4]")
        assert_holds(found, u[4::3, :2, ::2], u[4::3, 2::4, ::2])


def the_well(root: Path) -> None:
    u = RNG.normal([1, 100, 1e-3], [1, 50, 1e-6], (6, 9, 64, 48, 3)).astype(np.float32)
    for index, part in enumerate(np.split(u, 2)):
        with h5py.File(root / f"well_{index}.hdf5", "w") as file:
            file["t0_fields/p"], file["t1_fields/v"] = part[..., 0], part[..., 1:]
    keys = "(t0_fields/p+t1_fields/v)[:, :-1],(t0_fields/p+t1_fields/v)[:, 1:]"
    found = prepare(root, "well_*.hdf5", keys, "--steps-as-fields", "--normalise-targets", "well")
    assert_holds(found, u[:, :-1].reshape(-1, 64, 48, 3), u[:, 1:].reshape(-1, 64, 48, 3))
    variance, mean = torch.var_mean(torch.from_numpy(found["targets"]).double(), (0, 1, 2), False, keepdim=True)
    assert_normaliser(found, mean, variance.sqrt().clip(min=1e-4))


if __name__ == "__main__":
    for family in (fno, neuraloperator, pdebench, the_well):
        with tempfile.TemporaryDirectory() as folder:
            family(Path(folder))
        print(f"{family.__name__}: equal")
