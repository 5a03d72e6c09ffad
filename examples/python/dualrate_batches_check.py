"""Checks, with NumPy, that the stream gives what `dualrate-data batch` writes. Run it from the repository's root.

Arguments name more tokenizer.json files on which to compare the fast path with the general tokenizer.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from unittest import TestCase, mock

import numpy as np
import safetensors.numpy
from dualrate_batches import Batch, Loader, LoaderError, batches, placement, score
from numpy.typing import NDArray

DATA = Path("examples/data/dualrate-data")
check = TestCase()


def run(*arguments: str | Path) -> Any:
    done = subprocess.run(["dualrate-data", *arguments, "--json"], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def loader_arguments(cache: Path, work: Path, tokenizer: Path = DATA / "tokenizer.json") -> list[str | Path]:
    return [cache, "--tokenizer", tokenizer, "--stats", work / "stats.json", "--pad-id", "0", "--batch-size", "2"]


def assert_same(actual: dict[str, NDArray[Any]], expected: dict[str, NDArray[Any]]) -> None:
    check.assertEqual(actual.keys(), expected.keys())
    for name, array in expected.items():
        np.testing.assert_array_equal(actual[name], array, err_msg=name, strict=True)


def check_numpy_reads_the_cache(work: Path) -> None:
    header, *frames = map(json.loads, (DATA / "scenes/scene_2.jsonl").read_text().splitlines())
    with np.load(work / "cache/scene_2.npz") as scene:
        heights = [[body["position"]["y"] for body in frame["objects"]] for frame in frames]
        np.testing.assert_array_equal(scene["states"][..., 1], np.array(heights), strict=True)
        check.assertEqual(str(scene["header_text"]).splitlines()[0], "Scene: " + header["description"])


def check_each_rank(work: Path) -> None:
    arguments = [*loader_arguments(work / "cache", work), "--epoch", "3", "--position-ids"]
    for rank in ("0", "1"):
        with mock.patch.dict(os.environ, RANK=rank, WORLD_SIZE="2"):
            streamed = list(batches(*arguments))
        check.assertEqual([len(batch.samples) for batch in streamed], [2, 1])
        for number, batch in enumerate(streamed):
            out = work / "batch.safetensors"
            report = run("batch", *arguments, "--rank", rank, "--world-size", "2", "--batch", str(number), "--out", out)
            assert_same(batch.arrays, safetensors.numpy.load_file(out))
            check.assertEqual(batch.samples, report["samples"])


def check_resuming(work: Path) -> None:
    arguments = loader_arguments(work / "cache", work)
    first, *rest = batches(*arguments, "--epoch", "5")
    (work / "point.json").write_text(json.dumps(first.resume_point))
    for resumed, expected in zip(batches(*arguments, "--resume", work / "point.json"), rest, strict=True):
        assert_same(resumed.arrays, expected.arrays)


def check_a_bad_scene_raises(work: Path) -> None:
    with check.assertRaises(subprocess.CalledProcessError) as raised:
        list(batches(*loader_arguments(DATA / "faulty", work)))
    check.assertEqual(raised.exception.returncode, 1)
    check.assertIn("exploded.npz", str(raised.exception))


def loader_of(work: Path, **options: Any) -> Loader:
    return Loader(work / "cache", tokenizer=DATA, stats=work / "stats.json", pad_id=0, batch_size=2, **options)


def drawn(epoch: Iterable[Batch]) -> list[list[tuple[int, int]]]:
    return [[(sample["index"], sample["t"]) for sample in batch.samples] for batch in epoch]


def check_the_loader_object(work: Path) -> None:
    loader = loader_of(work)
    loader.set_epoch(5)
    whole = drawn(batches(*loader_arguments(work / "cache", work), "--epoch", "5"))
    states = [loader.state_dict(), *(loader.state_dict() for _ in loader)]
    check.assertEqual((len(loader), drawn(loader)), (3, whole))

    for done, state in enumerate(states):
        restarted = loader_of(work)
        restarted.load_state_dict(json.loads(json.dumps(state)))
        restarted.set_epoch(restarted.epoch)
        check.assertEqual(restarted.state_dict(), state)
        check.assertEqual([drawn(restarted), drawn(restarted)], [whole[done:], whole])
    restarted.load_state_dict(states[1])
    restarted.set_epoch(6)
    check.assertEqual(drawn(restarted), drawn(loader_of(work, epoch=6)))
    with check.assertRaisesRegex(LoaderError, "the settings changed"):
        loader_of(work, seed=1).load_state_dict(states[1])


def check_an_ambiguous_rank_raises(work: Path) -> None:
    lightning = {"WORLD_SIZE": "2", "LOCAL_RANK": "0"}
    for launcher in (lightning, {"SLURM_PROCID": "0", "SLURM_NTASKS": "2"}, {"OMPI_COMM_WORLD_SIZE": "2"}):
        with mock.patch.dict(os.environ, launcher):
            with check.assertRaisesRegex(RuntimeError, "ambiguous"):
                list(batches(*loader_arguments(work / "cache", work)))
            check.assertEqual((len(loader_of(work, world_size=1)), len(loader_of(work, rank=1, world_size=2))), (3, 2))
    with mock.patch.dict(os.environ, RANK="1", WORLD_SIZE="2"):
        check.assertEqual(len(list(batches(*loader_arguments(work / "cache", work), "--rank", "0"))), 3)
    with mock.patch.dict(os.environ, SLURM_NTASKS="8", SLURM_STEP_NUM_TASKS="1"):
        check.assertEqual(placement(), (0, 1))


def check_the_normalizer(work: Path) -> None:
    loader = loader_of(work, samples_per_scene=3)
    scale = loader.normalizer
    for batch in loader:
        for row, sample in enumerate(batch.samples):
            current, following = np.load(work / "cache" / sample["file"])["states"][sample["t"] :][:2]
            state, step = (batch.arrays[name][row, : sample["objects"]] for name in ("cur_state", "target_delta"))
            np.testing.assert_array_equal(scale.normalize_state(current), state, strict=True)
            np.testing.assert_array_equal(scale.normalize_delta(current, following), step, strict=True)
            np.testing.assert_allclose(scale.denormalize_state(state)[:, :4], current[:, :4], atol=1e-3)
            np.testing.assert_allclose(scale.denormalize_delta(step), following - current, atol=1e-3)
            np.testing.assert_allclose(scale.next_state(current, step), following, atol=1e-3)
    with check.assertRaises(FloatingPointError):
        scale.next_state(current, step * np.nan)


def check_scores(work: Path) -> None:
    truth = dict(np.load(work / "cache/scene_2.npz"))
    states = truth["states"] + np.random.default_rng(0).normal(size=truth["states"].shape)
    np.savez(work / "rollout.npz", **{**truth, "states": states})
    error, mass = (states - truth["states"])[4:], truth["static"][:, 4:5].astype(float)
    gain = (mass * (states[..., 2:4] ** 2 - truth["states"][..., 2:4] ** 2)).sum((1, 2))[4:] / 2
    expected = {
        "position_mse": np.mean(error[..., :2] ** 2),
        "velocity_mse": np.mean(error[..., 2:4] ** 2),
        "energy_violation": gain.clip(0).mean(),
        "momentum_violation": np.linalg.norm((mass * error[..., 2:4]).sum(1), axis=1).mean(),
    }
    mean = score(work / "rollout.npz", work / "cache/scene_2.npz", start_frame=4)["mean"]
    np.testing.assert_allclose([mean[name] for name in expected], list(expected.values()), rtol=1e-9)


def check_fast_path(work: Path, tokenizer: Path) -> None:
    arguments = loader_arguments(work / "cache", work, tokenizer)
    fast, general = run("epoch", *arguments), run("epoch", *arguments, "--general-tokenizer")
    check.assertEqual((fast["fast_path"], general["fast_path"]), (True, False), tokenizer)
    check.assertEqual(fast["crc32"], general["crc32"], tokenizer)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        run("cache", DATA / "scenes", "--out", work / "cache")
        run("fit", work / "cache", "--out", work / "stats.json")
        check_numpy_reads_the_cache(work)
        check_each_rank(work)
        check_resuming(work)
        check_a_bad_scene_raises(work)
        check_the_loader_object(work)
        check_an_ambiguous_rank_raises(work)
        check_the_normalizer(work)
        check_scores(work)
        for tokenizer in (DATA / "tokenizer.json", *map(Path, sys.argv[1:])):
            check_fast_path(work, tokenizer)
    print("dualrate-data: the stream equals the batches, and the fast path the general tokenizer")


if __name__ == "__main__":
    main()
