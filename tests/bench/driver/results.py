"""The results of a run, and their JSON file."""

import json
import platform
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import geometric_mean, median

from .cache import BenchError, call
from .tables import HELD_OUT, TABLES


@dataclass
class Row:
    """One line of a table. `samples` are in the table's unit, by column; `size` is a message's mean bytes."""

    table: str
    name: str
    size: int
    samples: dict[str, list[float]]

    def value(self, column: str) -> float | None:
        return median(self.samples[column]) if column in self.samples else None

    def ratio(self, against: str = "") -> float | None:
        """tagwire's speed over that of the column `against`, or else over the fastest peer's."""
        apart = ("tagwire", *TABLES[self.table].apart)
        columns = [against] if against else [column for column in self.samples if not column.startswith(apart)]
        peers, ours = [value for column in columns if (value := self.value(column))], self.value("tagwire")
        return ours / max(peers) if ours and peers else None


@dataclass
class Results:
    """`setting` is the allocator, and the profile if that is not the default."""

    setting: str
    machine: str
    rows: list[Row] = field(default_factory=list)

    def of(self, table: str) -> list[Row]:
        return [row for row in self.rows if row.table == table]

    def ratios(self, table: str, against: str = "", held_out: bool = False) -> dict[str, float]:
        rows = [row for row in self.of(table) if (row.name in HELD_OUT) == held_out]
        return {row.name: ratio for row in rows if (ratio := row.ratio(against))}

    def mean_ratio(self, table: str, against: str = "", held_out: bool = False) -> float | None:
        return geometric_mean(ratios.values()) if (ratios := self.ratios(table, against, held_out)) else None

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.partial")
        partial.write_text(json.dumps(asdict(self)) + "\n")
        partial.rename(path)


def read(paths: Iterable[Path]) -> list[Results]:
    """One `Results` for each setting. A later file's rows replace the same rows of an earlier one."""
    merged: dict[str, Results] = {}
    for path in paths:
        try:
            data = json.loads(path.read_text())
            results = merged.setdefault(data["setting"], Results(data["setting"], data["machine"]))
            rows = [*results.rows, *(Row(**row) for row in data["rows"])]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise BenchError(f"{path} is not a file of results: {error}") from error
        results.rows = list({(row.table, row.name): row for row in rows}.values())
    return list(merged.values())


def machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    rust = " ".join(call("rustc", "--version").split()[:2])
    return f"{models[0]}, {' '.join(platform.libc_ver())}, {rust}"
