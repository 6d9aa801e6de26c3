"""Times the command beside protoc and buf, as whole processes that take turns. Start it with `./run --time`.

ROUNDS says how often each runs; the best time counts. ONLY keeps the jobs whose title has that text.
"""

import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from compilers import PROTOC, TAGWIRE, protoc_once
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from trees import ENVOY, GOOGLEAPIS, SUBSTRAIT

BUF = os.environ["BUF"]
ROUNDS = int(os.environ.get("ROUNDS", "3"))
ONLY = os.environ.get("ONLY", "")

EVENTS = """syntax = "proto3";
message Log { repeated Event events = 1; }
message Event {
  enum Level { DEBUG = 0; INFO = 1; WARNING = 2; }
  message Point { double x = 1; double y = 2; }
  int64 time = 1; Level level = 2; string text = 3; repeated uint32 codes = 4; Point at = 5; map<string, string> tags = 6;
}"""


@dataclass(frozen=True)
class Job:
    title: str
    ours: Sequence[str]
    theirs: Sequence[str]
    input: Path = Path(os.devnull)
    # Whether both must write the same bytes.
    is_exact: bool = False


def compile_jobs() -> Iterator[Job]:
    trees = {
        "googleapis": [*GOOGLEAPIS.flags(), *GOOGLEAPIS.files()],
        "Envoy": [*ENVOY.flags(), *ENVOY.files()],
        "Substrait": [*SUBSTRAIT.flags(), *SUBSTRAIT.files()],
    }
    for name, arguments in trees.items():
        for flags in ([], ["--include_source_info"]):
            shared = [*arguments, *flags, "-o", "/dev/stdout"]
            title = f"compile {name}{', with source info' if flags else ''}"
            yield Job(title, [TAGWIRE, "compile", *shared], [PROTOC, *shared], is_exact=True)


def events(count: int) -> str:
    rng = random.Random(1)
    words = ["cache", "miss", "retry", "user", "timeout", "served", "queue", "disk"]
    return "".join(
        f"events {{ time: {rng.getrandbits(50)} level: {rng.randrange(3)} text: '{' '.join(rng.choices(words, k=6))}' "
        f"codes: {[rng.randrange(1000) for _ in range(4)]} at {{ x: {rng.random():.6f} y: {rng.random():.6f} }} "
        f"tags {{ key: 'host' value: '{rng.choice(words)}' }} }}\n"
        for _ in range(count)
    )


def conversions(name: str, schema: Path, message: str, binary: Path) -> Iterator[Job]:
    def ours(source: str, target: str) -> list[str]:
        return [TAGWIRE, "convert", str(schema), "--type", message, "--from", source, "--to", target]

    def buf(source: str, target: str) -> list[str]:
        return [BUF, "convert", str(schema), "--type", message, f"--from=-#format={source}", f"--to=-#format={target}"]

    protoc = [PROTOC, f"--descriptor_set_in={schema}"]
    text, json = binary.with_suffix(".txtpb"), binary.with_suffix(".json")
    seconds(ours("binary", "text"), binary, text)
    seconds(ours("binary", "json"), binary, json)
    name = f"{name} ({binary.stat().st_size:,} bytes)"
    yield Job(f"convert {name}, binary to text", ours("binary", "text"), [*protoc, f"--decode={message}"], binary)
    yield Job(f"convert {name}, text to binary", ours("text", "binary"), [*protoc, f"--encode={message}"], text)
    yield Job(f"convert {name}, binary to JSON", ours("binary", "json"), buf("binpb", "json"), binary)
    yield Job(f"convert {name}, JSON to binary", ours("json", "binary"), buf("json", "binpb"), json)


def convert_jobs(folder: Path) -> Iterator[Job]:
    (folder / "events.proto").write_text(EVENTS)
    schema, descriptor = folder / "events.binpb", folder / "descriptor.binpb"
    subprocess.run([PROTOC, f"-I{folder}", "events.proto", "-o", schema], check=True)
    subprocess.run([PROTOC, "google/protobuf/descriptor.proto", "-o", descriptor], check=True)
    for count in (1, 50_000):
        text, binary = folder / "events.txt", folder / f"events-{count}.bin"
        text.write_text(events(count))
        seconds([PROTOC, f"--descriptor_set_in={schema}", "--encode=Log"], text, binary)
        yield from conversions("events", schema, "Log", binary)
    binary = folder / "descriptors.bin"
    files = FileDescriptorSet.FromString(protoc_once([*GOOGLEAPIS.flags(), *GOOGLEAPIS.files()[::4]]).output or b"")
    # Custom options are unknown fields here, and no parser reads those back from text.
    files.DiscardUnknownFields()
    binary.write_bytes(files.SerializeToString())
    yield from conversions("descriptors", descriptor, "google.protobuf.FileDescriptorSet", binary)


def seconds(command: Sequence[str], source: Path, target: Path) -> float:
    """The output goes through a pipe, so that no contestant waits for a disk."""
    with source.open("rb") as stdin:
        start = time.perf_counter()
        output = subprocess.run(
            command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=True
        ).stdout
        elapsed = time.perf_counter() - start
    target.write_bytes(output)
    return elapsed


def measure(job: Job, folder: Path) -> str:
    outputs = folder / "ours", folder / "theirs"
    rounds = [
        (seconds(job.ours, job.input, outputs[0]), seconds(job.theirs, job.input, outputs[1])) for _ in range(ROUNDS)
    ]
    if job.is_exact and outputs[0].read_bytes() != outputs[1].read_bytes():
        raise SystemExit(f"{job.title}: the outputs differ")
    ours, theirs = (min(times) for times in zip(*rounds, strict=True))
    return f"| {job.title} | {ours * 1000:,.1f} | {Path(job.theirs[0]).name} | {theirs * 1000:,.1f} | {theirs / ours:.1f} |"


def main() -> None:
    print("| Job | tagwire, ms | Peer | Peer, ms | Ratio |\n|---|---:|---|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for jobs in (compile_jobs(), convert_jobs(Path(folder))):
            for job in jobs:
                if ONLY in job.title:
                    print(measure(job, Path(folder)))


if __name__ == "__main__":
    main()
