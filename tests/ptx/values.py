"""The inputs: for each kind of operand and each place in an instruction, a value for every thread.

The first half of the threads get every pair of 32 edge values in the first two places. The others
get random values, most with long runs of equal bits, which is where roundings tie and sums carry.
"""

import functools
import math
import random
import re
from dataclasses import dataclass

THREADS = 2048
EDGES = 32


@dataclass(frozen=True)
class Format:
    bits: int
    fraction: int

    @property
    def bias(self) -> int:
        return (1 << self.bits - self.fraction - 2) - 1

    def make(self, exponent: int, fraction: int = 0, negative: bool = False) -> int:
        """Too low an exponent gives a denormal or zero, and too high a one a large number."""
        field = min(exponent + self.bias, 2 * self.bias)
        if field <= 0:
            field, fraction = 0, (fraction | 1 << self.fraction) >> 1 - field
        return negative << self.bits - 1 | field << self.fraction | fraction

    def value(self, bits: int) -> float:
        field, fraction = divmod(bits % (1 << self.bits - 1), 1 << self.fraction)
        if field > 2 * self.bias:
            size = math.nan if fraction else math.inf
        else:
            whole = fraction | (field > 0) << self.fraction
            size = math.ldexp(whole, max(field, 1) - self.bias - self.fraction)
        return -size if bits >> self.bits - 1 else size

    def edges(self) -> list[int]:
        full, half = (1 << self.fraction) - 1, 1 << self.fraction - 1
        infinity = self.make(self.bias, full) + 1
        sizes = [0, 1, full, full + 1, infinity - 1, infinity, infinity | half | 1]
        sizes += [self.make(-1), self.make(-1, full), self.make(0), self.make(0, half)]
        sizes += [self.make(1, half >> 1), self.make(31)]
        others = [infinity | 1, self.make(0, 1), self.make(-self.fraction - 1), self.make(15, full)]
        others += [self.make(32), self.make(63)]
        return sizes + [size | 1 << self.bits - 1 for size in sizes] + others


FORMATS = {
    "e4m3": Format(8, 3),
    "e5m2": Format(8, 2),
    "f16": Format(16, 10),
    "bf16": Format(16, 7),
    "tf32": Format(32, 23),
    "f32": Format(32, 23),
    "f64": Format(64, 52),
}
# Kinds that are not types, each in 32 bits.
CHOICES: dict[str, list[int]] = {
    "pred": [0, 1],
    "count": [*range(36), 63, 64, 65, 127, 255, 256, 257, 0x80000000, 0xFFFFFFFF],
    "lane": list(range(32)),
    "offset": [offset % 2**32 for offset in range(-34, 35)],
    "segment": [mask << 8 | last for mask in (0, 0, 16, 24, 30, 31, 5) for last in (0, 7, 31, 31)],
}
# Each four bits of a sparse matrix's metadata say which two of four elements are stored.
METADATA = {"sparse": "489cde", "sparsewide": "4e"}


def split_kind(kind: str) -> tuple[str, int]:
    """An element's type and how many a value has: "factor_f16x2" gives ("f16", 2)."""
    element, _, count = kind.split("_")[-1].partition("x")
    return element, int(count or 1)


def bits_of(kind: str) -> int:
    element, count = split_kind(kind)
    if element in FORMATS:
        return count * FORMATS[element].bits
    digits = re.search(r"\d+", element)
    return count * int(digits[0]) if digits else 32


def runs(rng: random.Random, bits: int) -> int:
    value = rng.getrandbits(bits)
    low = (1 << rng.randrange(bits + 1)) - 1
    return rng.choice([value, value & ~low, value & ~low, value | low, value & ~low | low & 1])


def integer_edges(bits: int) -> list[int]:
    sizes = [2, 3, 7, 31, 32, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF, 1 << 23, 0xFFFFFFFF]
    top = 1 << bits - 1
    edges = [0, 1, -1, -2, -3, -0x80, -0x81, -0x8000, -0x8001, top - 1, top, top + 1, top >> 1]
    edges += [1 << bits // 2, 0x807F807F807F807F, 0x7FFF80007FFF8000, 0x1000001, -0x80000001]
    return [value % (1 << bits) for value in sizes + edges]


def any_float(rng: random.Random, form: Format) -> int:
    # Around the ends of this format and of the narrower ones, and around the integers' limits.
    near = [0, 0, 0, 1, 3, 7, 15, 31, 63, -8, -15, -24, -126, -134, -149, 127]
    centre = rng.choice([*(e for e in near if abs(e) < 2 * form.bias), form.bias, -form.bias])
    return form.make(centre + rng.randint(-3, 3), runs(rng, form.fraction), rng.random() < 0.5)


def matrix_element(rng: random.Random, form: Format, warp: int, is_sum: bool) -> int:
    """Warps try small integers, ever wider exponents, underflow, and a few edge values in turn."""
    negative = rng.random() < (0.5 if warp % 4 else 0)
    if warp < 4:
        return form.make(rng.randrange(3), rng.getrandbits(1) << form.fraction - 1, negative)
    if warp >= 56 and rng.random() < (0.1 if is_sum else 0.02):
        return rng.choice(form.edges())
    if rng.random() < 0.05 or (is_sum and warp % 8 == 7):
        return negative << form.bits - 1
    centre = 0
    if 48 <= warp < 56:
        centre = -form.bias if is_sum or form.bias < 16 else -form.bias // 2 - 2
    spread = min(warp % 48 // 4 + 2, form.bias // 2)
    return form.make(
        centre + rng.randint(-spread, spread), rng.getrandbits(form.fraction), negative
    )


def element(rng: random.Random, kind: str, place: int, thread: int) -> int:
    name = split_kind(kind)[0]
    form = FORMATS.get(name)
    if name in CHOICES:
        return rng.choice(CHOICES[name])
    if name in METADATA:
        return int("".join(rng.choices(METADATA[name], k=8)), 16)
    if kind.startswith(("factor_", "sum_")) and form:
        return matrix_element(rng, form, thread // 32, kind.startswith("sum_"))
    bits = bits_of(name)
    if kind.startswith(("noise_", "factor_")):
        return rng.getrandbits(bits)
    crossed = thread < EDGES * EDGES
    if crossed or rng.random() < 0.05:
        edges = form.edges() if form else integer_edges(bits)
        return (
            edges[thread // (EDGES if place else 1) % EDGES]
            if crossed and place < 2
            else rng.choice(edges)
        )
    if form:
        return any_float(rng, form)
    return (
        rng.choice([1, 1, -1])
        * (runs(rng, bits) >> rng.choice([0, rng.randrange(bits)]))
        % (1 << bits)
    )


@functools.cache
def inputs(kind: str, place: int) -> list[int]:
    rng = random.Random(f"{kind} {place}")
    name, count = split_kind(kind)
    # A pair's upper half has the values of some other thread.
    return [
        sum(
            element(rng, kind, place, thread ^ 21 * part) << part * bits_of(name)
            for part in range(count)
        )
        for thread in range(THREADS)
    ]
