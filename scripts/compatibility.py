#!/usr/bin/env python3
"""Prints docs/compatibility.md, from the tables in the source and from what a build exports.

Usage: scripts/compatibility.py BUILD_FOLDER > docs/compatibility.md
"""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Each API, by the start of its functions' names. The first that fits is taken.
APIS = {
    "cuBLAS": "cublas",
    "cuRAND": "curand",
    "cuFFT": "cufft",
    "NVRTC": "nvrtc",
    "Runtime API": "cuda",
    "Driver API": "cu",
}

# Families of the runtime and driver APIs, by a pattern for the rest of the name.
FAMILIES = {
    "Graphs and capture": "Graph|Capture|Capturing|UserObject",
    "Arrays, textures and surfaces": "Array|Tex|Surf|Channel",
    "Memory pools": "Pool|(Malloc|Alloc|Free)Async",
    "Copies and fills": "Memcpy|Memset",
    "Modules": "Module|Library|Link|^Kernel|Symbol",
    "Kernels": "Launch|Func|Occupancy|Configure|SetupArgument|Param",
    "Streams and events": "^Stream|^Event",
    "Memory": "Mem(?!Config)|Malloc|Free|Host|Pointer",
    "Devices and contexts": "Device|Ctx|Thread",
    "Other": "",
}

INTRODUCTION = """# Compatibility

What Heddle has of CUDA 13.0, on both devices. A function or header that is not listed fails to
compile or link, and an instruction that is not listed fails the launch; each is named in the error.
[language.md](language.md) lists the built-in functions of device code.

`scripts/compatibility.py build > docs/compatibility.md` generates this page."""


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read_all(pattern: str) -> str:
    return "\n".join(path.read_text() for path in sorted(ROOT.glob(pattern)))


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(set(names)))


def section(title: str, columns: str, rows: Iterable[tuple[str, str]]) -> str:
    lines = [f"| {left} | {right} |" for left, right in rows if right]
    return "\n".join([f"## {title}", "", f"| {columns} |", "|---|---|", *lines])


def table_rows(macro: str) -> list[list[str]]:
    """The string arguments of each row of src/compiler/features.def, with adjacent ones joined."""
    text = re.sub(r'"\s+"', "", read_all("src/compiler/features.def"))
    rows = re.findall(rf'^{macro}\(((?:"[^"]*",?\s*)+)\)', text, re.MULTILINE)
    return [re.findall(r'"([^"]*)"', row) for row in rows]


def refused_functions() -> set[str]:
    return set(re.findall(r"_API\((cu\w+)", read_all("include/heddle/*refused.h")))


def missing() -> str:
    def starts(prefixes: str) -> str:
        return code(word if word.endswith(".h") else word + "*" for word in prefixes.split())

    rows = [(name, starts(prefixes)) for name, prefixes in table_rows("MISSING_FEATURE")]
    rows += [(name, starts(headers)) for name, headers, _ in table_rows("MISSING_LIBRARY")]
    rows = [(re.sub(r"^[a-z](?=[a-z]* )", lambda m: m[0].upper(), name), n) for name, n in rows]
    rows.append(("Functions that return a not-supported error", code(refused_functions())))
    reasons = re.findall(r'failUnsupported\(\s*"([^"]+)"\s*\)', read_all("src/**/*.cpp"))
    rows.append(("Arguments that return one", "; ".join(sorted(set(reasons)))))
    return section("Not supported", "What | Names", rows)


def headers(build: Path) -> str:
    include = ROOT / "include"
    names = [str(path.relative_to(include)) for path in include.rglob("*.h*")]
    rows = [
        ("Heddle's headers", code(name for name in names if not name.startswith("heddle/"))),
        ("[CCCL's headers](projects.md)", code(["cub/*", "cuda/*", "nv/*", "thrust/*"])),
        ("Names for `-l`", code(link.name for link in (build / "lib/heddle/link").iterdir())),
    ]
    return section("Headers and libraries", "Kind | Names", rows)


def functions(build: Path) -> list[str]:
    libraries = {link.resolve() for link in (build / "lib/heddle/link").iterdir()}
    symbols = output_of("nm", "--dynamic", "--defined-only", *libraries)
    pattern = r" T (?:heddle_)?((?:cu|nvrtc)\w+?)(?:_v\d+)?(?:_64)?(?:_ptsz|_ptds)?(?:@.*)?$"
    families: dict[str, dict[str, list[str]]] = {api: defaultdict(list) for api in APIS}
    for name in set(re.findall(pattern, symbols, re.MULTILINE)) - refused_functions():
        api = next(api for api, start in APIS.items() if name.startswith(start))
        rest = name.removeprefix(APIS[api])
        family = next(family for family, words in FAMILIES.items() if re.search(words, rest))
        families[api][family if api.endswith("API") else api].append(name)

    def rows(found: dict[str, list[str]]) -> list[tuple[str, str]]:
        return [(family, code(found[family])) for family in FAMILIES]

    others = {api: found[api] for api, found in families.items()}
    return [
        *(section(api, "Family | Functions", rows(families[api])) for api in APIS if "API" in api),
        section(
            "Libraries",
            "Library | Functions",
            ((api, code(names)) for api, names in others.items()),
        ),
    ]


def instructions() -> str:
    table = read_all("src/ptx/*.def")
    sets = dict(re.findall(r"^TYPES\((\w+),(.*)\)$", table, re.MULTILINE))

    def types_in(expression: str) -> set[str]:
        words = re.findall(r"\b(?:k[A-Z]|[A-Z])\w*", expression)
        named = (types_in(sets.get(word, "")) for word in words)
        return {word.lower() for word in words if word[0] != "k"}.union(*named)

    types: dict[str, set[str]] = defaultdict(set)
    row = r'^INSTRUCTION\(\w+,\s*"([^"]+)",((?:[^,(]|\([^)]*\))*),'
    for name, first in re.findall(row, table, re.MULTILINE):
        types[name] |= types_in(first)
    names: dict[str, list[str]] = defaultdict(list)
    for name in sorted(types):
        names[" ".join(sorted(types[name])) or "none"].append(name)
    rows = [(code(group), kinds) for kinds, group in names.items()]
    return section("PTX instructions on the CPU device", "Instructions | First type", rows)


def flags(build: Path) -> str:
    kinds: dict[str, list[str]] = {"Work": [], "Accepted, with no effect": [], "Errors": []}
    listing = output_of(build / "bin/heddle-nvcc", "--help")
    for long, short, text in re.findall(
        r"^  (--[\w-]+)(?:, (\S+))?.*\n +(.*)", listing, re.MULTILINE
    ):
        kind = "Accepted, with no effect" if text.startswith("Accepted") else "Work"
        kinds["Errors" if text.startswith("Not supported") else kind].append(short or long)
    return section("Compiler flags", "Kind | Flags", ((k, code(v)) for k, v in kinds.items()))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1])
    parts = [
        INTRODUCTION,
        missing(),
        headers(build),
        *functions(build),
        instructions(),
        flags(build),
    ]
    print("\n\n".join(parts))


if __name__ == "__main__":
    main()
