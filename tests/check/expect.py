"""Checks a program, and compares the findings with the marks in its source.

Usage: expect.py HEDDLE PROGRAM.cu

A line that ends in `// <- KIND` must be named by a finding of that kind, and every finding must
name such a line. A first line `// check: FLAGS` adds to the command.
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path


def check(heddle: str, source: Path, flags: list[str]) -> tuple[int, list[set[tuple[str, int]]]]:
    """Returns the exit status, and for each finding its kind with each of its lines."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.json"
        command = [heddle, "check", "--json", str(report), *flags, str(source)]
        status = subprocess.run(command, check=False).returncode
        findings = json.loads(report.read_text())["findings"]
    return status, [
        {(finding["kind"], place["line"]) for place in finding["locations"]} for finding in findings
    ]


def main() -> None:
    source = Path(sys.argv[2])
    lines = source.read_text().splitlines()
    marks = {
        (mark[1], number)
        for number, line in enumerate(lines, 1)
        if (mark := re.search(r"// <- ([a-z-]+)$", line))
    }
    status, findings = check(sys.argv[1], source, shlex.split(lines[0].partition("// check:")[2]))
    missed = sorted(marks.difference(*findings))
    false = [sorted(places) for places in findings if not places & marks]
    if missed or false or status != (1 if marks else 0):
        sys.exit(f"missed: {missed}\nfalse: {false}\nstatus: {status}")


if __name__ == "__main__":
    main()
