"""The check for CI: tagwire's workers pass the lints, and each of their jobs gives the right result once.

It downloads no corpus and builds no peer. It also spoils each result, to see that the check then refuses it.
"""

from collections.abc import Sequence

from corpus import records

from . import heats, measure
from .build import Builder, cargo
from .cache import BENCH, BenchError, call, say
from .check import check
from .shapes import shaped
from .tables import Entry, Table
from .workloads import Workload

SMALL = ["records-1kB", "reversed-100kB", "keys-100kB", "colliding-100kB", "wide", "quotes", "depth"]


def require_refusal(entry: Entry, workload: Workload, produced: bytes) -> None:
    try:
        check("tagwire", entry, workload, records.join([b"", *records.split(produced)[1:]]))
    except BenchError:
        return
    raise BenchError(f"the check of {entry.job} on {workload.name} passed a result with a message missing")


def run(tables: Sequence[Table]) -> None:
    folders = ("cost", "harness", "peers", "records", "workers")
    sources = [path for folder in folders for path in (BENCH / folder).rglob("*.rs")]
    call("rustfmt", "--check", "--edition=2024", *sources)
    programs = {entry.program for table in tables for entry in table.columns.values()}
    features = ["tagwire/import", "tagwire/export"]
    features += [program.features for program in programs if program.library == "tagwire"]
    builder, corpus = Builder("unoptimised", ",".join(features)), [shaped(SMALL[0])]
    planned = heats.plan(builder, tables, corpus, builder.record_workloads(), SMALL, ["tagwire"])
    jobs = {(entry, executable, heat.workload) for heat in planned for entry, executable in heat.columns.values()}
    for entry, executable, workload in jobs:
        with measure.start(executable, entry, workload, {}) as worker:
            produced = worker.produce()
            worker.time(1)
        check("tagwire", entry, workload, produced)
        require_refusal(entry, workload, produced)
    for program in {entry.program for entry, _, _ in jobs}:
        builder.lint(program, corpus)
    cost = ["--package=tagwire-cost", f"--features={','.join(name for name in features if '/' in name)}"]
    cargo("clippy", True, builder.profile, *cost, "--", "-Dwarnings", types=builder.types("tagwire", corpus))
    say(f"{len(jobs)} jobs gave the right results")
