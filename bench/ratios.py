#!/usr/bin/env python3
"""Measure what compare.py doesn't, each as a ratio to a baseline timed in the same run."""

import argparse
import itertools
import os
import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import harness
from harness import HEDDLE, HERE, OPENMP, Program, execute

PROBES = HERE / "probes"
ON_CPU = {"HEDDLE_DEVICE": "cpu"}
COMPUTE_BOUND = ["black_scholes", "mandelbrot", "matmul_naive", "matmul_tiled", "nbody"]


def best_seconds(actions: list[Callable[[], object]], rounds: int) -> list[float]:
    """Each action's best time, taking them in turn, after a round to warm up."""

    def seconds(action: Callable[[], object]) -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    times = [[seconds(action) for action in actions] for _ in range(rounds + 1)]
    return [min(column) for column in zip(*times[1:], strict=True)]


def compile_time(options: argparse.Namespace, scratch: Path) -> None:
    """`heddle run` of a small program whose kernel was just edited, against nvcc compiling it"""
    source, edits = scratch / "small.cu", itertools.count(1)
    environment = ON_CPU | {"XDG_CACHE_HOME": str(scratch)}

    def edit_and_run() -> None:
        source.write_text((PROBES / "small.cu").read_text().replace("EDIT", str(next(edits))))
        execute(options.bin / "heddle", "run", source, environment=environment)

    nvcc = partial(execute, options.nvcc, source, "-o", scratch / "small")
    ours, theirs = best_seconds([edit_and_run, nvcc], options.rounds)
    print(f"heddle run {ours:.2f} s, nvcc {theirs:.2f} s: {ours / theirs:.2f} of nvcc's time")


def startup(options: argparse.Namespace, scratch: Path) -> None:
    """a small built program with a warm cache, against an empty C++ program"""
    small = harness.build_cuda(PROBES / "small.cu", options.compiler, scratch / "small", "-DEDIT=0")
    (scratch / "empty.cpp").write_text("int main() {}\n")
    execute(harness.HOST_COMPILER, "-O2", scratch / "empty.cpp", "-o", scratch / "empty")
    environment = os.environ | ON_CPU

    # Capturing output would cost as much as the empty program does.
    def spawn(program: Path) -> None:
        if os.waitpid(os.posix_spawn(program, (program,), environment), 0)[1] != 0:
            raise harness.BenchError(f"{program} failed")

    actions: list[Callable[[], object]] = [partial(spawn, small), partial(spawn, scratch / "empty")]
    ours, empty = best_seconds(actions, 30 * options.rounds)
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", execute(small, "status", environment=ON_CPU))
    print(f"{ours * 1e3:.2f} ms, empty program {empty * 1e3:.2f} ms: {ours / empty:.1f} times")
    print(f"{int(kilobytes) / 1024:.1f} MB resident at most")


def copies(options: argparse.Namespace, scratch: Path) -> None:
    """large cudaMemcpy and cudaMemset, against memcpy and memset"""
    program = harness.build_cuda(PROBES / "copies.cu", options.compiler, scratch / "copies")
    print(execute(program, environment=ON_CPU), end="")


def scaling(options: argparse.Namespace, scratch: Path) -> None:
    """the speed-up from one core to all, against OpenMP's"""
    default = COMPUTE_BOUND if options.suite == harness.DEFAULT_SUITE else None
    sources = harness.select_sources(options.suite, options.only or default)
    cores = len(os.sched_getaffinity(0))

    def build(source: Path) -> list[Program]:
        executable = harness.build_cuda(source, options.compiler, scratch / source.stem)
        return [
            replace(
                program,
                contender=f"{program.contender} {count}",
                environment=ON_CPU | {"HEDDLE_THREADS": str(count), "OMP_NUM_THREADS": str(count)},
            )
            for program in (Program(source.stem, HEDDLE, executable), harness.build_openmp(source))
            for count in (1, cores)
        ]

    built = harness.in_parallel(partial(build, source) for source in sources)
    results = harness.measure(list(itertools.chain(*built)), options.rounds)
    speedups = {
        name: [row.best(f"{who} 1") / row.best(f"{who} {cores}") for who in (HEDDLE, OPENMP)]
        for name, row in results.items()
    }
    print_table(f"on {cores} cores", OPENMP, speedups, lambda ours, theirs: ours / theirs)


def gpu(options: argparse.Namespace, scratch: Path) -> None:
    """a suite on the GPU with 16 times the work, against nvcc -O3"""
    folder = options.builds or scratch
    folder.mkdir(parents=True, exist_ok=True)
    compilers = {HEDDLE: options.compiler, "nvcc": options.nvcc}

    def build(source: Path, who: str) -> Program:
        executable = (folder / f"{source.stem}-{who}").resolve()
        if not executable.exists():
            harness.build_cuda(source, compilers[who], executable, f"-arch={options.arch}")
        return Program(source.stem, who, executable, {"HEDDLE_DEVICE": "gpu", "BENCH_SCALE": "16"})

    sources = harness.select_sources(options.suite, options.only)
    contenders = [HEDDLE] if options.build_only else list(compilers)
    programs = harness.in_parallel(partial(build, s, who) for s in sources for who in contenders)
    if not options.build_only:
        results = harness.measure(programs, options.rounds)
        times = {name: [row.best(who) for who in compilers] for name, row in results.items()}
        print_table("ms", "nvcc", times, lambda ours, theirs: theirs / ours)


def print_table(
    title: str, rival: str, rows: dict[str, list[float]], ratio: Callable[[float, float], float]
) -> None:
    """Print Heddle's figure beside its rival's, with a ratio that is higher when Heddle wins."""
    ratios = {name: ratio(*row) for name, row in rows.items()}
    print(f"{title:<19}{HEDDLE:>10}{rival:>10}")
    for name, (ours, theirs) in rows.items():
        print(f"{name:<19}{ours:10.3f}{theirs:10.3f}{ratios[name]:9.2f}x")
    worst = min(ratios, key=lambda name: ratios[name])
    print(f"geomean: {geometric_mean(ratios.values()):.2f}x (worst {ratios[worst]:.2f}x {worst})")


MEASUREMENTS = {
    "compile": compile_time,
    "startup": startup,
    "copies": copies,
    "scaling": scaling,
    "gpu": gpu,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:9}{action.__doc__}" for name, action in MEASUREMENTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("measurements", nargs="+", choices=MEASUREMENTS)
    add("--bin", metavar="DIR", type=Path, default=HERE.parent / "build/bin", help="holds heddle")
    add("--nvcc", metavar="PATH", default="nvcc", help="NVIDIA's compiler")
    add("--arch", default="sm_90", help="gpu: the architecture to build for (default sm_90)")
    add("--builds", metavar="DIR", type=Path, help="gpu: keep executables here, and reuse them")
    add("--build-only", action="store_true", help="gpu: build Heddle's, to run on another machine")
    harness.add_suite_options(parser)
    options = parser.parse_args()
    options.compiler = options.bin / "heddle-nvcc"
    for name in options.measurements:
        print(f"== {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            MEASUREMENTS[name](options, Path(scratch))


if __name__ == "__main__":
    harness.run_script(main)
