"""Follows the tutorial: saves its programs, runs its commands, and compares what they print.

Usage: tutorial.py TUTORIAL.md BIN_FOLDER
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# A block of code, with the file that the sentence before it names.
BLOCK = re.compile(r"(?:(as|in) `([\w.]+)`:\n\n)?```(cuda|console)\n(.*?)```", re.DOTALL)
KERNEL = re.compile(r"__global__.*?\n}\n", re.DOTALL)


def run(session: str, folder: Path) -> None:
    environment = {**os.environ, "HEDDLE_DEVICE": "cpu"}
    environment["PATH"] = sys.argv[2] + os.pathsep + environment["PATH"]
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        output = subprocess.run(
            command.split(),
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        ).stdout
        pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
        if not re.fullmatch(pattern, output, re.DOTALL):
            sys.exit(f"$ {command}\nprinted:\n{output}\nbut the tutorial shows:\n{shown}")


def main() -> None:
    blocks = BLOCK.findall(Path(sys.argv[1]).read_text())
    assert blocks
    with tempfile.TemporaryDirectory() as scratch:
        for how, name, language, text in blocks:
            file = Path(scratch) / name
            if language == "console":
                run(text, Path(scratch))
            else:
                file.write_text(text if how == "as" else KERNEL.sub(text, file.read_text()))


if __name__ == "__main__":
    main()
