"""Write tiny made-up datasets in the layouts that FNO, neuraloperator, PDEBench and The Well publish.

Each holds smooth random states on a square grid, and what the heat equation makes of them.
"""

from pathlib import Path

import h5py
import numpy as np
import scipy.io
import torch

HERE = Path(__file__).parent
RNG = np.random.default_rng(3)


def trajectories(count: int, steps: int, side: int) -> np.ndarray:
    """An array of the shape (count, steps, side, side)."""
    waves = np.fft.fftfreq(side, 1 / side)[:, None] ** 2 + np.fft.rfftfreq(side, 1 / side) ** 2
    spectra = np.fft.rfft2(RNG.normal(size=(count, 1, side, side)), norm="ortho")
    times = 0.1 * np.arange(1, steps + 1)[:, None, None]
    return np.fft.irfft2(spectra * np.exp(-times * waves), (side, side), norm="forward").astype(np.float32)


def main() -> None:
    u = trajectories(8, 2, 9).astype(np.float64)
    scipy.io.savemat(HERE / "fno.mat", {"coeff": u[:, 0], "sol": u[:, 1]}, do_compression=True)

    for name, count, side in (("train", 8, 8), ("test", 2, 16)):
        states = torch.from_numpy(trajectories(count, 2, side))
        torch.save({"x": states[:, 0] > 0, "y": states[:, 1].clone()}, HERE / f"{name}_{side}.pt")

    with h5py.File(HERE / "pdebench.hdf5", "w") as file:
        file["tensor"] = trajectories(6, 4, 8)
    with h5py.File(HERE / "pdebench_groups.h5", "w") as file:
        for sample in range(4):
            file.create_dataset(f"{sample:04}/data", data=np.moveaxis(trajectories(2, 3, 8), 0, -1), compression="lzf")

    (HERE / "well").mkdir(exist_ok=True)
    for name in ("a", "b"):
        with h5py.File(HERE / "well" / f"{name}.hdf5", "w") as file:
            pressure = trajectories(2, 3, 8)
            file["t0_fields/pressure"] = pressure
            file["t1_fields/velocity"] = -np.stack(np.gradient(pressure, axis=(2, 3)), -1)


if __name__ == "__main__":
    main()
