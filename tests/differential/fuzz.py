#!/usr/bin/env python3
"""Find kernels that Heddle's optimised code gets wrong, and shrink them.

Each seed gives one kernel, which prints a hash. The right hash is the general schedule's, or the
one in --expected, a file of what the same seeds printed on a GPU.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernels import Kernel, make_kernel, program_text
from statements import Statement

HERE = Path(__file__).resolve().parent
KERNELS_PER_PROGRAM = 20
TIMEOUT_SECONDS = 60


class Judge:
    """Builds kernels and says which of them give a wrong hash."""

    def __init__(self, compiler: Path, expected: Path | None = None) -> None:
        self.compiler = compiler
        lines = expected.read_text().splitlines() if expected else []
        self.recorded = {int(line.split()[0]): line for line in lines}

    @staticmethod
    def run(program: Path, seed: int, **environment: str) -> str:
        """What one kernel prints. It has its own process, so that a crash hides no other."""
        defaults = {"HEDDLE_DEVICE": "cpu", "XDG_CACHE_HOME": str(program.parent)}
        try:
            result = subprocess.run(
                [program, str(seed)],
                env=defaults | os.environ | environment,
                capture_output=True,
                errors="replace",
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return "failed: timed out"
        if result.returncode != 0:
            return f"failed with status {result.returncode}: {result.stdout}{result.stderr}".strip()
        return result.stdout.strip()

    def faults(self, kernels: list[Kernel]) -> list[str]:
        with tempfile.TemporaryDirectory() as scratch:
            source, program = Path(scratch, "kernels.cu"), Path(scratch, "kernels")
            source.write_text(program_text(kernels))
            flags = ["-std=c++17", "-arch=sm_90", "-w", f"-I{HERE}"]
            subprocess.run([self.compiler, *flags, source, "-o", program], check=True)
            faults = []
            for seed in (kernel.seed for kernel in kernels):
                got = self.run(program, seed)
                want = self.recorded.get(seed) or self.run(
                    program, seed, HEDDLE_DISABLE="structured"
                )
                if got != want or got.startswith("failed"):
                    faults.append(f"seed {seed}: got '{got[:300]}', expected '{want[:300]}'")
            return faults


def statement_lists(statements: list[Statement]) -> Iterator[list[Statement]]:
    """Outer lists come first, and may be changed before their contents are visited."""
    yield statements
    for statement in statements:
        for part in statement.parts:
            if isinstance(part, list):
                yield from statement_lists(part)


def emit(options: argparse.Namespace) -> int:
    options.output.write_text(program_text(map(make_kernel, options.seeds)))
    return 0


def check(options: argparse.Namespace) -> int:
    judge, seeds = Judge(options.compiler, options.expected), options.seeds
    batches = [
        seeds[i : i + KERNELS_PER_PROGRAM] for i in range(0, len(seeds), KERNELS_PER_PROGRAM)
    ]
    failed = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for faults in pool.map(lambda batch: judge.faults(list(map(make_kernel, batch))), batches):
            failed += len(faults)
            for fault in faults:
                print(fault, flush=True)
    print(f"{len(seeds) - failed} passed, {failed} failed")
    return 1 if failed else 0


def reduce(options: argparse.Namespace) -> int:
    judge, kernel = Judge(options.compiler), make_kernel(options.seed)
    if not judge.faults([kernel]):
        print(f"seed {options.seed} gives the same hash on both schedules", file=sys.stderr)
        return 1
    for statements in statement_lists(kernel.body):
        for position in reversed(range(len(statements))):
            removed = statements.pop(position)
            if not judge.faults([kernel]):
                statements.insert(position, removed)
    options.output.write_text(program_text([kernel]))
    return 0


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        raise argparse.ArgumentTypeError("the first seed must not exceed the last")
    return seeds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", type=Path, default=HERE.parents[1] / "build/bin/heddle-nvcc")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("emit", help="write a program, to be built with -I this folder")
    command.add_argument("seeds", type=seed_range, metavar="FIRST-LAST")
    command.add_argument("output", type=Path)
    command.set_defaults(action=emit)

    command = commands.add_parser("check", help="list the seeds whose hash is wrong")
    command.add_argument("seeds", type=seed_range, metavar="FIRST-LAST")
    command.add_argument("--expected", type=Path, metavar="FILE")
    command.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    command.set_defaults(action=check)

    command = commands.add_parser("reduce", help="delete statements while the schedules disagree")
    command.add_argument("seed", type=int)
    command.add_argument("output", type=Path)
    command.set_defaults(action=reduce)

    options = parser.parse_args()
    try:
        return int(options.action(options))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    sys.exit(main())
