"""The check for CI: tagwire's workers pass the lints, and each of their jobs gives the right result once.

It downloads no corpus and builds no peer. It also spoils each result, to see that the check then refuses it.
"""

from corpus import records

from . import heats, measure
from .build import PEERS, Builder
from .cache import BENCH, BenchError, call, say
from .check import check
from .shapes import shaped
from .tables import TABLES, Entry
from .workloads import Workload

SMALL = ["records-1kB", "reversed-100kB", "keys-100kB", "colliding-100kB", "wide"]


def require_refusal(entry: Entry, workload: Workload, produced: bytes) -> None:
    try:
        check("tagwire", entry, workload, records.join([b"", *records.split(produced)[1:]]))
    except BenchError:
        return
    raise BenchError(f"the check of {entry.job} on {workload.name} passed a result with a message missing")


def run() -> None:
    for workspace in (BENCH, PEERS):
        call("cargo", "fmt", "--check", f"--manifest-path={workspace / 'Cargo.toml'}", "--", "--files-with-diff")
    builder, corpus = Builder("unoptimised", all_features=True), [shaped(SMALL[0])]
    planned = heats.plan(builder, list(TABLES.values()), corpus, SMALL, ["tagwire"])
    jobs = {(entry, executable, heat.workload) for heat in planned for entry, executable in heat.columns.values()}
    for entry, executable, workload in jobs:
        with measure.start(executable, entry, workload, {}) as worker:
            produced = worker.produce()
            worker.time(1)
        check("tagwire", entry, workload, produced)
        require_refusal(entry, workload, produced)
    for program in {entry.program for entry, _, _ in jobs}:
        builder.lint(program, corpus)
    say(f"{len(jobs)} jobs gave the right results")
