"""Compares what `tensor-diff` reads from HDF5 and MATLAB files with what h5py and SciPy read."""

import itertools
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import scipy.io

CODES = ["b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8", "c8", "c16", "S3"]
SHAPE = (7, 5, 6)
LAYOUTS: dict[str, dict[str, Any]] = {
    "contiguous": {},
    "one_chunk": {"chunks": SHAPE},
    "chunks": {"chunks": (2, 3, 4)},
    "growing": {"chunks": (2, 3, 4), "maxshape": (None, 5, 6)},
    "growing_inside": {"chunks": (2, 3, 4), "maxshape": (7, None, 6)},
    "roomy": {"chunks": (2, 3, 4), "maxshape": (20, 9, 13)},
}
FILTERS: list[dict[str, Any]] = [
    {"compression": compression, "shuffle": shuffle, "fletcher32": checksum}
    for compression, shuffle, checksum in itertools.product([None, "gzip", "lzf"], [False, True], [False, True])
]
RNG = np.random.default_rng(0)


def values(code: str, shape: tuple[int, ...] = SHAPE) -> Any:
    """Random bits, of which half are repeats, so that compression takes hold."""
    dtype = np.dtype(code)
    raw = RNG.integers(0, 2 if dtype.kind == "b" else 256, (int(np.prod(shape)), dtype.itemsize), np.uint8)
    raw[len(raw) // 2 :] = raw[:1]
    return raw.view(dtype).reshape(shape)


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["tensor-diff", *map(str, arguments)], capture_output=True, text=True, check=False)


def require_equal(path: Path, expected: dict[str, Any]) -> None:
    # h5py notes enumerations and encodings in a dtype, which NumPy cannot save.
    plain: dict[str, Any] = {name: np.asarray(one).view(one.dtype.str) for name, one in expected.items()}
    np.savez(path.with_suffix(".npz"), **plain)
    done = run(path, path.with_suffix(".npz"), "--preset", "exact")
    assert done.returncode == 0, f"{path.name}: {done.stdout[:2000]}{done.stderr}"
    print(f"{path.name}: {len(expected)} arrays agree")


def require_as_h5py(path: Path) -> None:
    expected = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, one: expected.update({name: one[...]} if isinstance(one, h5py.Dataset) else {}))
    require_equal(path, expected)


def every_layout(file: Any) -> None:
    for code, order, (layout, options) in itertools.product(CODES, "<>", LAYOUTS.items()):
        for number, filters in enumerate(FILTERS if options else [{}]):
            file.create_dataset(f"{order}{code}/{layout}/{number}", data=values(order + code), **options, **filters)
    for code in CODES:
        file[f"scalar/{code}"] = values(code, ())
        file[f"empty/{code}"] = values(code, (0, 3))
        file.create_dataset(f"unwritten/{code}", SHAPE, code)
        compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        compact.set_layout(h5py.h5d.COMPACT)
        file.create_dataset(f"compact/{code}", data=values(code), dcpl=compact)
    for code, order in itertools.product(["b1", "u1", "u8", "i2", "i8", "f4", "f8"], "<>"):
        gaps = file.create_dataset(f"gaps/{order}{code}", SHAPE, order + code, chunks=(2, 3, 4), fillvalue=1)
        gaps[3, 1:] = values(code, (4, 6))
    file.create_dataset("shrunk", data=values("f4"), chunks=(2, 3, 4), maxshape=(None, 5, 6)).resize(3, axis=0)
    file.create_dataset("enumeration", data=[0, 5], dtype=h5py.enum_dtype({"a": 0, "b": 5}, basetype="i2"))
    file.create_dataset("many_chunks", data=values("u2", (3000, 2)), chunks=(1, 1), maxshape=(None, 2))
    file.create_dataset("large_chunks", data=values(">f4", (700, 900)), chunks=(600, 500))


def virtual(file: Any) -> None:
    layout = h5py.VirtualLayout((2,), "f4")
    layout[:] = h5py.VirtualSource("other.h5", "x", (2,))
    file.create_virtual_dataset("x", layout)


def refusals() -> Iterator[tuple[str, str, Callable[[Any], object]]]:
    def dataset(*arguments: Any, **options: Any) -> Callable[[Any], object]:
        return lambda file: file.create_dataset("x", *arguments, **options)

    yield "scaleoffset", "earliest", dataset(data=np.arange(9), scaleoffset=0)
    yield "compound", "earliest", dataset((2,), [("a", "f4"), ("b", "i2")])
    yield "long double", "earliest", dataset((2,), np.longdouble)
    yield "variable length", "earliest", dataset((2,), h5py.vlen_dtype("i4"))
    yield "reference", "earliest", dataset((2,), h5py.ref_dtype)
    yield "fill value", "earliest", dataset((2,), "f2", fillvalue=1.5)
    yield "external files", "earliest", dataset((2,), "f4", external=[("other.raw", 0, 8)])
    yield "h5py.Empty", "earliest", dataset(data=h5py.Empty("f4"))
    yield "virtual", "earliest", virtual
    yield "external link", "earliest", lambda file: file.update(x=h5py.ExternalLink("other.h5", "x"))
    yield "several axes", "v114", dataset(data=np.eye(4), chunks=(2, 2), maxshape=(None, None))
    yield "HDF5 2.0", "latest", dataset(data=np.eye(4), compression="gzip")


def check_hdf5(folder: Path) -> None:
    for name, options in {"old": {}, "new": {"libver": ("v114", "v114")}, "offset": {"userblock_size": 1024}}.items():
        with h5py.File(folder / f"{name}.h5", "w", **options) as file:
            every_layout(file)
        require_as_h5py(folder / f"{name}.h5")
    for words, version, write in refusals():
        with h5py.File(folder / "refused.h5", "w", libver=(version, "latest")) as file:
            write(file)
        done = run(folder / "refused.h5", folder / "refused.h5")
        assert done.returncode == 2 and words in done.stdout + done.stderr, f"{words}: {done}"


def numeric_variables(variables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in variables.items():
        if isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
            yield from numeric_variables({f"{name}/{field}": value[field].item() for field in value.dtype.names})
        elif not name.startswith("__"):
            yield name, value


def check_mat(folder: Path) -> None:
    arrays = {f"a_{code}": values(code) for code in CODES if code not in ("f2", "S3")}
    variables = arrays | {"scalar": 2.5, "row": values("i2", (3,)), "nested": {"inner": arrays, "x": 1}}
    for name, is_compressed in (("plain.mat", False), ("compressed.mat", True)):
        scipy.io.savemat(folder / name, variables, do_compression=is_compressed)
        expected = dict(numeric_variables(scipy.io.loadmat(folder / name)))
        # SciPy gives a logical array as bytes.
        require_equal(folder / name, {k: v.astype(bool) if k.endswith("b1") else v for k, v in expected.items()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_hdf5(Path(scratch))
        check_mat(Path(scratch))
