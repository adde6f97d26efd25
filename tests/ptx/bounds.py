"""Where results may differ from a GPU's: the approximate instructions, and the NaNs of doubles.

An approximation within the PTX ISA's bound is replaced by zero before it is hashed. Any other keeps
its bits, and so do the results for zeros, infinities and NaNs, where the ISA promises exact values.
"""

import math
from collections.abc import Callable

from operands import Form
from values import FORMATS, Format, split_kind

FUNCTIONS: dict[str, Callable[..., float]] = {
    "div": lambda a, b: a / b,
    "rcp": lambda x: 1 / x,
    "sqrt": math.sqrt,
    "rsqrt": lambda x: 1 / math.sqrt(x),
    "sin": math.sin,
    "cos": math.cos,
    "lg2": math.log2,
    "ex2": lambda x: 2.0**x,
    "tanh": math.tanh,
}
# The base-2 logarithms of the relative error and of the absolute error.
NONE = -math.inf
BOUNDS = {
    "div.f32": (-22, NONE),
    "rcp.f32": (-23, NONE),
    "rcp.f64": (-19, NONE),
    "sqrt.f32": (-23, NONE),
    "rsqrt.f32": (-22.9, NONE),
    "rsqrt.f64": (-19, NONE),
    "sin.f32": (NONE, -20.5),
    "cos.f32": (NONE, -20.5),
    "lg2.f32": (-22, -22),
    "ex2.f32": (-22, NONE),
    "ex2.f16": (-9.9, NONE),
    "ex2.bf16": (-7, NONE),
    "tanh.f32": (-11, NONE),
    "tanh.f16": (NONE, -10.987),
    "tanh.bf16": (NONE, -7.99),  # The ISA says -8, which an H100 just misses.
}


# Which operand's NaN these pass on depends on how the GPU's compiler arranges the operands.
ANY_DOUBLE_NAN = {
    "atom",
    "red",
    "add",
    "sub",
    "mul",
    "mad",
    "fma",
    "min",
    "max",
    "abs",
    "neg",
    "mma",
    "wmma.mma",
}


def is_approximate(form: Form) -> bool:
    return form.has("approx", "full")


def has_any_nan(form: Form) -> bool:
    return form.row.name in ANY_DOUBLE_NAN and form.has("f64")


def blur_nans(results: list[int]) -> list[int]:
    return [2**63 - 1 if bits % 2**63 > 0x7FF << 52 else bits for bits in results]


def is_within_bound(form: Form, number: Format, arguments: list[float], result: float) -> bool:
    name = form.row.name
    smallest = 2.0 ** (1 - number.bias)
    lowest = smallest if form.has("ftz") else smallest * 2.0**-number.fraction
    if not all(lowest <= abs(x) < math.inf for x in arguments):
        return False
    relative, absolute = BOUNDS[f"{name}.{split_kind(form.types[0])[0]}"]
    if name in ("sin", "cos") and abs(arguments[0]) > 2 * math.pi:
        absolute = -14.7 if abs(arguments[0]) <= 100 * math.pi else 1
    try:
        exact = FUNCTIONS[name](*arguments)
    except (ValueError, OverflowError):
        return False
    if math.isinf(result):
        result = math.copysign(math.ldexp(2 - 2**-52, number.bias), result)
    return math.isfinite(exact) and (
        abs(result - exact) <= abs(exact) * 2**relative + 2**absolute + lowest
    )


def blur(form: Form, inputs: list[list[int]], results: list[int]) -> list[int]:
    name, count = split_kind(form.types[0])
    number = FORMATS[name]
    blurred = []
    for result, *arguments in zip(results, *inputs, strict=True):
        for shift in range(0, count * number.bits, number.bits):
            got, *given = (
                number.value((x >> shift) % 2**number.bits) for x in (result, *arguments)
            )
            if is_within_bound(form, number, given, got):
                result &= ~(2**number.bits - 1 << shift)
        blurred.append(result)
    return blurred
