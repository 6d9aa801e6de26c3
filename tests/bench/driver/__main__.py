"""The command line of tests/bench/run."""

import argparse
import sys
from pathlib import Path

from . import cost, heats, markdown, smoke
from .build import Builder
from .cache import TARGET, BenchError, say
from .measure import ALLOCATORS, Effort
from .publish import PAGE, publish
from .results import Results, machine
from .tables import COSTS, GROUPS, HEADLINES, HELD_OUT, LIBRARIES, TABLES
from .workloads import load_corpora, public_corpus


def parse() -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.split(",")

    parser = argparse.ArgumentParser(
        prog="tests/bench/run",
        description="Times tagwire beside its peers, checks every result, and prints the ratios.",
        epilog=f"Groups: {', '.join(GROUPS)}. Jobs: {', '.join(GROUPS['all'])}.",
    )
    add = parser.add_argument
    add("corpus", nargs="*", type=Path, help="folders of workloads; default: one built from public packages")
    add("--public", action="store_true", help="add the public corpus's workloads to those of the folders given")
    add("--jobs", type=words, metavar="A,B", help="jobs or groups of them; default: main")
    add("--workloads", type=words, default=[], metavar="A,B", help="only these workloads")
    add("--only", type=words, default=LIBRARIES, metavar="A,B", help=f"only these of {', '.join(LIBRARIES)}")
    add("--profile", choices=["lto", "default"], default="default", help="cargo's release profile, or thin LTO")
    add("--allocator", choices=ALLOCATORS, default="glibc", help="whose malloc; default: glibc, with its own settings")
    add("--held-out", action="store_true", help="add the record workloads that are kept out of tuning")
    add("--publish", action="store_true", help="run all jobs, add mimalloc's headlines, rewrite docs/performance.md")
    add("--quick", action="store_true", help="5 rounds of 8 ms, not 9 of 10 ms; one build, not three")
    add("--out", type=Path, metavar="FILE", help="default: target/bench/results-PROFILE-MALLOC.json")
    add("--commands", action="store_true", help="build, then print how to run each worker alone, as for a profiler")
    add(
        "--smoke", action="store_true", help="lint and check tagwire's workers, unoptimised, with no peer and no timing"
    )
    return parser.parse_args()


def require_known(kind: str, given: list[str], known: list[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise BenchError(f"no {kind} is named {unknown[0]!r}; there are {', '.join(known)}")


def main() -> None:
    options = parse()
    options.jobs = options.jobs or ["all" if options.smoke or options.publish else "main"]
    require_known("job", options.jobs, [*GROUPS, *GROUPS["all"]])
    require_known("library", options.only, list(LIBRARIES))
    jobs = {job for name in options.jobs for job in GROUPS.get(name, [name])}
    tables = [table for name, table in TABLES.items() if name in jobs]
    if options.smoke:
        return smoke.run(tables)
    builder, corpus, records = Builder(options.profile), [], []
    if jobs & set(COSTS) or not all(table.only or table.kind == "records" for table in tables):
        corpus = load_corpora([*options.corpus, *([public_corpus()] if options.public or not options.corpus else [])])
    if any(table.kind == "records" for table in tables):
        records = builder.record_workloads()
    names = [*(workload.name for workload in [*corpus, *records]), *(name for table in tables for name in table.only)]
    require_known("workload", options.workloads, list(dict.fromkeys(names)))
    wanted = options.workloads or [
        name for name in names if options.held_out or options.publish or name not in HELD_OUT
    ]

    if options.publish:
        programs = {entry.program for table in tables for entry in table.columns.values()}
        programs = {program for program in programs if program.library == "tagwire"}
        builder = Builder(options.profile, ",".join(sorted({program.features for program in programs})))
        builder.build_together(programs, [workload for workload in corpus if workload.name in wanted])
    planned = heats.plan(builder, tables, corpus, records, wanted, options.only)
    chosen = [workload for workload in corpus if not options.workloads or workload.name in options.workloads]
    if options.commands:
        if options.publish:
            cost.build_times(builder, chosen, options.only, rounds=0)
            cost.sizes(builder, chosen, options.only)
        return print(*heats.commands(planned), sep="\n")
    effort = Effort(5, 8_000_000) if options.quick else Effort(9, 10_000_000)

    def measured(chosen: list[heats.Heat], allocator: str) -> Results:
        setting = allocator + " and thin LTO" * (options.profile == "lto")
        return Results(setting, machine(), list(heats.run(chosen, effort, allocator)))

    results = measured(planned, options.allocator)
    if "build_time" in jobs:
        results.rows += cost.build_times(builder, chosen, options.only, 1 if options.quick else 3)
    if "size" in jobs:
        results.rows += cost.sizes(builder, chosen, options.only)
    if not results.rows:
        raise BenchError("these jobs, workloads and libraries have nothing in common")
    print(*markdown.details(results), *markdown.summary([results]), sep="\n")
    out = options.out or TARGET / f"results-{options.profile}-{options.allocator}.json"
    results.write(out)
    say(f"wrote {out}")
    if options.publish:
        second = measured([heat for heat in planned if heat.table.name in HEADLINES], "mimalloc")
        second.write(TARGET / f"results-{options.profile}-mimalloc.json")
        publish([results, second], PAGE)
        say(f"wrote {PAGE}")


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")
