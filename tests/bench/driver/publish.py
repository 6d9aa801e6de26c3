"""Writes results into a Markdown page as tables, with a chart beside it."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import markdown, results
from .cache import REPO, BenchError
from .chart import chart

BEGIN, END = "<!-- results: written by tests/bench/report -->", "<!-- end of results -->"
PAGE = REPO / "docs/performance.md"


def publish(settings: Sequence[results.Results], page: Path) -> None:
    first = settings[0]
    before, begun, rest = (page.read_text() if page.exists() else "# Performance\n\n").partition(BEGIN)
    if begun and END not in rest:
        raise BenchError(f"{page} has no line '{END}' after '{BEGIN}'")
    parts = [f"Measured on {first.machine}. The allocator is {first.setting} unless a column says otherwise.\n"]
    if markdown.headline_tables(first):
        picture = page.with_suffix(".svg")
        picture.write_text(chart(first))
        parts.append(f"![tagwire's speed over that of the fastest peer, for each job]({picture.name})\n")
    parts += markdown.summary(settings) + markdown.details(first)
    page.write_text(before + "\n".join([f"{BEGIN}\n", *parts, END]) + (rest.partition(END)[2] or "\n"))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="tests/bench/report",
        description=f"Replaces what is between the lines '{BEGIN}' and '{END}' in the page, or adds them at its end. "
        "The summary has every allocator and profile; the chart and the other tables have the first.",
    )
    parser.add_argument("results", nargs="+", type=Path, help="files written by tests/bench/run")
    parser.add_argument("--page", type=Path, default=PAGE, help="default: docs/performance.md")
    options = parser.parse_args()
    publish(results.read(options.results), options.page)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")
