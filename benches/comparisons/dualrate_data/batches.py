"""An epoch's batches in NumPy, as docs/dualrate-data.md defines them. This gives the right answer, and is a peer."""

import sys
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model import Facts

CACHE = Path("train")
# transformers does not accept tokenizers 1.0, so that version is installed here, beside the data.
TOKENIZERS_1 = Path("tokenizers-1.0")

BATCH_SIZE, SEED, EPOCH, PAD_ID = 8, 7, 1, 0
MIN_CONTEXT_FRAMES, TICK = 4, 5
STATISTICS = {
    "state_mean": [400.0, 200.0, 0.0, -20.0, 0.0, 0.0],
    "state_std": [210.0, 150.0, 190.0, 330.0, 1.4, 3.9],
    "delta_mean": [0.0, -0.3, 0.0, -1.1, 0.0, 0.0],
    "delta_std": [3.1, 5.5, 29.0, 110.0, 0.07, 1.0],
}
TENSORS = ("input_ids", "attention_mask", "cur_state", "target_delta", "static", "obj_mask", "gravity_dt")
ANGLE = 4
OBJECT_LINE = "  obj_%d: pos=(%.4f, %.4f), vel=(%.4f, %.4f)\n"
TURNING_LINE = OBJECT_LINE[:-1] + ", a=%.4f, av=%.4f\n"

Array = NDArray[Any]


@dataclass(frozen=True)
class Model:
    """A language model's tokenizer file, and the most tokens in its context."""

    tokenizer: str
    budget: int


QWEN, GPT2 = Model("qwen.json", 8192), Model("gpt2.json", 4096)


def compiled_tokenizer(model: Model) -> Any:
    return import_tokenizers_1().Tokenizer.from_file(model.tokenizer).compile()


def import_tokenizers_1() -> Any:
    sys.path.insert(0, str(TOKENIZERS_1.resolve()))
    import tokenizers

    return tokenizers


def wrap_angle(angle: Array) -> Array:
    """Python's floats take the array's type, so each step is rounded to float32."""
    return np.asarray((angle + np.pi) % (2 * np.pi) - np.pi)


def with_wrapped_angle(states: Array) -> Array:
    wrapped = states.copy()
    wrapped[:, ANGLE] = wrap_angle(states[:, ANGLE])
    return wrapped


def standardise(kind: str, values: Array) -> Array:
    mean, deviation = np.array([STATISTICS[f"{kind}_mean"], STATISTICS[f"{kind}_std"]], dtype=np.float32)
    return np.asarray((values - mean) / deviation)


def frame_description(number: int, objects: list[list[float]]) -> str:
    moving = sum(abs(state[2]) > 1 or abs(state[3]) > 1 for state in objects)
    summaries = {0: "All objects are at rest", len(objects): "All objects are in motion"}
    return f"Frame {number}: {summaries.get(moving, f'{moving} of {len(objects)} objects are moving')}."


def frame_text(number: int, ids: list[int], objects: list[list[float]]) -> str:
    lines = [f"Frame {number}: {frame_description(number, objects)}\n"]
    for name, (x, y, vx, vy, angle, spin) in zip(ids, objects, strict=True):
        if abs(angle) > 0.001 or abs(spin) > 0.001:
            lines.append(TURNING_LINE % (name, x, y, vx, vy, angle, spin))
        else:
            lines.append(OBJECT_LINE % (name, x, y, vx, vy))
    return "".join(lines) + "\n"


def entropy(index: int) -> list[int]:
    """The seed of one scene's draws."""
    return [1, SEED, EPOCH, index]


def plan(scenes: int) -> list[list[int]]:
    """The scenes of each batch."""
    order = np.random.default_rng([2, SEED, EPOCH]).permutation(scenes).tolist()
    return [order[first : first + BATCH_SIZE] for first in range(0, scenes, BATCH_SIZE)]


def padded(arrays: list[Array], on_the_left: bool) -> Array:
    """Stacks arrays of different lengths. Zero pads every tensor, since it is also `PAD_ID`."""
    length = max(map(len, arrays))
    stack = np.zeros((len(arrays), length, *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(stack, arrays, strict=True):
        start = length - len(array) if on_the_left else 0
        row[start : start + len(array)] = array
    return stack


class Epoch:
    def __init__(self, model: Model) -> None:
        self.files = sorted(CACHE.iterdir())
        self.plan = plan(len(self.files))
        self.tokenizer = compiled_tokenizer(model)
        self.closing = self.encode("\nPredict next frame:")
        self.budget = model.budget

    def encode(self, text: str) -> Array:
        return np.from_dlpack(self.tokenizer.encode(text, add_special_tokens=False).ids_dlpack)

    def context(self, header: str, ids: list[int], frames: Array) -> Array:
        """The header, as many of the last frames as fit, and the closing prompt."""
        pieces = [self.encode(header), self.closing]
        room = self.budget - sum(map(len, pieces))
        for number in range(len(frames), 0, -1):
            tokens = self.encode(frame_text(number, ids, frames[number - 1].tolist()))
            room -= len(tokens)
            if room < 0:
                break
            pieces.insert(1, tokens)
        return np.concatenate(pieces)

    def sample(self, index: int) -> dict[str, Array]:
        with np.load(self.files[index]) as file:
            scene = dict(file)
        states = scene["states"]
        rng = np.random.default_rng(entropy(index))
        now = int(rng.integers(MIN_CONTEXT_FRAMES, len(states) - 1))
        newest = max(now - int(rng.integers(TICK)), MIN_CONTEXT_FRAMES - 1)
        tokens = self.context(scene["header_text"].item(), scene["ids"].tolist(), states[: newest + 1])
        return {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "cur_state": standardise("state", with_wrapped_angle(states[now])),
            "target_delta": standardise("delta", with_wrapped_angle(states[now + 1] - states[now])),
            "static": scene["static"],
            "obj_mask": np.ones(states.shape[1], dtype=bool),
            "gravity_dt": np.array([*scene["gravity"] / 981, scene["dt"] * 60], dtype=np.float32),
        }

    def batch(self, indices: list[int]) -> dict[str, Array]:
        samples = [self.sample(index) for index in indices]
        return {name: padded([each[name] for each in samples], on_the_left=name in TENSORS[:2]) for name in TENSORS}


def summarise(batches: Iterable[Mapping[str, Any]]) -> Facts:
    """The report of `dualrate-data epoch`, whose checksum covers every byte. Takes arrays or torch's tensors."""
    samples = tokens = crc = 0
    for batch in batches:
        samples += len(batch["input_ids"])
        tokens += int(batch["attention_mask"].sum())
        for name in TENSORS:
            crc = zlib.crc32(np.asarray(batch[name]).data, crc)
    return {"samples": samples, "tokens": tokens, "crc32": f"{crc:08x}"}
