"""The simulator's scene files, and the cache files that are made of them."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .batches import Array, frame_description

TIMESTEP, GRAVITY, MASS = 1 / 60, -981.0, 1.5
MATERIAL = {"mass": MASS, "friction": 0.7, "elasticity": 0.6}
CORNERS = [{"x": x, "y": y} for x, y in ((10.0, 590.0), (10.0, 50.0), (790.0, 50.0), (790.0, 590.0))]
OBJECT_JSON = (
    '{"id": %d, "type": "circle", "position": {"x": %r, "y": %r}, "velocity": {"x": %r, "y": %r}, '
    f'"angle": %r, "angular_velocity": %r, "material": {json.dumps(MATERIAL)}}}'
)
MEMBERS = ("states", "static", "ids", "header_text", "gravity", "dt")

Header = dict[str, Any]


def simulate(rng: np.random.Generator, frames: int, count: int) -> Array:
    """Balls thrown into a box, where they bounce, spin and lose energy."""
    position = rng.uniform(60, 580, (count, 2))
    velocity = rng.normal(0, 250, (count, 2))
    spin = rng.normal(0, 5, count) * (rng.random(count) < 0.6)
    lowest, highest = np.array([[10.0, 50.0], [790.0, 590.0]])
    states = np.empty((frames, count, 6))
    for frame in states:
        velocity[:, 1] += GRAVITY / 60
        free = position + velocity / 60
        position = free.clip(lowest, highest)
        velocity *= np.where(position == free, 0.999, -0.7)
        frame[:, :2], frame[:, 2:4] = position, velocity
    states[..., 4] = np.outer(np.arange(1, frames + 1), spin / 60)
    states[..., 5] = spin
    states[..., :4] = states[..., :4].round(4)
    return states.round(6)


def scene_header(number: int, count: int) -> Header:
    return {
        "type": "scene_header",
        "seed": number,
        "description": f"Explosion: {count} balls in box {number}.",
        "object_count": count,
        "gravity": {"x": 0.0, "y": GRAVITY},
        "timestep": TIMESTEP,
        "objects": [{"id": i, "type": "circle", "material": MATERIAL, "radius": 5 + i / 7} for i in range(count)],
        "scenario_type": "explosion",
        "difficulty": 1 + number % 5,
        "static_geometry": [{"type": "segment", "p1": CORNERS[i], "p2": CORNERS[i + 1]} for i in range(3)],
    }


def write_scene(path: Path, header: Header, states: Array) -> None:
    with path.open("w") as file:
        print(json.dumps(header), file=file)
        for number, frame in enumerate(states, 1):
            rows = frame.tolist()
            description = frame_description(number, rows)
            objects = ", ".join(OBJECT_JSON % (index, *row) for index, row in enumerate(rows))
            print(f'{{"frame": {number}, "description": "{description}", "objects": [{objects}]}}', file=file)


def header_text(header: Header) -> str:
    """Covers the scenes here, which have walls but no pegs or joints."""
    gravity = header["gravity"]
    wall = "seg ({p1[x]:.0f},{p1[y]:.0f})-({p2[x]:.0f},{p2[y]:.0f})"
    return (
        f"Scene: {header['description']}\n"
        f"Gravity: ({gravity['x']}, {gravity['y']})\n"
        f"Timestep: {header['timestep']:.5f}\n"
        f"Type: {header['scenario_type']}\n"
        f"Difficulty: {header['difficulty']}\n"
        f"Static: {'; '.join(map(wall.format_map, header['static_geometry']))}\n"
    )


def cache_members(header: Header, states: Array) -> dict[str, Any]:
    """The arrays of docs/formats/dualrate-data.md. A ball is a circle, and has no width or height."""
    balls = header["objects"]
    static = [[1, ball["radius"], 0, 0, *ball["material"].values()] for ball in balls]
    return {
        "states": states,
        "static": np.array(static, dtype=np.float32),
        "ids": np.array([ball["id"] for ball in balls]),
        "header_text": np.array(header_text(header)),
        "gravity": np.array([header["gravity"]["x"], header["gravity"]["y"]]),
        "dt": np.array(header["timestep"]),
    }


def fingerprint(members: Mapping[str, Array]) -> str:
    digest = hashlib.sha256()
    for array in (members[name] for name in MEMBERS):
        digest.update(f"{array.dtype} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()
