"""One run: which entries meet on which workloads, with their executables."""

import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import measure
from .build import Builder, Program, cpp_worker
from .cache import say
from .results import Row
from .shapes import shaped
from .tables import Entry, Table
from .workloads import Workload


@dataclass
class Heat:
    """One table's row: its entries, with their executables, by column."""

    table: Table
    workload: Workload
    columns: dict[str, tuple[Entry, Path]]

    def pass_bytes(self) -> tuple[int, int]:
        """The bytes of a pass, and its number of messages. For JSON and text, the bytes are of Google's printing."""
        entry = next(iter(self.table.columns.values()))
        records = self.workload.records(entry.product if entry.product in ("json", "text") else entry.form)
        return sum(map(len, records)), len(records)


def plan(
    builder: Builder,
    tables: Sequence[Table],
    corpus: Sequence[Workload],
    records: Sequence[Workload],
    names: Collection[str],
    libraries: Collection[str],
) -> list[Heat]:
    """Builds all that is needed, so that no build overlaps the timing. Empty `names` means every workload."""
    built: dict[tuple[Program, bool], Path] = {}
    heats = []
    for table in tables:
        of_records = table.kind == "records"
        whole = records if of_records else corpus
        workloads = [workload for workload in whole if not names or workload.name in names]
        entries = {label: entry for label, entry in table.columns.items() if entry.program.library in libraries}
        own = [shaped(name) for name in table.only if entries and (not names or name in names)]
        for workload in own if table.only or not entries else workloads:
            columns = {}
            for label, entry in entries.items():
                key = program, _ = entry.program, of_records
                if program.name == "cpp":
                    built[key] = cpp_worker(workload)
                elif key not in built and program.name == "transcode":
                    built[key] = builder.transcode_worker()
                elif key not in built and program.library == "tagwire":
                    built[key] = builder.our_worker(program, workloads)
                elif key not in built:
                    built[key] = builder.peer_worker(program, workloads, whole)
                columns[label] = entry, built[key]
            heats.append(Heat(table, workload, columns))
    return heats


def run(heats: Sequence[Heat], effort: measure.Effort, allocator: str) -> Iterator[Row]:
    environment = measure.allocator_environment(allocator)
    for index, heat in enumerate(heats):
        if index == 0 or heats[index - 1].table.name != heat.table.name:
            say(f"measuring {heat.table.name}, with {allocator}")
        total, count = heat.pass_bytes()
        if heat.table.kind in ("memory", "scaling_memory"):
            samples = {
                label: [measure.peak_memory(executable, entry, heat.workload, total)]
                for label, (entry, executable) in heat.columns.items()
            }
        else:
            times = measure.race(dict(heat.columns.values()), heat.workload, effort, environment)
            samples = {label: [total / ns * 1000 for ns in times[entry]] for label, (entry, _) in heat.columns.items()}
        yield Row(heat.table.name, heat.workload.name, total // count, samples)


def commands(heats: Sequence[Heat]) -> Iterator[str]:
    """How to run each worker alone, over about 200 MB."""
    for heat in heats:
        passes = max(1, 200_000_000 // heat.pass_bytes()[0])
        for label, (entry, executable) in heat.columns.items():
            words = [*measure.command(executable, entry, heat.workload), str(passes)]
            yield f"# {heat.table.name}, {heat.workload.name}: {label}\n{shlex.join(words)}"
