"""Epochs and caches built in Python."""

import importlib
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..model import OUT, Task
from ..support import CORES, FORK, files_in, on_every_core, stand_in
from . import batches
from .batches import Array, Epoch, Model, summarise
from .scenes import cache_members
from .workload import SCENES

# Opens a model's tokenizer, as something that can be called like one of transformers.
Opener = Callable[[Model], Any]


def on_transformers() -> Opener:
    from transformers import PreTrainedTokenizerFast

    opened: Any = PreTrainedTokenizerFast
    return lambda model: opened(tokenizer_file=model.tokenizer)


def on_tokenizers_1() -> Opener:
    batches.import_tokenizers_1()

    def opener(model: Model) -> Any:
        tokenizer = batches.compiled_tokenizer(model)
        return lambda text, **options: {"input_ids": tokenizer.encode(text, **options).ids}

    return opener


class SeededScenes:
    """The script's dataset, with the draws of our epoch."""

    def __init__(self, dataset: Any) -> None:
        self.dataset = dataset
        self.dataset.deterministic = True

    def __getitem__(self, index: int) -> Any:
        # The script adds the index to its seed.
        self.dataset.seed = np.array(batches.entropy(index)) - index
        return self.dataset[index]


def script_epoch(model: Model, library: Callable[[], Opener], workers: int) -> Task:
    """The script's normaliser and configuration are not public, so it gets ours."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    open_tokenizer = library()
    from torch.utils.data import DataLoader

    stand_in("dualrate", __path__=sys.path)
    stand_in("dualrate.normalization", wrap_angle=batches.wrap_angle)
    script = importlib.import_module("dualrate.dualrate_dataset")
    config = SimpleNamespace(
        min_ctx_frames=batches.MIN_CONTEXT_FRAMES, tick_k=batches.TICK, max_ctx_tokens=model.budget
    )
    normaliser = SimpleNamespace(
        compute_delta=lambda now, following: batches.with_wrapped_angle(following - now),
        norm_state=partial(batches.standardise, "state"),
        norm_delta=partial(batches.standardise, "delta"),
    )
    collate = partial(script.collate_dualrate, pad_token_id=batches.PAD_ID)

    def task() -> object:
        dataset = script.DualRateDataset(".", batches.CACHE, open_tokenizer(model), config, normaliser)
        scenes: Any = SeededScenes(dataset)
        plan = batches.plan(len(dataset))
        return summarise(DataLoader(scenes, batch_sampler=plan, collate_fn=collate, num_workers=workers))

    return task


# Opened once, before the workers are forked, so that no tokenizer is pickled.
open_epoch = cache(Epoch)


def build_batch(model: Model, indices: list[int]) -> dict[str, Array]:
    return open_epoch(model).batch(indices)


def numpy_epoch(model: Model) -> Task:
    """Builds whole batches on every core, without torch and without lists of token ids."""
    batches.import_tokenizers_1()

    def task() -> object:
        plan = open_epoch(model).plan
        with FORK.Pool(CORES) as pool:
            return summarise(pool.imap(partial(build_batch, model), plan))

    return task


def cache_scene(path: Path, loads: Callable[[bytes], Any]) -> None:
    header, *frames = map(loads, path.read_bytes().splitlines())
    values: list[float] = []
    for frame in frames:
        for ball in frame["objects"]:
            position, velocity = ball["position"], ball["velocity"]
            values += position["x"], position["y"], velocity["x"], velocity["y"]
            values += ball["angle"], ball["angular_velocity"]
    states = np.array(values).reshape(len(frames), -1, 6)
    np.savez(OUT / path.stem, **cache_members(header, states))


def plain_cache() -> Task:
    """The script's own cache builder is not public. This is the obvious one, with json on one core."""
    import json

    def task() -> object:
        for path in files_in(SCENES):
            cache_scene(path, json.loads)
        return {}

    return task


def orjson_cache() -> Task:
    import orjson

    def task() -> object:
        on_every_core(partial(cache_scene, loads=orjson.loads), files_in(SCENES))
        return {}

    return task
