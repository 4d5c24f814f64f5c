#!/usr/bin/env python3
"""Turns the benchmark programs' JSON into Markdown tables and an SVG chart.

Where several files have the same result, the one with the lowest ratio counts.
"""

import argparse
import json
import math
import statistics
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

TITLES = {
    "image": "a 1920x1080 image",
    "clicks": "1M pixels of one camera, in random order",
    "random": "1M random rays, nearest hit",
    "occluded": "1M random segments, any hit",
    "bounce": "one bounce from an image's hits",
    "sky": "64 sky rays from each point, any hit",
    "lidar": "a lidar sweep, as an array of rays",
    "parallel": "a grid of parallel rays",
    "coherent_64": "calls of 64 rays, from 8x8 pixels",
    "clicks_64": "calls of 64 random pixels",
    "clicks_1000": "calls of 1,000 random pixels",
    "clicks_16000": "calls of 16,000 random pixels",
    "one_ray": "calls of one random ray",
    "build": "building the BVH",
    "first_picture": "the first picture: a build and an image",
}

# Numbers that Google Benchmark adds to each result.
BOOKKEEPING = {
    "family_index",
    "per_family_instance_index",
    "repetitions",
    "repetition_index",
    "threads",
    "iterations",
    "real_time",
    "cpu_time",
}


@dataclass(frozen=True)
class Result:
    row: str
    scene: str
    figures: dict[str, float]
    mode: str
    context: dict[str, str]

    @property
    def ratio(self) -> float:
        return self.figures.get("ratio", math.inf)


# By row, then by scene.
Table = dict[str, dict[str, Result]]


def read_results(path: Path) -> list[Result]:
    document = json.loads(path.read_text())
    context = {key: str(value) for key, value in document["context"].items()}
    results = []
    for run in document["benchmarks"]:
        row, scene = run["name"].split("/")[:2]
        if run.get("error_occurred"):
            raise ValueError(f"{row}/{scene} failed: {run['error_message']}")
        figures = {
            key: value
            for key, value in run.items()
            if isinstance(value, int | float) and key not in BOOKKEEPING
        }
        results.append(Result(row, scene, figures, run.get("label", ""), context))
    return results


def lowest_ratios(results: Iterable[Result]) -> Table:
    table: Table = {}
    for result in results:
        cells = table.setdefault(result.row, {})
        if result.scene not in cells or result.ratio < cells[result.scene].ratio:
            cells[result.scene] = result
    return table


def headline(table: Table) -> Table:
    """The rows of the main table on which Embree ran."""
    return {
        row: table[row]
        for row in TITLES
        if row in table and all("ratio" in cell.figures for cell in table[row].values())
    }


def mean_ratio(cells: dict[str, Result]) -> float:
    return statistics.geometric_mean(cell.ratio for cell in cells.values())


def markdown(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def by_scene(table: Table, text_of: Callable[[Result], str], with_mean: bool = False) -> str:
    """The main table's rows, with a column for each scene."""
    scenes = list(dict.fromkeys(scene for cells in table.values() for scene in cells))
    lines = [
        [TITLES[row], *(text_of(cells[scene]) if scene in cells else "" for scene in scenes)]
        + ([f"**{mean_ratio(cells):.2f}**"] if with_mean else [])
        for row, cells in table.items()
    ]
    return markdown(["Work, one core", *scenes] + (["Geometric mean"] if with_mean else []), lines)


def ratio_text(cell: Result) -> str:
    return f"{cell.ratio:.2f}"


def rates_text(cell: Result) -> str:
    return f"{cell.figures['rate'] / 1e6:.2f} / {cell.figures['embree_rate'] / 1e6:.2f}"


def mode_text(cell: Result) -> str:
    return f"{cell.context['embree'].split('.')[0]}: {cell.mode}"


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def figure_table(table: Table) -> str:
    """Any rows, with a line for each figure."""
    lines = []
    for row, cells in table.items():
        for figure in next(iter(cells.values())).figures:
            scale, unit = (1e6, " (M/s)") if figure.endswith("rate") else (1, "")
            values = (f"{c.scene} {number(c.figures[figure] / scale)}" for c in cells.values())
            lines.append([f"`{row}`", figure.replace("_", " ") + unit, ", ".join(values)])
    return markdown(["Row", "Figure", "By scene"], lines)


def hardware(results: Sequence[Result]) -> str:
    context = results[0].context
    versions = sorted({r.context["embree"] for r in results if "embree" in r.context})
    peer = f" Embree {' and '.join(versions)}, at its widest instruction set." if versions else ""
    return (
        f"{context['processor']}, {context['num_cpus']} cores at {context['mhz_per_cpu']} MHz. "
        f"raypick {context['raypick']} with its {context['raypick_isa']} kernels, "
        f"built by {context['compiler']}.{peer}"
    )


def report(results: Sequence[Result]) -> str:
    table = lowest_ratios(results)
    main_rows = headline(table)
    other_rows = {row: cells for row, cells in table.items() if row not in main_rows}

    parts = [hardware(results)]
    if main_rows:
        parts += ["raypick's speed over that of Embree's fastest version and mode:"]
        parts += [by_scene(main_rows, ratio_text, with_mean=True)]
        parts += ["Millions of rays (for a build, triangles) a second, raypick / Embree:"]
        parts += [by_scene(main_rows, rates_text)]
        parts += ["Embree's fastest version and mode:", by_scene(main_rows, mode_text)]
    if other_rows:
        parts += ["Further figures:", figure_table(other_rows)]
    return "\n\n".join(parts)


def chart(table: Table) -> str:
    """A bar for each row's geometric mean, and a dot for each scene."""
    width, left, right, top, step = 880, 330, 80, 74, 28
    bottom = top + step * len(table)
    most = math.ceil(max(1.5, *(c.ratio for cells in table.values() for c in cells.values())))

    def x_of(ratio: float) -> float:
        return round(left + ratio / most * (width - left - right), 1)

    def text(x: float, y: float, words: str, attributes: str = "") -> str:
        return f'<text x="{x}" y="{y}" {attributes}>{words}</text>'

    def rule(ratio: float, colour: str) -> str:
        return f'<path d="M{x_of(ratio)} {top - 6}V{bottom}" stroke="{colour}"/>'

    title = "Speed relative to Embree at its best, on one core"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 36}" '
        f'width="{width}" font-family="Arial, sans-serif" font-size="14" fill="#1f2328">',
        f"<title>{title}</title>",
        '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
        text(20, 30, title, 'font-size="17" font-weight="bold"'),
        text(20, 51, "Each dot is a scene, and each bar their geometric mean.", 'fill="#59636e"'),
    ]
    for tick in range(1, most + 1, math.ceil(most / 8)):
        label = "Embree" if tick == 1 else f"{tick}&#215;"
        parts += [
            rule(tick, "#d8dee4"),
            text(x_of(tick), bottom + 20, label, 'text-anchor="middle"'),
        ]
    for index, (row, cells) in enumerate(table.items()):
        y = top + step * index + step // 2
        mean = mean_ratio(cells)
        colour = "#6cb2f0" if mean >= 1 else "#f0b070"
        parts += [
            text(left - 10, y + 5, TITLES[row], 'text-anchor="end"'),
            f'<path d="M{left} {y}H{x_of(mean)}" stroke="{colour}" stroke-width="18"/>',
            *(f'<circle cx="{x_of(cell.ratio)}" cy="{y}" r="2.5"/>' for cell in cells.values()),
            text(width - 16, y + 5, f"{mean:.2f}&#215;", 'text-anchor="end" font-weight="bold"'),
        ]
    return "\n".join([*parts, rule(1, "#1f2328"), "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="what --benchmark_out wrote")
    parser.add_argument("--chart", type=Path, help="also draw the main table in this SVG file")
    arguments = parser.parse_args()

    results: list[Result] = []
    for path in arguments.files:
        try:
            results += read_results(path)
        except (OSError, ValueError, KeyError) as error:
            sys.exit(f"{path}: {error}")
    if not results:
        sys.exit("the files have no results")
    print(report(results))

    main_rows = headline(lowest_ratios(results))
    if arguments.chart and main_rows:
        arguments.chart.write_text(chart(main_rows))
    elif arguments.chart:
        print("No chart, as the main table has no ratios.", file=sys.stderr)


if __name__ == "__main__":
    main()
