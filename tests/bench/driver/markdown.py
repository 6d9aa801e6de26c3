"""Results as Markdown tables, aligned so that they read as well in a terminal."""

from collections.abc import Iterable, Sequence
from itertools import product

from .results import Results, Row
from .tables import HELD_OUT, TABLES, Table

SPEED_UNIT = "MB/s, and the ratio to prost where it has the same"
BY_SIZE_TITLES = {
    "interfaces": f"Interfaces ({SPEED_UNIT})",
    "scaling": f"Scaling ({SPEED_UNIT})",
    "scaling_memory": "Scaling of peak memory (bytes for each byte of the message)",
}
COST_TITLES = {
    "build_time": "Debug build time (seconds, with dependencies already built)",
    "size": "Stripped release executable (kB)",
}


def grid(title: str, lines: Sequence[Sequence[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]

    def line(cells: Sequence[str]) -> str:
        padded = [cells[0].ljust(widths[0]), *map(str.rjust, cells[1:], widths[1:])]
        return f"| {' | '.join(padded)} |\n"

    return f"### {title}\n\n" + "".join(map(line, [lines[0], rule, *lines[1:]]))


def figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def times(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.2f}×"


def size(count: int) -> str:
    return f"{count} B" if count < 1000 else f"{count / 1e3:.0f} kB" if count < 10**6 else f"{count / 1e6:.0f} MB"


def columns_of(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row.samples))


def by_workload(results: Results, table: Table) -> str:
    rows = results.of(table.name)
    columns = columns_of(rows)
    baselines = ["", *table.apart[:1]] if any(row.ratio() for row in rows) and table.kind != "memory" else []
    lines = [["Workload", "Size", *columns, *(f"Over {against}" if against else "Ratio" for against in baselines)]]
    for held_out in (False, True):
        part = [row for row in rows if (row.name in HELD_OUT) == held_out]
        for row in part:
            figures = [*(figure(row.value(column)) for column in columns), *map(times, map(row.ratio, baselines))]
            lines.append([row.name, size(row.size), *figures])
        if baselines and len(part) > 1:
            means = [times(results.mean_ratio(table.name, against, held_out)) for against in baselines]
            lines.append(["**Mean, held out**" if held_out else "**Mean**", *[""] * (1 + len(columns)), *means])
    return grid(f"{table.title} ({'bytes for each byte of input' if table.kind == 'memory' else 'MB/s'})", lines)


def by_size(results: Results, title: str, tables: Sequence[Table]) -> str:
    def cell(row: Row | None) -> str:
        if row is None:
            return ""
        return figure(row.value(next(iter(row.samples)))) + (f" ({times(row.ratio())})" if row.ratio() else "")

    cells = {table.title: {row.name.split("-")[1]: row for row in results.of(table.name)} for table in tables}
    sizes = list(dict.fromkeys(label for rows in cells.values() for label in rows))
    lines = [[name, *(cell(rows.get(label)) for label in sizes)] for name, rows in cells.items()]
    return grid(title, [["Call", *sizes], *lines])


def cost(results: Results, name: str) -> str:
    rows = results.of(name)
    columns = columns_of(rows)
    lines = [[row.name, *(figure(row.value(column)) for column in columns)] for row in rows]
    return grid(COST_TITLES[name], [["Build", *columns], *lines])


def details(results: Results) -> list[str]:
    present = [table for table in TABLES.values() if results.of(table.name)]
    parts = [by_workload(results, table) for table in present if table.kind in ("speed", "records", "memory")]
    for kind, title in BY_SIZE_TITLES.items():
        if tables := [table for table in present if table.kind == kind]:
            parts.append(by_size(results, title, tables))
    return parts + [cost(results, name) for name in COST_TITLES if results.of(name)]


def headline_tables(results: Results) -> list[Table]:
    """The tables that compare speed over a set of workloads."""
    tables = [table for table in TABLES.values() if table.kind in ("speed", "records") and not table.only]
    return [table for table in tables if results.ratios(table.name)]


def summary(settings: Sequence[Results]) -> list[str]:
    def cells(results: Results, name: str, against: str, held_out: bool) -> list[str]:
        ratios = results.ratios(name, against, held_out)
        worst = min(ratios, key=ratios.__getitem__, default=None)
        return [times(results.mean_ratio(name, against, held_out)), f"{times(ratios[worst])} {worst}" if worst else ""]

    head = [cell for results in settings for cell in (f"Mean, {results.setting}", "Worst workload")]
    lines = []
    for table in {table.name: table for results in settings for table in headline_tables(results)}.values():
        for against, held_out in product(["", *table.apart[:1]], (False, True)):
            figures = [cell for results in settings for cell in cells(results, table.name, against, held_out)]
            title = table.title + f", over {against}" * bool(against) + ", held out" * held_out
            lines += [[title, *figures]] * any(figures)
    return [grid("Speed over the fastest peer's", [["Job", *head], *lines])] if lines else []
