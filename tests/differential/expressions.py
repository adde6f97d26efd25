"""Random CUDA expressions that have one right value on every implementation.

Integers are computed unsigned, with shift counts masked and divisors kept from zero, so nothing is
undefined. Floats use only correctly rounded operations that a compiler may not fuse. An index
carries its upper bound, which is how every access is kept inside its array.
"""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")

INTEGERS = {"u8": 1, "i8": 1, "u16": 2, "i16": 2, "u32": 4, "i32": 4, "u64": 8, "i64": 8}
VECTORS = ["uchar4", "short2", "uint2", "uint3", "uint4"]
FLOATS = ["float", "double"]
# These mirror runner.h.
DIVISORS = {"p.divisors[0]": 3, "p.divisors[1]": 7, "p.divisors[2]": 20}
LARGEST_INDEX = 60_000

CONSTANTS = [
    0,
    1,
    2,
    3,
    5,
    8,
    31,
    32,
    127,
    255,
    256,
    1000,
    0x7FFF,
    0xFFFF,
    2**31 - 1,
    2**31,
    2**32 - 1,
]

# In these tables {a}, {b} and {c} are operands, {U} and {S} the unsigned and signed type, {top} the
# highest bit's number and {k} a small positive constant.
INTEGER_OPERATIONS = [
    *(f"({{a}} {operator} {{b}})" for operator in "++--**&|^^"),
    "(~{a})",
    "(0 - {a})",
    "({a} << ({b} & {top}))",
    "({a} >> ({b} & {top}))",
    "({U})(({S}){a} >> ({b} & {top}))",
    "({a} << {k})",
    "({a} >> {k})",
    "({a} / {k})",
    "({a} % {k})",
    "({a} / ({b} | 1))",
    "({a} % (({b} & 1023) + 1))",
    "({U})(({S}){a} / {k})",
    "({U})(({S}){a} % ({S})(({b} >> 2) + 1))",
    "({U})(({S}){a} / (-2 - ({S})({b} & 255)))",
    "min({a}, {b})",
    "max({a}, {b})",
    "({U})min(({S}){a}, ({S}){b})",
    "({U})max(({S}){a}, ({S}){b})",
    *(f"({{U}})({narrow}){{a}}" for narrow in ("u8", "i8", "u16", "i16", "i32")),
]
INTRINSICS = {
    "u32": [
        "(u32)__popc({a})",
        "(u32)__clz({a})",
        "(u32)__ffs({a})",
        "__brev({a})",
        "__umulhi({a}, {b})",
        "(u32)__mulhi({a}, {b})",
        "__byte_perm({a}, {b}, {c} & 0x7777)",
        "__funnelshift_l({a}, {b}, {c})",
        "collatz({a}, {b})",
    ],
    "u64": ["(u64)__popcll({a})", "(u64)__clzll({a})", "__brevll({a})", "__umul64hi({a}, {b})"],
}
# {f} is the suffix of the math library's names, and {d} the letter in the intrinsics'.
FLOAT_OPERATIONS = [
    "({a} + {b})",
    "({a} - {b})",
    "({a} / {b})",
    "(-{a})",
    "__{d}mul_rn({a}, {b})",
    "fma{f}({a}, {b}, {c})",
    "sqrt{f}(fabs{f}({a}))",
    "floor{f}({a})",
    "rint{f}({a})",
    # Either zero may be the lesser; adding +0 makes it positive.
    "__{d}add_rn(fmin{f}({a}, {b}), 0)",
    "__{d}add_rn(fmax{f}({a}, {b}), 0)",
]
COMPARISONS = ["<", "<", "<=", ">", ">=", "==", "!="]

# Loads of a {T} at an index {i}. Where there is a guard, the lanes that fail it point outside the
# buffer. {head}, {middle} and {end} are places in it, {k} is below 256 and {near} just below 2^15.
INPUT_LOADS = [
    "{head}[{i}]",
    "{head}[{i}]",
    "{end}[-1 - {i}]",
    "{head}[(u8)({i} + {k})]",
    "{middle}[(i8)({i} + {k})]",
    "{head}[(u16)({i} + 2 * {near})]",
    "{middle}[(i16)({i} + {near})]",
    "({i} < p.count ? ({end} - p.count)[{i}] : {T}())",
    "({i} >= {k} ? {head}[{i} - {k}] : {T}())",
    "({i} + p.belowZero < 200u ? {head}[{i} + p.belowZero] : {T}())",
    "({i} + p.belowZero >= p.belowZero ? {end}[(i64)({i} + p.belowZero) - (1ll << 32)] : {T}())",
    "((i32)({i} + p.belowSignBit) < 0 ? {head}[(i32)({i} + p.belowSignBit) + (1ll << 31)] : {T}())",
]


@dataclass(frozen=True)
class Index:
    """An int expression whose value lies between 0 and `most`."""

    text: str
    most: int
    uniform: bool = False


@dataclass(frozen=True)
class Array:
    name: str
    type: str
    size: int


@dataclass(frozen=True)
class Readable:
    """What an expression may read at some point of a kernel."""

    indices: tuple[Index, ...]
    variables: dict[str, str] = field(default_factory=dict)  # The type of each name.
    arrays: tuple[Array, ...] = ()  # Any element of these.
    slots: tuple[str, ...] = ()  # Integers that only this thread uses.

    def only_uniform(self) -> "Readable":
        """The part that is the same in every thread of a block."""
        return Readable(tuple(index for index in self.indices if index.uniform))


class Dice:
    """Random choices built on random(), the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def between(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.between(0, len(choices) - 1)]

    def weighted(self, choices: Sequence[tuple[int, T]]) -> T:
        return self.pick([choice for weight, choice in choices for _ in range(weight)])


def fill(template: str, operand: Callable[[], str], **fields: object) -> str:
    """Format a row of a table, making only the operands that it names."""
    operands = {name: operand() for name in dict.fromkeys(re.findall(r"\{([abc])\}", template))}
    return template.format(**operands, **fields)


class Expressions:
    def __init__(self, dice: Dice, readable: Readable) -> None:
        self.dice = dice
        self.readable = readable

    def index(self, depth: int = 2) -> Index:
        """Arithmetic on thread and loop indices, as address computations have."""
        dice = self.dice
        if depth == 0 or dice.chance(0.25):
            return dice.pick(self.readable.indices)
        a, b = self.index(depth - 1), self.index(depth - 1)
        k = dice.pick([1, 2, 3, 4, 5, 7, 8, 12, 16, 31, 32, 33, 64, 100])
        divisor, value = dice.pick([(str(k), k), (str(k), k), dice.pick(list(DIVISORS.items()))])
        shift = dice.between(1, 5)
        text, most = dice.pick(
            [
                (f"({a.text} + {b.text})", a.most + b.most),
                (f"({a.text} + {divisor})", a.most + value),
                (f"({a.text} * {divisor})", a.most * value),
                (f"({a.text} * {divisor} + {b.text})", a.most * value + b.most),
                (f"({a.most} - {a.text})", a.most),
                (f"({a.text} / {divisor})", a.most // value),
                (f"({a.text} % {divisor})", value - 1),
                (f"(({a.text} - 40) / {divisor} + 40)", a.most + 40),
                (f"(({a.text} - 40) % {divisor} + {divisor})", 2 * value),
                (f"({a.text} & {k})", k),
                (f"({a.text} & ~{2**shift - 1})", a.most),
                (f"({a.text} | {k})", a.most + k),
                (f"({a.text} ^ {k})", a.most + k),
                (f"({a.text} >> {shift})", a.most >> shift),
                (f"min({a.text}, {k})", k),
                (f"max({a.text} - {k}, 0)", a.most),
            ]
        )
        return Index(text, most) if most <= LARGEST_INDEX else a

    def index_below(self, size: int) -> str:
        if self.dice.chance(0.3):
            return f"{self.integer('u32', 1)} % {size}"
        index = self.index()
        return index.text if index.most < size else f"{index.text} % {size}"

    def input_load(self) -> str:
        dice = self.dice
        element = dice.pick([*INTEGERS, *INTEGERS, *VECTORS])
        if dice.chance(0.15):
            load = f"(({element}*)p.input)[{self.index_below(5000)}]"
        else:
            load = dice.pick(INPUT_LOADS).format(
                T=element,
                i=self.index().text,
                k=dice.between(1, 255),
                near=2**15 - dice.between(1, 40),
                head=f"(({element}*)p.input)",
                middle=f"(({element}*)(p.input + kBufferBytes / 2))",
                end=f"(({element}*)(p.input + kBufferBytes))",
            )
        return f"fold({load})" if element in VECTORS else load

    def integer_leaf(self) -> str:
        dice, readable = self.dice, self.readable
        integers = [name for name, kind in readable.variables.items() if kind in INTEGERS]

        def element() -> str:
            array = dice.pick(readable.arrays)
            pointer = array.name
            if dice.chance(0.1):  # The lanes of one load may read different address spaces.
                pointer = f"({self.index().text} & 1 ? {pointer} : ({array.type}*)p.input)"
            return f"{pointer}[{self.index_below(array.size)}]"

        leaves: list[tuple[int, Callable[[], str]]] = [
            (2, lambda: f"{dice.pick(CONSTANTS)}u"),
            (3, lambda: self.index(1).text),
            (2, self.input_load),
            (8 if integers else 0, lambda: dice.pick(integers)),
            (min(len(readable.arrays), 3), element),
            (2 if readable.slots else 0, lambda: dice.pick(readable.slots)),
        ]
        return dice.weighted(leaves)()

    def integer(self, kind: str, depth: int = 2) -> str:
        """An expression of type `kind`, which is u32 or u64."""
        dice = self.dice
        if depth == 0 or dice.chance(0.15):
            return f"({kind}){self.integer_leaf()}"

        def operand() -> str:
            return self.integer(kind, depth - 1)

        def operation(table: list[str]) -> str:
            top = 8 * INTEGERS[kind] - 1
            fields = {"U": kind, "S": "i" + kind[1:], "top": top, "k": dice.between(1, top)}
            return fill(dice.pick(table), operand, **fields)

        def from_float() -> str:
            source = dice.pick(FLOATS)
            target = {"u32": ["int", "uint"], "u64": ["ll", "ull"]}[kind]
            convert = f"__{source}2{dice.pick(target)}_{dice.pick(['rz', 'rn', 'rd', 'ru'])}"
            return f"({kind}){convert}(number({self.real(source, depth - 1)}))"

        forms: list[tuple[int, Callable[[], str]]] = [
            (14, lambda: operation(INTEGER_OPERATIONS)),
            (2, lambda: operation(INTRINSICS[kind])),
            (2, lambda: f"({self.condition(depth - 1)} ? {operand()} : {operand()})"),
            (1, lambda: f"({kind})({self.integer('u64', depth - 1)} >> {dice.between(0, 40)})"),
            (1, from_float),
        ]
        return dice.weighted(forms)()

    def real(self, kind: str, depth: int = 2) -> str:
        """An expression of type `kind`, which is float or double."""
        dice = self.dice
        if depth > 0 and dice.chance(0.8):
            names = {"f": "f", "d": "f"} if kind == "float" else {"f": "", "d": "d"}
            return fill(dice.pick(FLOAT_OPERATIONS), lambda: self.real(kind, depth - 1), **names)
        floats = [name for name, its_kind in self.readable.variables.items() if its_kind in FLOATS]
        if floats and dice.chance(0.5):
            return f"({kind}){dice.pick(floats)}"
        if dice.chance(0.2):
            return f"({kind}){dice.pick(['0.1', '0.5', '-3.25', '1e-3', '1000.0'])}"
        return f"({kind})({dice.pick(list(INTEGERS))}){self.integer_leaf()}"

    def condition(self, depth: int = 1) -> str:
        dice = self.dice
        compare = dice.pick(COMPARISONS)

        def on_index() -> str:
            index = self.index()
            return f"({index.text} {compare} {dice.between(0, index.most)})"

        def on_integers() -> str:
            cast, kind = dice.pick(list(INTEGERS)), dice.pick(["u32", "u32", "u64"])
            return (
                f"(({cast}){self.integer(kind, depth)} {compare} ({cast}){self.integer(kind, 0)})"
            )

        def on_floats() -> str:
            kind = dice.pick(FLOATS)
            return f"({self.real(kind, depth)} {compare} {self.real(kind, 0)})"

        def combined() -> str:
            return f"({self.condition(0)} {dice.pick(['&&', '||', '!='])} {self.condition(0)})"

        forms: list[tuple[int, Callable[[], str]]] = [
            (5, on_index),
            (3, lambda: f"(({self.integer('u32', depth)} & {dice.pick([1, 1, 3, 6])}) != 0)"),
            (2, on_integers),
            (1, on_floats),
            (2 if depth > 0 else 0, combined),
        ]
        return dice.weighted(forms)()
