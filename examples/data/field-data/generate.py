"""Write the sample fields: smooth random states on a 16 x 16 grid, and what the heat equation makes of them.

`train` and `test` are sound. `faulty` has a NaN in one file, and a copy of a training field in another.
`predictions.npy` is a slightly wrong solver's answer for `test`.
"""

from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).parent
GRID = 16
FREQUENCIES = np.fft.fftfreq(GRID, 1 / GRID)[:, None] ** 2 + np.fft.rfftfreq(GRID, 1 / GRID) ** 2
Field = dict[str, Any]


def diffuse(state: np.ndarray, time: float) -> np.ndarray:
    spectrum = np.fft.rfft2(state.reshape(GRID, GRID)) * np.exp(-time * FREQUENCIES)
    return np.fft.irfft2(spectrum).astype(np.float32).ravel()


def field(rng: np.random.Generator) -> Field:
    state = diffuse(4 * rng.normal(size=GRID * GRID), 0.1)
    observed = (rng.random(GRID * GRID) < 0.25).astype(np.float32)
    return {"init_value": state, "last_value": diffuse(state, 0.2), "sparse_mask": observed}


def main() -> None:
    rng = np.random.default_rng(2)
    train, test, faulty = ([field(rng) for _ in range(count)] for count in (8, 3, 2))
    faulty[1]["last_value"][137] = np.nan
    faulty.append(train[5])
    for name, fields in {"train": train, "test": test, "faulty": faulty}.items():
        (HERE / name).mkdir(exist_ok=True)
        for index, arrays in enumerate(fields):
            np.savez_compressed(HERE / name / f"heat_{index:02}.npz", **arrays)
    np.save(HERE / "predictions.npy", np.stack([diffuse(arrays["init_value"], 0.19) for arrays in test]))


if __name__ == "__main__":
    main()
