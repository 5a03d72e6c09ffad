"""Checks the loader object on two ranks of torch.distributed, over loopback. Run it from the repository's root.

RANK is not set, as under Lightning's launcher or srun, so only the process group knows it.
"""

from __future__ import annotations

import multiprocessing
import os
import subprocess
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any
from unittest import TestCase

import torch
import torch.distributed as distributed
from dualrate_batches import Batch, Loader
from torch.utils.data import DataLoader, IterableDataset

DATA = Path("examples/data/dualrate-data")
RANKS, EPOCHS, SCENES = 2, 2, 6
check = TestCase()


def loader_of(work: Path) -> Loader:
    return Loader(work / "cache", tokenizer=DATA, stats=work / "stats.json", pad_id=0, batch_size=1, threads=1)


def train(loader: Loader, weights: torch.Tensor, steps: int | None = None) -> list[list[int]]:
    """Fits one linear map in place, for some steps or to the end, and gives the scenes of each step on all ranks."""
    seen: list[list[int]] = []
    for epoch in range(loader.epoch, EPOCHS):
        loader.set_epoch(epoch)
        for batch in loader:
            tensors = batch.to("cpu")
            states, targets = tensors["cur_state"][0], tensors["target_delta"][0]
            gradient = states.T @ (states @ weights - targets)
            distributed.all_reduce(gradient)
            weights -= 0.01 * gradient
            scenes: list[Any] = [None] * RANKS
            distributed.all_gather_object(scenes, batch.samples[0]["index"])
            seen.append(scenes)
            if len(seen) == steps:
                return seen
    return seen


def run_rank(rank: int, work: Path) -> None:
    os.environ.update(WORLD_SIZE=str(RANKS), LOCAL_RANK=str(rank), GLOO_SOCKET_IFNAME="lo")
    loader = loader_of(work)
    with check.assertRaisesRegex(RuntimeError, "ambiguous"):
        len(loader)
    meeting = (work / "meeting").as_uri()
    distributed.init_process_group("gloo", meeting, timedelta(minutes=2), world_size=RANKS, rank=rank)

    weights = torch.zeros(6, 6)
    seen = train(loader, weights)
    first, second = (
        [scene for step in steps for scene in step] for steps in (seen[: len(loader)], seen[len(loader) :])
    )
    check.assertEqual([sorted(first), sorted(second)], [list(range(SCENES))] * 2)
    check.assertNotEqual(first, second)

    for stop in (2, 3, 4):
        stopped, resumed, same_weights = loader_of(work), loader_of(work), torch.zeros(6, 6)
        before = train(stopped, same_weights, stop)
        checkpoint = [stopped.state_dict()]
        distributed.broadcast_object_list(checkpoint, src=0)
        resumed.load_state_dict(checkpoint[0])
        check.assertEqual(before + train(resumed, same_weights), seen)
        check.assertTrue(torch.equal(same_weights, weights))
    distributed.destroy_process_group()


class Wrapped(IterableDataset[Batch]):
    def __init__(self, loader: Loader) -> None:
        self.loader = loader

    def __iter__(self) -> Iterator[Batch]:
        return iter(self.loader)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        subprocess.run(["dualrate-data", "cache", DATA / "scenes", "--out", work / "cache"], check=True)
        subprocess.run(["dualrate-data", "fit", work / "cache", "--out", work / "stats.json"], check=True)

        forking = multiprocessing.get_context("fork")
        ranks = [forking.Process(target=run_rank, args=(rank, work)) for rank in range(RANKS)]
        for process in ranks:
            process.start()
        for process in ranks:
            process.join()
        check.assertEqual([process.exitcode for process in ranks], [0] * RANKS)

        with check.assertRaisesRegex(RuntimeError, "every batch"):
            list(DataLoader(Wrapped(loader_of(work)), batch_size=None, num_workers=2, multiprocessing_context=forking))
    print("dualrate-data: two ranks share each epoch, and resume to the same weights")


if __name__ == "__main__":
    main()
