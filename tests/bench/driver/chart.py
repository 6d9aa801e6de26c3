"""The headline ratios as an SVG: a bar for each job's geometric mean, and a dot for each workload."""

import math
from html import escape

from .markdown import headline_tables, times
from .results import Results

WIDTH, LEFT, RIGHT, TOP, ROW = 860, 350, 30, 62, 30
STYLE = """
text { font: 13px sans-serif; fill: #1f2328 }
.end { text-anchor: end } .middle { text-anchor: middle } .strong { font-weight: bold }
.page { fill: #fff } .bar { fill: #8bb8f0 } .rule { stroke: #d8dee4 } .level { stroke: #1f2328 }
circle { fill: #0a3069; fill-opacity: 0.65 }
"""


def chart(results: Results) -> str:
    tables = headline_tables(results)
    ratios = [1.0, *(ratio for table in tables for ratio in results.ratios(table.name).values())]
    # The scale is logarithmic, so that half as fast and twice as fast are as far from level.
    low, high = math.floor(math.log2(min(ratios))), math.floor(math.log2(max(ratios))) + 1
    bottom = TOP + ROW * len(tables)

    def x(ratio: float) -> float:
        return round(LEFT + (math.log2(ratio) - low) / (high - low) * (WIDTH - LEFT - RIGHT), 1)

    def text(left: float, top: float, classes: str, content: str) -> str:
        return f'<text x="{left}" y="{top}" class="{classes}">{escape(content)}</text>'

    title = "tagwire's speed over that of the fastest peer on each workload"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 32}" width="{WIDTH}" role="img">',
        f"<title>{title}</title><style>{STYLE}</style>",
        '<rect class="page" width="100%" height="100%"/>',
        text(16, 24, "strong", title),
        text(16, 44, "", f"Bars are geometric means, dots are workloads. {results.machine}."),
    ]
    for tick in (2.0**power for power in range(low, high + 1)):
        kind = "level" if tick == 1 else "rule"
        parts.append(f'<line class="{kind}" x1="{x(tick)}" x2="{x(tick)}" y1="{TOP}" y2="{bottom}"/>')
        parts.append(text(x(tick), bottom + 18, "middle", f"{tick:g}×"))
    for index, table in enumerate(tables):
        middle, mean = TOP + ROW * index + ROW / 2, results.mean_ratio(table.name) or 1
        start, end = sorted([x(1), x(mean)])
        parts.append(text(LEFT - 66, middle + 4, "end", table.title))
        parts.append(text(LEFT - 14, middle + 4, "end strong", times(mean)))
        parts.append(f'<rect class="bar" x="{start}" y="{middle - 9}" width="{end - start:.1f}" height="18"/>')
        for name, ratio in results.ratios(table.name).items():
            label = f"<title>{escape(name)}: {times(ratio)}</title>"
            parts.append(f'<circle cx="{x(ratio)}" cy="{middle}" r="3">{label}</circle>')
    return "\n".join([*parts, "</svg>\n"])
