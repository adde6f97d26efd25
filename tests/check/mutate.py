"""Deletes each barrier and each bounds guard of an example in turn, and expects a finding.

Usage: mutate.py HEDDLE EXAMPLE.cu [--only-original]

The example itself must be clean. A first line `// nvcc: FLAGS` gives its flags.
"""

import json
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

BOUND = r"[\w. +*]+ (?:<|>=) [\w. +]+"
BOUNDS = rf"{BOUND}(?: (?:&&|\|\|) {BOUND})*"
# What each mutation finds, and what it leaves.
MUTATIONS = [
    (r"__sync(?:threads|warp)\(\);", ";"),
    (rf"if \({BOUNDS}\) (?:return|continue);", ";"),
    (rf"if \({BOUNDS}\)(?! return| continue)", ""),
    (rf"(?:(?<== )|(?<=return )){BOUNDS} \?(?=.* : 0;)", "true ?"),
]
# Guards without which every access still stays in its array, and in order.
NOT_NEEDED = {
    "if (i >= level.frontierSize) return;",  # Old vertices are visited again, to no effect.
    "if (first >= m + n) return;",  # The loop has its own bound.
    "if (k < points) heights[k] = heightAt(curve, k, points);",  # The row has room to spare.
}


def mutants(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yields the number and the new text of one line of device code at a time."""
    on_device = False
    for index, line in enumerate(lines):
        on_device = "__global__" in line or "__device__" in line or (on_device and line != "}")
        for pattern, replacement in MUTATIONS:
            if on_device and re.search(pattern, line) and line.strip() not in NOT_NEEDED:
                yield index, re.sub(pattern, replacement, line, count=1)


def picture() -> bytes:
    """A grey PNG whose sides are no multiple of any block's, so that every guard is needed."""
    width, height = 37, 21
    rows = (b"\0" + bytes(range(width))) * height
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    )


def check(example: Path, lines: list[str]) -> tuple[int, int]:
    """Returns the exit status and the number of findings."""
    flags = lines[0].partition("// nvcc:")[2].split()
    with tempfile.TemporaryDirectory() as scratch:
        source, report = Path(scratch) / example.name, Path(scratch) / "report.json"
        source.write_text("\n".join(lines))
        (Path(scratch) / "in.png").write_bytes(picture())
        command = [sys.argv[1], "check", f"--json={report}", f"-I{example.parent}", str(source)]
        command += flags
        status = subprocess.run(
            [*command, "--", "in.png", "out.png"], cwd=scratch, check=False
        ).returncode
        return status, len(json.loads(report.read_text())["findings"])


def main() -> None:
    example = Path(sys.argv[2])
    lines = example.read_text().splitlines()
    if check(example, lines) != (0, 0):
        sys.exit("the example itself is not clean")
    missed = [
        f"{example.name}:{index + 1}: nothing is found in: {text.strip()}"
        for index, text in ([] if "--only-original" in sys.argv else mutants(lines))
        if check(example, [*lines[:index], text, *lines[index + 1 :]])[1] == 0
    ]
    if missed:
        sys.exit("\n".join(missed))


if __name__ == "__main__":
    main()
