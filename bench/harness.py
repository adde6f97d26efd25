"""What the benchmark scripts share: finding workloads, building them and timing them."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heddle-bench"
DEFAULT_SUITE = HERE / "textbook"
TIMEOUT_SECONDS = 300
RESULTS_VERSION = 1

HEDDLE = "heddle"
OPENMP = "openmp"
HOST_COMPILER = "clang++-22"
# Device code has no errno either, and keeping it would stop loops with sqrt from vectorizing.
HOST_FLAGS = ["-x", "c++", "-std=c++20", "-O3", "-march=native", "-fopenmp", "-fno-math-errno"]

T = TypeVar("T")


class BenchError(Exception):
    """A workload did not build, run or verify, or something it needs is missing."""


@dataclass(frozen=True)
class Program:
    """One workload, built for one contender."""

    workload: str
    contender: str
    executable: Path
    environment: dict[str, str] = field(default_factory=dict)


@dataclass
class Result:
    """A workload's size, as bench.h defines it, and each contender's time in each round."""

    bytes: float
    flops: float
    double_flops: float
    milliseconds: dict[str, list[float]] = field(default_factory=dict)

    def best(self, contender: str) -> float:
        return min(self.milliseconds[contender])


def execute(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    """Run a command and return its standard output."""
    try:
        result = subprocess.run(
            command,
            env=os.environ | (environment or {}),
            capture_output=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BenchError(str(error)) from error
    if result.returncode != 0:
        status = f"{' '.join(map(str, command))} exited with status {result.returncode}"
        raise BenchError(f"{status}\n{result.stdout}{result.stderr}".rstrip())
    return result.stdout


def in_parallel(jobs: Iterable[Callable[[], T]]) -> list[T]:
    """Run the jobs on every core, and stop at the first that fails."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(lambda job: job(), jobs))


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def add_suite_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--suite", metavar="DIR", type=Path, default=DEFAULT_SUITE, help="folder of NAME.cu")
    add("--only", metavar="NAMES", nargs="+", help="workloads, separated by commas or spaces")
    add("--rounds", metavar="N", type=positive, default=3, help="runs of each program (default 3)")


def select_sources(suite: Path, only: list[str] | None) -> list[Path]:
    """List the suite's workloads, or the named ones."""
    sources = {path.stem: path for path in sorted(suite.glob("*.cu"))}
    names = [name for group in only for name in group.split(",")] if only else list(sources)
    unknown = [name for name in names if name not in sources]
    if unknown or not names:
        raise BenchError(f"{suite} has no workload {', '.join(unknown)}".rstrip())
    return [sources[name] for name in dict.fromkeys(names)]


def build_for_host(source: Path, flags: list[str], header: str = "") -> Path:
    """Compile a program as plain C++ with `header` in front, unless that was done before."""
    inputs = [*HOST_FLAGS, *flags, header, execute(HOST_COMPILER, "--version")]
    inputs += [source.read_text(), (HERE / "bench.h").read_text()]
    key = hashlib.sha256("\0".join(inputs).encode()).hexdigest()[:16]
    executable = CACHE / "builds" / f"{source.stem}-{key}"
    if not executable.exists():
        executable.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=executable.parent) as scratch:
            prefix, output = Path(scratch, "prefix.h"), Path(scratch, "output")
            prefix.write_text(header)
            files: list[str | Path] = ["-include", prefix, source, "-o", output]
            execute(HOST_COMPILER, *HOST_FLAGS, f"-I{HERE}", *files, *flags)
            output.replace(executable)
    return executable


def build_openmp(source: Path) -> Program:
    return Program(source.stem, OPENMP, build_for_host(source, ["-DBENCH_OPENMP"]))


def build_cuda(source: Path, compiler: str | Path, executable: Path, *flags: str) -> Path:
    execute(compiler, "-O3", *flags, f"-I{HERE}", source, "-o", executable)
    return executable


def measure(programs: list[Program], rounds: int) -> dict[str, Result]:
    """Run every program once per round, so that a noisy spell does not hit one contender alone."""
    results: dict[str, Result] = {}
    for _ in range(rounds):
        for program in programs:
            output = execute(program.executable, environment=program.environment)
            pattern = rf"{re.escape(program.workload)} (\d+\.\d+) (\d+) (\d+) (\d+)\n"
            line = re.fullmatch(pattern, output)
            if line is None or float(line[1]) == 0:
                raise BenchError(f"{program.workload} on {program.contender} printed {output!r}")
            milliseconds, size, flops, double_flops = map(float, line.groups())
            result = results.setdefault(program.workload, Result(size, flops, double_flops))
            result.milliseconds.setdefault(program.contender, []).append(milliseconds)
    return results


def save(path: Path, results: dict[str, Result]) -> None:
    workloads = {name: asdict(result) for name, result in results.items()}
    path.write_text(json.dumps({"version": RESULTS_VERSION, "workloads": workloads}) + "\n")


def load(path: Path) -> dict[str, Result]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != RESULTS_VERSION:
            raise BenchError(f"{path} has results of an unknown version, {stored['version']}")
        return {name: Result(**row) for name, row in stored["workloads"].items()}
    except (KeyError, TypeError, ValueError) as error:
        raise BenchError(f"{path} was not written by compare.py --json") from error


def run_script(main: Callable[[], None]) -> None:
    """Exit with status 1 and a message if anything fails to build, run or verify."""
    try:
        main()
    except (BenchError, OSError) as error:
        raise SystemExit(f"error: {error}") from None
