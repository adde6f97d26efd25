#!/usr/bin/env python3
"""Turn results from `compare.py --json` into a Markdown table and an SVG chart.

The table also gives each workload's distance from this machine's limit, so run it where the results
were taken. The limit is the time that the workload's bytes need at the measured memory bandwidth,
or its arithmetic at the measured multiply-add rate, whichever is longer.
"""

import argparse
import math
from dataclasses import dataclass
from html import escape
from pathlib import Path
from statistics import geometric_mean

import harness
import opencl
from harness import HEDDLE, HERE, OPENMP, Result

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 140, 50, 66, 22
BLUE, ORANGE, GREY = "#2563a8", "#d9730d", "#555"


@dataclass(frozen=True)
class Limits:
    bytes_per_second: float
    flops_per_second: float

    @staticmethod
    def measure() -> "Limits":
        probe = harness.build_for_host(HERE / "probes" / "limits.cpp", ["-DBENCH_OPENMP"])
        return Limits(*map(float, harness.execute(probe).split()))

    def distance(self, result: Result) -> str:
        """Heddle's time over the least possible, and which limit sets that."""
        # A vector holds half as many doubles.
        flops = result.flops + 2 * result.double_flops
        seconds, limit = max(
            (result.bytes / self.bytes_per_second, "bandwidth"),
            (flops / self.flops_per_second, "FMA"),
        )
        return f"{result.best(HEDDLE) / (1e3 * seconds):.1f}x {limit}" if seconds else "-"


def speedup(result: Result, contender: str) -> float:
    return opencl.fastest(result) / result.best(contender)


def print_table(results: dict[str, Result], limits: Limits) -> None:
    print("| Workload | Heddle ms | Fastest OpenCL ms | OpenMP ms | Speed-up | Time over limit |")
    print("|---|--:|--:|--:|--:|---|")
    for name, row in results.items():
        times = f"{row.best(HEDDLE):.1f} | {opencl.fastest(row):.1f} | {row.best(OPENMP):.1f}"
        print(f"| {name} | {times} | {speedup(row, HEDDLE):.2f}x | {limits.distance(row)} |")
    mean = geometric_mean(speedup(row, HEDDLE) for row in results.values())
    print(f"| **geomean** | | | | **{mean:.2f}x** | |\n")
    gigabytes, gigaflops = limits.bytes_per_second / 1e9, limits.flops_per_second / 1e9
    print(f"Limits: {gigabytes:.0f} GB/s, {gigaflops:.0f} single-precision GFLOP/s.")


def label(x: float, y: float, words: str, anchor: str = "start", colour: str = GREY) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(words)}</text>'


def draw(results: dict[str, Result]) -> str:
    """Bars on a logarithmic scale, which start from the fastest OpenCL peer's speed."""
    rows = sorted(
        ((speedup(row, HEDDLE), speedup(row, OPENMP), name) for name, row in results.items()),
        reverse=True,
    )
    powers = [0.0, *(math.log2(value) for row in rows for value in row[:2])]
    low, high = math.floor(min(powers) - 0.01), math.ceil(max(powers))
    bottom = TOP + ROW * len(rows)

    def x_of(value: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (math.log2(value) - low) / (high - low)

    shapes = [
        f'<rect width="{WIDTH}" height="{bottom + 10}" fill="white"/>',
        label(LEFT, 20, "Speed relative to the fastest OpenCL runtime on each kernel"),
        label(LEFT, 38, "■ Heddle", colour=BLUE),
        label(LEFT + 80, 38, "● plain OpenMP loops", colour=ORANGE),
    ]
    for tick in (2.0**power for power in range(low, high + 1)):
        colour = GREY if tick == 1 else "#ddd"
        shapes.append(f'<path d="M{x_of(tick):.0f} {TOP}V{bottom}" stroke="{colour}"/>')
        shapes.append(label(x_of(tick), TOP - 6, f"{tick:g}x", "middle"))
    for position, (heddle, openmp, name) in enumerate(rows):
        y = TOP + ROW * (position + 0.5)
        bar = f"M{x_of(1):.0f} {y:.0f}H{x_of(heddle):.0f}"
        shapes += [
            label(LEFT - 10, y + 4, name, "end"),
            f'<path d="{bar}" stroke="{BLUE}" stroke-width="14"/>',
            f'<circle cx="{x_of(openmp):.0f}" cy="{y:.0f}" r="4" fill="{ORANGE}"/>',
            label(WIDTH - 6, y + 4, f"{heddle:.1f}x", "end", BLUE),
        ]
    style = f'viewBox="0 0 {WIDTH} {bottom + 10}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {style}>', *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", metavar="JSON", type=Path, nargs="+")
    parser.add_argument("--svg", metavar="FILE", type=Path, help="where to write the chart")
    options = parser.parse_args()
    results = {name: row for path in options.results for name, row in harness.load(path).items()}
    if not all(HEDDLE in row.milliseconds for row in results.values()):
        raise harness.BenchError("Heddle has no times there; give compare.py --cuda-compiler")
    print_table(results, Limits.measure())
    if options.svg:
        options.svg.write_text(draw(results), encoding="utf-8")


if __name__ == "__main__":
    harness.run_script(main)
