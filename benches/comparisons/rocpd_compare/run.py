"""One rank of a simulated training job, as a profiler would see it."""

import random
from array import array
from collections.abc import Container, Iterator
from typing import NamedTuple

SYMBOLS, LAUNCHED = 3_000, 120
IMPROVED = (3, 17, 64)
COPY_EVERY, COPY_NS = 50, 9_000
HOST = "node01"
CPU, GPU = 0, 2
WORKGROUP = 256
DIRECTIONS = [
    f"MEMORY_COPY_{name}" for name in ("NONE", "HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST", "DEVICE_TO_DEVICE")
]


class Agent(NamedTuple):
    node: int
    logical: int
    kind: str


class Symbol(NamedTuple):
    id: int
    mangled: str
    name: str
    lds: int
    sgprs: int
    vgprs: int


class Dispatch(NamedTuple):
    id: int
    thread: int
    correlation: int
    start: int
    end: int
    queue: int
    stream: int
    kernel: int
    lds: int
    grid: int


class Copy(NamedTuple):
    start: int
    end: int
    direction: int
    size: int
    correlation: int


AGENTS = (Agent(CPU, 0, "CPU"), Agent(GPU, 1, "GPU"), Agent(3, 2, "GPU"))


def kernel_name(kernel: int) -> str:
    functor = f"at::native::(anonymous namespace)::Functor{kernel}<c10::BFloat16, float>"
    return f"void at::native::elementwise_kernel<128, 4, {functor}, std::array<char*, 3ul> >(int, {functor})"


def kernel_of(dispatch: int) -> int:
    return 1 + dispatch % LAUNCHED


def symbols() -> Iterator[Symbol]:
    for kernel in range(1, SYMBOLS + 1):
        yield Symbol(kernel, f"_Z{kernel}k.kd", kernel_name(kernel), 100 * (kernel % 3), 32, 8 * (kernel % 9))


class Run:
    """Keeps only the times. All else follows from a dispatch's id, which counts from 1."""

    def __init__(self, pid: int, count: int, improved: Container[int] = ()) -> None:
        self.pid = pid
        self.ids = range(1, count + 1)
        self.threads, self.queues, self.streams = range(pid, pid + 3), range(5), range(2)
        self.init = 2_017_011_631_199_181 + pid * 10**9
        self.fini = self.init + 10**12
        self.starts, self.ends = array("q"), array("q")
        rng = random.Random(pid)
        clock = self.init
        for kernel in map(kernel_of, self.ids):
            typical = 2_000 * kernel * (0.6 if kernel in improved else 1)
            clock += rng.randrange(500, 4_000)
            self.starts.append(clock)
            clock += int(typical * rng.uniform(0.95, 1.05))
            self.ends.append(clock)

    def total_ns(self) -> int:
        return sum(self.ends) - sum(self.starts)

    def swapped(self, number: int) -> int:
        """Records arrive as they complete, so every seventh trades places with the next. Maps ids and places."""
        if number % 7 == 1 and number < len(self.ids):
            return number + 1
        return number - 1 if number % 7 == 2 else number

    def dispatch(self, number: int) -> Dispatch:
        kernel = kernel_of(number)
        return Dispatch(
            id=number,
            thread=self.pid + number % 3,
            correlation=3 * number,
            start=self.starts[number - 1],
            end=self.ends[number - 1],
            queue=1 + number % 4,
            stream=number % 2,
            kernel=kernel,
            lds=512 * (kernel % 5),
            grid=4_096 * kernel,
        )

    def arrivals(self) -> Iterator[Dispatch]:
        return (self.dispatch(self.swapped(place)) for place in self.ids)

    def copies(self) -> Iterator[Copy]:
        for beside in map(self.dispatch, self.ids[COPY_EVERY - 1 :: COPY_EVERY]):
            yield Copy(beside.start, beside.start + COPY_NS, 2 + beside.id % 3, beside.grid, beside.correlation + 1)
