"""Drives worker processes: one for each contestant, job and workload, of which one runs at a time."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .cache import BenchError, tool
from .check import check
from .tables import Entry
from .workloads import Workload

ALLOCATORS = ("glibc", "mimalloc")
HELD_BYTES = 8_000_000
LEAST_ROUNDS = 3


@dataclass(frozen=True)
class Effort:
    rounds: int
    sample_ns: int


class Worker:
    def __init__(self, label: str, process: subprocess.Popen[str]) -> None:
        self.label, self.process = label, process

    def ask(self, line: str) -> str:
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), f"{line}\n".encode())
        if answer := self.process.stdout.readline():
            return answer
        raise BenchError(f"{self.label} stopped with status {self.process.wait()}")

    def time(self, passes: int) -> float:
        """Nanoseconds for each pass."""
        return max(1, int(self.ask(f"time {passes}"))) / passes

    def produce(self) -> bytes:
        """The results of one pass, as records."""
        with tempfile.NamedTemporaryFile() as file:
            self.ask(f"check {file.name}")
            return file.read()

    def status_bytes(self, field: str) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+) kB", status)[0]) * 1024


def allocator_environment(allocator: str) -> dict[str, str]:
    """mimalloc is preloaded, so that the same executables serve, those of C++ and upb included."""
    if allocator == "glibc":
        return {}
    library = tool("need_conda", "mimalloc=3.4.1") / "lib/libmimalloc.so"
    return {"LD_PRELOAD": str(library.resolve(strict=True))}


def command(executable: Path, entry: Entry, workload: Workload) -> list[str]:
    return [str(executable), entry.job, str(workload.input(entry.form))]


@contextmanager
def start(executable: Path, entry: Entry, workload: Workload, environment: Mapping[str, str]) -> Iterator[Worker]:
    arguments, pipe = command(executable, entry, workload), subprocess.PIPE
    with subprocess.Popen(arguments, stdin=pipe, stdout=pipe, text=True, env={**os.environ, **environment}) as process:
        yield Worker(" ".join(arguments), process)


def race(
    executables: Mapping[Entry, Path], workload: Workload, effort: Effort, environment: Mapping[str, str]
) -> dict[Entry, list[float]]:
    """Checks each entry, then times them in turn, in a new order each round. Gives nanoseconds for each pass."""
    with ExitStack() as stack:
        workers, passes, slowest = {}, {}, 0.0
        for entry, executable in executables.items():
            worker = workers[entry] = stack.enter_context(start(executable, entry, workload, environment))
            check(entry.program.library, entry, workload, worker.produce())
            once = worker.time(1)
            if once < effort.sample_ns / 8:
                once = worker.time(int(effort.sample_ns / 8 / once))
            passes[entry], slowest = max(1, round(effort.sample_ns / once)), max(slowest, once)
        # Long passes vary little, so a race in which one takes over three samples' time has fewer rounds.
        affordable = int(effort.rounds * effort.sample_ns * 3 / slowest)
        samples: dict[Entry, list[float]] = {entry: [] for entry in workers}
        rng = Random(0)
        for _ in range(min(effort.rounds, max(LEAST_ROUNDS, affordable))):
            for entry in rng.sample(list(workers), len(workers)):
                samples[entry].append(workers[entry].time(passes[entry]))
        return samples


def peak_memory(executable: Path, entry: Entry, workload: Workload, pass_bytes: int) -> float:
    """How far resident memory rises, for each byte of input, while HELD_BYTES of input are decoded and kept."""
    passes = max(1, HELD_BYTES // pass_bytes)
    with start(executable, entry, workload, {}) as worker:
        worker.ask("time 0")
        Path(f"/proc/{worker.process.pid}/clear_refs").write_text("5")  # Resets the peak.
        before = worker.status_bytes("VmHWM")
        worker.time(passes)
        rise = worker.status_bytes("VmHWM") - before
        check(entry.program.library, entry, workload, worker.produce())
    return rise / (passes * pass_bytes)
