#!/usr/bin/env python3
"""Runs every form of every instruction in the table on edge values, and compares with an H100.

`record` asks NVIDIA's driver which of the table's mnemonics are PTX, runs them, and keeps a hash of
each one's results. `check` runs those on Heddle. `coverage` fails if a row, type or modifier of the
table is missing from the record. With --raw, `record` also saves the results themselves, from which
`check` shows the inputs that went wrong.
"""

import argparse
import array
import concurrent.futures
import functools
import os
import re
import sys
import zlib
from pathlib import Path

from batch import BLOCK_THREADS, FIRST_LINE, Batch
from bounds import blur, blur_nans, has_any_nan, is_approximate
from driver import Driver, RejectedError
from operands import Form, forms_of
from table import Row, read_rows
from values import THREADS, inputs

RECORD = Path(__file__).with_name("h100.txt")
VERSION = "# forms 1"
FORMS_PER_KERNEL = 16
CANDIDATES_PER_MODULE = 256

# Rows that need a program around them, by the tests that have one.
ELSEWHERE = {
    "tests/conformance": "Bra Brx Call Ret Exit Trap Brkpt Nanosleep Cvta Isspacep Membar",
    "hand_written.cu": "Alloca Stacksave Stackrestore",
    "tests/textures": "Tex Tld4R Tld4G Tld4B Tld4A Txq Istypep Suq Suld Sust Sured",
    "asynchronous.cu": "Copy BulkCopy BulkReduce CopyArrive Commit WaitGroup BarInit BarInval "
    "BarArrive BarDrop BarBytes BarTest BarPending Mapa Getctarank Fence ProxyFence ProxyMembar "
    "Prefetch Prefetchu Priority Discard Policy GridControl Pmevent BulkPrefetch",
}
# Words that no form here can have, as they need a function or several sampled modifiers at once.
UNREACHED = {"Ld": {"param::func", "mmio"}, "St": {"param", "param::func", "mmio"}}

open_driver = functools.cache(Driver)


def tested_rows(pattern: str = ".*") -> list[Row]:
    elsewhere = " ".join(ELSEWHERE.values()).split()
    rows = read_rows().values()
    return [row for row in rows if row.id not in elsewhere and re.fullmatch(pattern, row.id)]


def in_chunks(forms: list[Form], size: int) -> list[list[Form]]:
    return [forms[start : start + size] for start in range(0, len(forms), size)]


def keep_valid(library: str, forms: list[Form]) -> list[Form]:
    try:
        open_driver(library).load(Batch(forms).text)
    except RejectedError as error:
        lines = error.lines()
        rest = [form for line, form in enumerate(forms, FIRST_LINE) if line not in lines]
        if len(rest) < len(forms):
            return keep_valid(library, rest) if rest else []
        halves = in_chunks(forms, (len(forms) + 1) // 2) if len(forms) > 1 else []
        return [form for half in halves for form in keep_valid(library, half)]
    return forms


def run(library: str, forms: list[Form]) -> list[bytes]:
    driver, batch = open_driver(library), Batch(forms)
    memory = driver.run(
        driver.load(batch.text), THREADS // BLOCK_THREADS, BLOCK_THREADS, batch.memory()
    )
    return [batch.results_in(memory, form) for form in forms]


def inputs_of(form: Form) -> list[list[int]]:
    return [inputs(*column) for column in Batch([form]).inputs[form]]


def comparable(form: Form, results: bytes) -> bytes:
    words = array.array("Q", results)
    if is_approximate(form):
        words = array.array("Q", blur(form, inputs_of(form), words.tolist()))
    elif has_any_nan(form):
        words = array.array("Q", blur_nans(words.tolist()))
    return words.tobytes()


def hash_of(form: Form, results: bytes) -> str:
    return f"{zlib.crc32(comparable(form, results)):08x}"


def record_some(library: str, raw: Path | None, candidates: list[Form]) -> list[tuple[Form, str]]:
    hashes = []
    for forms in in_chunks(keep_valid(library, candidates), FORMS_PER_KERNEL):
        for form, results in zip(forms, run(library, forms), strict=True):
            hashes.append((form, hash_of(form, results)))
            if raw:
                (raw / str(form)).write_bytes(results)
    return hashes


def read_record() -> dict[Form, str]:
    version, *lines = RECORD.read_text().splitlines()
    if version != VERSION:
        sys.exit(f"{RECORD} does not start with '{VERSION}'")
    rows, hashes = read_rows(), {}
    for line in lines:
        id, name, digest = line.split()
        mnemonic, _, variant = name.partition("#")
        hashes[Form(rows[id], mnemonic, int(variant or 0))] = digest
    return hashes


def record(options: argparse.Namespace) -> bool:
    rows = tested_rows(options.rows)
    hashes = read_record() if RECORD.exists() else {}
    hashes = {form: digest for form, digest in hashes.items() if form.row not in rows}
    chunks = [chunk for row in rows for chunk in in_chunks(forms_of(row), CANDIDATES_PER_MODULE)]
    with concurrent.futures.ProcessPoolExecutor(min(os.cpu_count() or 1, 16)) as pool:
        for some in pool.map(functools.partial(record_some, options.library, options.raw), chunks):
            hashes.update(some)
    lines = sorted(f"{form.row.id} {form} {digest}\n" for form, digest in hashes.items())
    RECORD.write_text(VERSION + "\n" + "".join(lines))
    return coverage(options)


def coverage(_: argparse.Namespace) -> bool:
    missing = {
        row.id: row.words() - UNREACHED.get(row.id, set()) | {row.name} for row in tested_rows()
    }
    for form in read_record():
        missing[form.row.id] -= {form.row.name, *form.mnemonic.split(".")}
    for id, words in missing.items():
        if words:
            print(f"no form of the row {id} has been recorded with: {' '.join(sorted(words))}")
    return not any(missing.values())


def explain(form: Form, results: bytes, recorded: bytes) -> None:
    got, wanted = (array.array("Q", each) for each in (results, recorded))
    left, right = (array.array("Q", comparable(form, each)) for each in (results, recorded))
    wrong = [index for index in range(len(got)) if left[index] != right[index]]
    for index in wrong[:: -(-len(wrong) // 4)]:
        column, thread = divmod(index, THREADS)
        given = " ".join(f"{each[thread]:x}" for each in inputs_of(form)[:4])
        print(
            f"  thread {thread}, result {column}: {given} gives {got[index]:x}, "
            f"not {wanted[index]:x} (one of {len(wrong)})"
        )


def check(options: argparse.Namespace) -> bool:
    hashes = read_record()
    chosen = []
    for row in tested_rows(options.rows):
        chosen += [form for form in hashes if form.row.id == row.id][:: options.every]
    failures = 0
    for forms in in_chunks(chosen, FORMS_PER_KERNEL):
        for form, results in zip(forms, run(options.library, forms), strict=True):
            if hash_of(form, results) == hashes[form]:
                continue
            failures += 1
            print(f"{form} differs from the H100")
            if options.raw:
                explain(form, results, (options.raw / str(form)).read_bytes())
    print(f"{len(chosen) - failures} of {len(chosen)} forms agree")
    return failures == 0 and len(chosen) > 0


def main() -> None:
    commands = {"record": record, "check": check, "coverage": coverage}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("--library", default="libcuda.so.1", help="for check, libheddle.so")
    parser.add_argument("--rows", default=".*", help="a pattern of the Ids of the rows to take")
    parser.add_argument(
        "--every", type=int, default=1, help="check one in so many of a row's forms"
    )
    parser.add_argument("--raw", type=Path, help="a folder for the results themselves")
    options = parser.parse_args()
    sys.exit(0 if commands[options.command](options) else 1)


if __name__ == "__main__":
    main()
