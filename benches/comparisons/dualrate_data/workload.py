"""Scenes of 200 frames and 3 to 50 balls: a cache of 512, and 128 as the simulator's text. Also one long rollout."""

import json
import multiprocessing
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from ..model import ROOT, Facts
from ..support import scaled
from .batches import CACHE, GPT2, QWEN, SEED, STATISTICS, TOKENIZERS_1, Array, Epoch, Model, plan, summarise
from .scenes import MASS, Header, cache_members, fingerprint, scene_header, simulate, write_scene

SCENES, ARCHIVE, STATISTICS_FILE = Path("scenes"), "scenes.tar.gz", Path("stats.json")
ROLLOUT, TRUTH = Path("rollout.jsonl"), "truth.npz"
CACHED_SCENES, TEXT_SCENES, FRAMES = 512, 128, 200
ROLLOUT_FRAMES, ROLLOUT_BALLS = 2_000, 50
CROWDED = 25


def scenes(count: int) -> Iterator[tuple[str, Header, Array]]:
    rng = np.random.default_rng(SEED)
    for number in range(count):
        balls = int(rng.integers(3, 51))
        yield f"scene_{number:08}", scene_header(number, balls), simulate(rng, FRAMES, balls)


def fetch_tokenizers() -> None:
    from huggingface_hub import hf_hub_download

    shutil.copyfile(hf_hub_download("openai-community/gpt2", "tokenizer.json"), GPT2.tokenizer)
    shutil.copyfile(ROOT / "examples/data/dualrate-data/tokenizer.json", QWEN.tokenizer)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    subprocess.run([*install, "--target", TOKENIZERS_1, "tokenizers==1.0.0"], stdout=sys.stderr, check=True)


def epoch_report(model: Model) -> Facts:
    epoch = Epoch(model)
    return summarise(map(epoch.batch, epoch.plan))


def generate_cache(scale: float) -> Facts:
    fetch_tokenizers()
    STATISTICS_FILE.write_text(json.dumps(STATISTICS))
    CACHE.mkdir()
    balls = {}
    for name, header, states in scenes(scaled(CACHED_SCENES, scale)):
        np.savez(CACHE / name, **cache_members(header, states.astype(np.float32)))
        balls[f"{name}.npz"] = states.shape[1]
    sizes = {"count": len(balls), "min": min(balls.values()), "max": max(balls.values())}
    facts: Facts = {
        "check": {"passed": True, "scenes": len(balls), "profile": {"objects_per_scene": sizes}},
        "list": {"files": [name for name, count in balls.items() if count >= CROWDED]},
        "plan": {"batch_count": len(plan(len(balls)))},
    }
    # In fresh processes, since PyTorch Geometric may have imported the older tokenizers into this one.
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        facts[QWEN.tokenizer], facts[GPT2.tokenizer] = pool.map(epoch_report, (QWEN, GPT2))
    return facts


def generate_text(scale: float) -> Facts:
    SCENES.mkdir()
    files = []
    for name, header, states in scenes(scaled(TEXT_SCENES, scale)):
        write_scene(SCENES / f"{name}.jsonl", header, states)
        files.append([name, fingerprint(cache_members(header, states))])
    with tarfile.open(ARCHIVE, "w:gz", compresslevel=6) as archive:
        archive.add(SCENES)
    return {"cache": files}


def generate_rollout(scale: float) -> Facts:
    """Any other scene of the same balls will do for a prediction."""
    rng = np.random.default_rng(SEED)
    header, frames = scene_header(0, ROLLOUT_BALLS), scaled(ROLLOUT_FRAMES, scale)
    truth, rollout = simulate(rng, frames, ROLLOUT_BALLS), simulate(rng, frames, ROLLOUT_BALLS)
    np.savez(TRUTH, **cache_members(header, truth))
    write_scene(ROLLOUT, header, rollout)
    error = rollout - truth
    momentum = MASS * error[..., 2:4].sum(axis=1)
    mean = {
        "position_mse": np.square(error[..., :2]).mean(),
        "velocity_mse": np.square(error[..., 2:4]).mean(),
        "momentum_violation": np.linalg.norm(momentum, axis=1).mean(),
    }
    return {"score": {"passed": True, "mean": mean}}
