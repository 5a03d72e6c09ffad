"""Writes the sample data beside this script: bouncing balls, and a small tokenizer for their text.

Needs numpy and tokenizers. `faulty/` is a cache with two planted faults.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

HERE = Path(__file__).resolve().parent
FRAMES, DT, GRAVITY = 16, 1 / 60, -981.0
FLOOR = {"type": "segment", "p1": {"x": 10.0, "y": 50.0}, "p2": {"x": 790.0, "y": 50.0}}
MATERIAL = {"mass": 1.5, "friction": 0.4, "elasticity": 0.8}
QWEN_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
CORPUS = """Scene: 3 balls bounce on a floor.
Gravity: (0.0, -981.0)
Timestep: 0.01667
Type: bounce
Static: seg (10,50)-(790,50)
Frame 1: Frame 1: All objects are in motion. All objects are at rest. 2 of 3 objects are moving.
  obj_0: pos=(1.0, -2.0), vel=(-3.0, 4.0), a=-5.0, av=6.0
  obj_1: pos=(-1.0, 2.0), vel=(3.0, -4.0)

Predict next frame:"""


def simulate(rng: np.random.Generator, count: int) -> NDArray[np.float64]:
    """States of shape frames x balls x 6. Every other ball spins."""
    state = np.zeros((count, 6))
    state[:, :2] = rng.uniform((100, 55), (700, 120), (count, 2))
    state[:, 2:4] = rng.normal(0, 120, (count, 2))
    state[::2, 5] = rng.normal(0, 8, len(state[::2]))
    states = np.empty((FRAMES, count, 6))
    for frame in states:
        state[:, 3] += GRAVITY * DT
        state[:, [0, 1, 4]] += state[:, [2, 3, 5]] * DT
        state[(state[:, 1] < 50) & (state[:, 3] < 0), 2:] *= (0.9, -0.8, 1.0, 0.7)
        frame[:] = state
    return states.round(4)


def records(states: NDArray[np.float64]) -> list[dict[str, Any]]:
    count = states.shape[1]
    header = {
        "type": "scene_header",
        "description": f"{count} balls bounce on a floor.",
        "gravity": {"x": 0.0, "y": GRAVITY},
        "timestep": DT,
        "objects": [{"id": i, "type": "circle", "material": MATERIAL, "radius": 8 + i} for i in range(count)],
        "scenario_type": "bounce",
        "static_geometry": [FLOOR],
    }
    frames = [
        {
            "frame": number,
            "description": f"Frame {number}: All objects are in motion.",
            "objects": [ball(i, *state) for i, state in enumerate(frame)],
        }
        for number, frame in enumerate(states.tolist(), 1)
    ]
    return [header, *frames]


def ball(number: int, x: float, y: float, vx: float, vy: float, angle: float, spin: float) -> dict[str, Any]:
    motion = {"position": {"x": x, "y": y}, "velocity": {"x": vx, "y": vy}, "angle": angle, "angular_velocity": spin}
    return {"id": number, "type": "circle", **motion}


def save_cache_file(name: str, states: NDArray[np.float64]) -> None:
    count = states.shape[1]
    np.savez(
        HERE / "faulty" / name,
        states=states,
        static=np.tile(np.array([1, 8, 0, 0, *MATERIAL.values()], dtype=np.float32), (count, 1)),
        ids=np.arange(count),
        header_text=f"Scene: {count} balls bounce on a floor.\n",
        gravity=[0.0, GRAVITY],
        dt=DT,
    )


def train_tokenizer() -> Tokenizer:
    """Qwen's pipeline, with a vocabulary of a few hundred tokens."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer = normalizers.NFC()
    split = pre_tokenizers.Split(Regex(QWEN_PATTERN), "isolated")
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, to_bytes])
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=["<|endoftext|>"], initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator([CORPUS], trainer)
    return tokenizer


def main() -> None:
    rng = np.random.default_rng(8)
    for folder in ("scenes", "faulty"):
        (HERE / folder).mkdir(exist_ok=True)
    for number, count in enumerate((2, 3, 5, 4, 2, 3)):
        lines = [json.dumps(record) + "\n" for record in records(simulate(rng, count))]
        (HERE / "scenes" / f"scene_{number}.jsonl").write_text("".join(lines), encoding="utf-8")

    exploded = simulate(rng, 3)
    exploded[11:, 2, 3] = np.nan
    save_cache_file("exploded.npz", exploded)
    save_cache_file("crowded.npz", simulate(rng, 20))
    save_cache_file("sound.npz", simulate(rng, 3))
    train_tokenizer().save(str(HERE / "tokenizer.json"), pretty=False)


if __name__ == "__main__":
    main()
