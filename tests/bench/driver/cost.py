"""What a corpus's types cost to build: the time of a debug build, and the size of a release executable.

Each build is of a library holding the types and of a program that decodes and encodes every root, since generics
leave part of the work to the crate that uses them. Macro expansion is included; running a code generator is not.
"""

import resource
import subprocess
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from corpus.records import join

from .build import Builder, cargo
from .cache import REPO, TARGET, call, say
from .check import check
from .results import Row
from .tables import OWNED, PROST, Entry
from .workloads import Workload

# The peers' dependencies are built here too: the types themselves are built anew for each sample.
FOLDER = TARGET / "cost"


@dataclass(frozen=True)
class Build:
    label: str
    library: str
    variant: str
    features: str

    @property
    def package(self) -> str:
        return "tagwire-cost" if self.library == "tagwire" else "peer-cost"

    def cargo(self, verb: str, profile: str, types: str) -> Path:
        arguments = [f"--package={self.package}", *[f"--features={self.features}"] * (verb == "build")]
        ours = self.library == "tagwire"
        return cargo(verb, ours, profile, *arguments, target=FOLDER, types=types) / self.package


PEERS = [Build("prost", "prost", "prost", "prost"), Build("buffa", "buffa", "buffa_stock", "buffa")]
TIMED = [
    Build("tagwire", "tagwire", "tagwire", "tagwire/reflect"),
    Build("tagwire, `no_builder`", "tagwire", "tagwire_no_builder", "tagwire/reflect"),
    Build("tagwire, with `json`", "tagwire", "tagwire", "tagwire/json"),
    Build("tagwire, without `reflect`", "tagwire", "tagwire", ""),
    *PEERS,
]
SIZED = [
    Build("tagwire, `reflect` on and unused", "tagwire", "tagwire", "tagwire/reflect"),
    Build("tagwire, without `reflect`", "tagwire", "tagwire", ""),
    *PEERS,
]


def messages_cargo(features: str, verb: str) -> None:
    flags = [f"--manifest-path={REPO / 'Cargo.toml'}", f"--target-dir={FOLDER}", "--config=profile.dev.debug=true"]
    flags += [f"--features={features}"] * (verb == "build")
    call("cargo", verb, "--quiet", "--package=tagwire-messages", *flags)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build_times(builder: Builder, workloads: Sequence[Workload], libraries: Collection[str], rounds: int) -> list[Row]:
    builds: dict[str, Callable[[str], object]] = {}
    for build in TIMED:
        if build.library in libraries:
            types = builder.types(build.variant, workloads)
            builds[f"Corpus: {build.label}"] = partial(build.cargo, profile="debug", types=types)
    if "tagwire" in libraries:
        builds["`tagwire-messages`"] = partial(messages_cargo, "")
        builds["`tagwire-messages`, with `json`"] = partial(messages_cargo, "tagwire/json")
    rows = {label: Row("build_time", label, 0, {"Elapsed": [], "CPU": []}) for label in builds}
    for label, run in builds.items():
        say(f"building the dependencies of {label}")
        run("build")
    for _ in range(rounds):
        for label, run in builds.items():
            say(f"timing the build of {label}")
            run("clean")
            elapsed, cpu = time.monotonic(), cpu_seconds()
            run("build")
            rows[label].samples["Elapsed"].append(time.monotonic() - elapsed)
            rows[label].samples["CPU"].append(cpu_seconds() - cpu)
    return list(rows.values())


def sizes(builder: Builder, workloads: Sequence[Workload], libraries: Collection[str]) -> list[Row]:
    rows = []
    for build in SIZED:
        if build.library not in libraries:
            continue
        say(f"building {build.label} for its size")
        stripped = FOLDER / "stripped"
        call("strip", "-o", stripped, build.cargo("build", builder.profile, builder.types(build.variant, workloads)))
        entry = Entry(PROST if build.library == "prost" else OWNED, "the sized program")
        for workload in workloads:
            payloads = workload.records("binary")
            outputs = [subprocess.check_output([stripped, workload.name], input=payload) for payload in payloads]
            check(build.library, entry, workload, join(outputs))
        rows.append(Row("size", build.label, 0, {"Size": [stripped.stat().st_size / 1000]}))
    return rows
