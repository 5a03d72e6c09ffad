"""Batches from `dualrate-data`, as NumPy arrays, with nothing written to disk.

    loader = Loader("cache/train", tokenizer="tokenizer.json", stats="stats.json", pad_id=0, batch_size=8)
    for epoch in range(loader.epoch, epochs):
        loader.set_epoch(epoch)
        for batch in loader:
            step(batch.to(device))

Needs numpy and safetensors, and the binary on the PATH. Only `Batch.to` needs torch.
"""

from __future__ import annotations

import copy
import json
import os
import subprocess
import sys
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    Argument = str | os.PathLike[str]

BINARY = "dualrate-data"
LENGTH_BYTES = 8
ANGLE = 4
# Any of these above 1 means that a launcher has started several processes.
PROCESS_COUNTS = ("SLURM_NTASKS", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE")


class LoaderError(subprocess.CalledProcessError):
    """The binary failed. `returncode` is 1 for a scene that is unfit for training, and otherwise 2."""

    def __str__(self) -> str:
        return f"dualrate-data ended with status {self.returncode}: {self.stderr}"


@dataclass(frozen=True)
class Batch:
    arrays: dict[str, NDArray[Any]]
    samples: list[dict[str, Any]]
    """Each row's file, t, staleness and so on. From a `Loader`, also its scenario_type if it has one."""
    resume_point: dict[str, Any]
    """Saved as JSON and passed to --resume, it goes on after this batch."""

    def to(self, device: Any, **options: Any) -> dict[str, Any]:
        """The arrays as torch tensors on a device."""
        import torch

        return {name: torch.from_numpy(array).to(device, **options) for name, array in self.arrays.items()}


class Loader:
    """This rank's batches of an epoch. It replaces the `Dataset`, the `DistributedSampler` and the `DataLoader`.

    Further keywords are the options of `dualrate-data epoch`: `max_ctx_tokens=2048`, `position_ids=True`,
    `exclude_type=["pong", "bowling"]`. See `placement` for `rank` and `world_size`; they are looked up at each use,
    so the process group may start after the loader is made.
    """

    def __init__(
        self,
        cache: Argument,
        *,
        tokenizer: Argument,
        stats: Argument,
        pad_id: int,
        batch_size: int,
        shuffle: bool = True,
        rank: int | None = None,
        world_size: int | None = None,
        epoch: int = 0,
        binary: Argument = BINARY,
        **options: Any,
    ) -> None:
        options.update(tokenizer=tokenizer, stats=stats, pad_id=pad_id, batch_size=batch_size, no_shuffle=not shuffle)
        self._arguments = [cache, *flags({**options, "annotate": True})]
        self._binary, self._rank, self._world_size = binary, rank, world_size
        self.epoch = epoch
        self._batch_counts: dict[tuple[int, int], int] = {}
        self._point: dict[str, Any] | None = None
        self._is_resuming = False
        self.normalizer = Normalizer.open(stats)

    def __len__(self) -> int:
        """This rank's batches in a whole epoch."""
        place = placement(self._rank, self._world_size)
        if place not in self._batch_counts:
            self._batch_counts[place] = self._plan(None)["batch_count"]
        return self._batch_counts[place]

    def __iter__(self) -> Iterator[Batch]:
        """The epoch from its start, or the rest of it after `load_state_dict`."""
        start = self._point if self._is_resuming else None
        self._point, self._is_resuming = start, False
        with closing(stream([*self._command("epoch", start), "--quiet"], start)) as running:
            for batch in running:
                self._point = batch.resume_point
                yield batch

    def set_epoch(self, epoch: int) -> None:
        """Chooses the order and the draws. A state that was loaded for this same epoch stays in force."""
        if epoch != self.epoch:
            self.epoch, self._point, self._is_resuming = epoch, None, False

    @property
    def sampler(self) -> Loader:
        """Where Lightning looks for `set_epoch`."""
        return self

    def state_dict(self) -> dict[str, Any]:
        """The place after the last batch that was yielded. It is a resume point, and the same on every rank."""
        return copy.deepcopy(self._point or self._plan(None)["resume_point"])

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Goes to the state's epoch and batch. Raises `LoaderError` if the data or the settings have changed."""
        point: dict[str, Any] = self._plan(state)["resume_point"]
        self.epoch, self._point, self._is_resuming = point["epoch"], point, True

    def _command(self, name: str, start: Mapping[str, Any] | None) -> list[Argument]:
        rank, world_size = placement(self._rank, self._world_size)
        where = {"epoch": self.epoch} if start is None else {"resume": "/dev/stdin"}
        return [self._binary, name, *self._arguments, *flags({"rank": rank, "world_size": world_size, **where})]

    def _plan(self, start: Mapping[str, Any] | None) -> Any:
        return run_json(self._command("plan", start), start)


@dataclass(frozen=True)
class Normalizer:
    """The scaling of the batches, for live states. A row is x, y, vx, vy, angle and angular velocity."""

    state_mean: NDArray[np.float32]
    state_std: NDArray[np.float32]
    delta_mean: NDArray[np.float32]
    delta_std: NDArray[np.float32]

    @classmethod
    def open(cls, path: Argument) -> Normalizer:
        with open(path, "rb") as file:
            stats = json.load(file)
        return cls(*(single(stats[name]) for name in ("state_mean", "state_std", "delta_mean", "delta_std")))

    def normalize_state(self, states: ArrayLike) -> NDArray[np.float32]:
        """Rows of `cur_state`, bit for bit."""
        return single((wrapped(single(states)) - self.state_mean) / self.state_std)

    def normalize_delta(self, current: ArrayLike, following: ArrayLike) -> NDArray[np.float32]:
        """Rows of `target_delta`, bit for bit."""
        return single((wrapped(single(following) - single(current)) - self.delta_mean) / self.delta_std)

    def denormalize_state(self, rows: ArrayLike) -> NDArray[np.float32]:
        """The states behind rows of `cur_state`, up to rounding and whole turns of the angle."""
        return single(single(rows) * self.state_std + self.state_mean)

    def denormalize_delta(self, rows: ArrayLike) -> NDArray[np.float32]:
        """The steps behind rows of `target_delta`, up to rounding and whole turns of the angle."""
        return single(single(rows) * self.delta_std + self.delta_mean)

    def next_state(self, current: ArrayLike, prediction: ArrayLike) -> NDArray[np.float64]:
        """The states that follow, in float64. Raises `FloatingPointError` if the rollout has diverged."""
        step = np.asarray(prediction, np.float64) * self.delta_std + self.delta_mean
        states: NDArray[np.float64] = np.asarray(current, np.float64) + step
        if not (np.abs(states) <= np.finfo(np.float32).max).all():
            raise FloatingPointError("the rollout has diverged: a state is not finite as float32")
        return states


def score(rollout: Argument, truth: Argument, *, start_frame: int | None = None, binary: Argument = BINARY) -> Any:
    """The JSON of `dualrate-data score` for two scene or cache files. See its `passed` and `warnings`."""
    return run_json([binary, "score", rollout, truth, *flags({"start_frame": start_frame})])


def batches(
    *arguments: Argument, binary: str = BINARY, rank: int | None = None, world_size: int | None = None
) -> Generator[Batch, None, None]:
    """This rank's batches, for the arguments of `dualrate-data epoch`.

    Unless the arguments hold --rank or --world-size, `placement` finds them. If the loader fails, this raises
    `LoaderError` rather than end the epoch early. Closing the generator stops the loader.
    """
    command = [binary, "epoch", *arguments]
    if {"--rank", "--world-size"}.isdisjoint(os.fspath(argument).partition("=")[0] for argument in arguments):
        rank, world_size = placement(rank, world_size)
    yield from stream([*command, *flags({"rank": rank, "world_size": world_size})])


def placement(rank: int | None = None, world_size: int | None = None) -> tuple[int, int]:
    """The rank and the world size: as given, or else torch.distributed's, or else RANK and WORLD_SIZE.

    Raises `RuntimeError` where there are signs of several processes and the rank is not known, since all of them
    would get the same batches. `world_size=1` gives this process everything, as for validation on one rank.
    """
    if rank is not None and world_size is not None:
        return rank, world_size
    if world_size == 1:
        return 0, 1
    if rank is not None or world_size is not None:
        raise ValueError("give both rank and world_size")

    # A process group can exist only if the program has imported torch itself.
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()

    numbers = {name: int(value) for name, value in os.environ.items() if value.isdecimal()}
    if "RANK" in numbers and "WORLD_SIZE" in numbers:
        return numbers["RANK"], numbers["WORLD_SIZE"]
    # One step of a larger Slurm job may be a single process.
    numbers["SLURM_NTASKS"] = numbers.get("SLURM_STEP_NUM_TASKS", numbers.get("SLURM_NTASKS", 1))
    signs = [name for name in ("WORLD_SIZE", *PROCESS_COUNTS) if numbers.get(name, 1) > 1]
    signs += [name for name in ("RANK", "LOCAL_RANK") if numbers.get(name, 0) > 0]
    if signs:
        raise RuntimeError(
            f"{signs[0]} is {numbers[signs[0]]}, so this is one of several processes, but its rank is ambiguous. "
            "Call torch.distributed.init_process_group first, or pass rank= and world_size=."
        )
    return 0, 1


def stream(command: Sequence[Argument], start: Mapping[str, Any] | None = None) -> Generator[Batch, None, None]:
    refuse_second_worker()
    command, pipe = [*command, "--stream"], subprocess.PIPE
    with subprocess.Popen(command, stdin=None if start is None else pipe, stdout=pipe, stderr=pipe) as loader:
        assert loader.stdout is not None
        messages: list[str] = []
        relay = threading.Thread(target=relay_lines, args=(loader.stderr, messages), daemon=True)
        relay.start()
        is_whole = False
        try:
            if loader.stdin is not None:
                # A loader that has already failed says why, and its status is raised below.
                with suppress(BrokenPipeError), loader.stdin:
                    loader.stdin.write(json.dumps(start).encode())
            with suppress(EOFError):
                while length := int.from_bytes(read_exactly(loader.stdout, LENGTH_BYTES), "little"):
                    yield parse(read_exactly(loader.stdout, length))
                is_whole = True
        except BaseException:
            loader.kill()
            raise
        finally:
            relay.join()
    if loader.returncode or not is_whole:
        raise LoaderError(loader.returncode, command, stderr="".join(messages).strip())


def run_json(command: Sequence[Argument], start: Mapping[str, Any] | None = None) -> Any:
    done = subprocess.run([*command, "--json"], input=json.dumps(start), capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1) or "error" in json.loads(done.stdout):
        raise LoaderError(done.returncode, command, done.stdout, done.stderr.strip())
    return json.loads(done.stdout)


def refuse_second_worker() -> None:
    data = sys.modules.get("torch.utils.data")
    worker = data and data.get_worker_info()
    if worker and worker.num_workers > 1:
        raise RuntimeError("each DataLoader worker would yield every batch; use the loader itself, which has threads")


def relay_lines(lines: IO[bytes], messages: list[str]) -> None:
    """Shows warnings as they come, and keeps them for the exception."""
    for line in lines:
        messages.append(line.decode(errors="replace"))
        print(messages[-1], end="", file=sys.stderr)


def flags(options: Mapping[str, Any]) -> list[str]:
    written = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            written.append(flag)
        elif isinstance(value, (list, tuple, set)):
            written += [f"{flag}={item}" for item in value]
        elif value is not None and value is not False:
            written.append(f"{flag}={value}")
    return written


def read_exactly(stream: IO[bytes], length: int) -> bytes:
    data = stream.read(length)
    if len(data) < length:
        raise EOFError
    return data


def parse(data: bytes) -> Batch:
    header_end = LENGTH_BYTES + int.from_bytes(data[:LENGTH_BYTES], "little")
    metadata = json.loads(json.loads(data[LENGTH_BYTES:header_end])["__metadata__"]["dualrate"])
    return Batch(safetensors.numpy.load(data), metadata["samples"], metadata["resume_point"])


def single(values: ArrayLike) -> NDArray[np.float32]:
    return np.array(values, np.float32)


def wrapped(rows: NDArray[Any]) -> NDArray[Any]:
    """Folds the angle into -pi..pi, in place, rounding to float32 at each step."""
    half_turn = np.float32(np.pi)
    rows[..., ANGLE] = (rows[..., ANGLE] + half_turn) % (half_turn + half_turn) - half_turn
    return rows
