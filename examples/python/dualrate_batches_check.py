"""Checks, with NumPy, that the stream gives what `dualrate-data batch` writes. Run it from the repository's root.

Arguments name more tokenizer.json files on which to compare the fast path with the general tokenizer.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest import TestCase, mock

import numpy as np
import safetensors.numpy
from dualrate_batches import batches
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
        for tokenizer in (DATA / "tokenizer.json", *map(Path, sys.argv[1:])):
            check_fast_path(work, tokenizer)
    print("dualrate-data: the stream equals the batches, and the fast path the general tokenizer")


if __name__ == "__main__":
    main()
