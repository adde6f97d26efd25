"""A seed's kernel, and programs made of many. The same seed always gives the same kernel.

A kernel declares its variables and arrays, runs random statements, and stores a hash of all that it
still holds. A quarter of the seeds each use barriers, warp operations, both and neither.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod

from expressions import FLOATS, INTEGERS, VECTORS, Array, Dice, Expressions, Index, Readable
from statements import (
    COUNTERS,
    GLOBAL_ATOMICS,
    Exit,
    Output,
    Scope,
    Statement,
    Statements,
    leave_together,
)

Shape = tuple[int, int, int]

BLOCKS: list[Shape] = [
    *((x, 1, 1) for x in (1, 7, 31, 32, 33, 48, 64, 64, 96, 100, 128, 128, 256, 256, 257)),
    *((x, y, 1) for x, y in ((16, 16), (8, 8), (32, 4), (64, 2), (4, 16), (2, 32), (1, 40))),
    *((x, y, 1) for x, y in ((16, 3), (24, 10), (20, 12), (12, 12), (5, 7), (33, 3), (48, 2))),
    *((8, 4, 4), (4, 4, 4), (16, 1, 4), (32, 2, 2), (3, 5, 7), (6, 2, 9), (1, 1, 64), (2, 8, 3)),
]
GRIDS: list[Shape] = [(1, 1, 1), (2, 1, 1), (3, 1, 1), (5, 1, 1), (2, 3, 1), (1, 2, 2), (2, 1, 3)]

PROLOGUE = [
    "const int tx = threadIdx.x, ty = threadIdx.y, tz = threadIdx.z;",
    "const int threads = blockDim.x * blockDim.y * blockDim.z;",
    "const int tid = (tz * blockDim.y + ty) * blockDim.x + tx, lane = tid % 32;",
    "const int bid = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;",
    "const int gid = bid * threads + tid;",
    "const int x = blockIdx.x * blockDim.x + tx, y = blockIdx.y * blockDim.y + ty;",
    "u64* result = (u64*)p.outputEnds[0] - 1 - gid;",
    f"u64* counters = (u64*)p.outputEnds[1] - {COUNTERS * len(GLOBAL_ATOMICS)};",
    "u64 hash = 0;",
]


@dataclass
class Kernel:
    seed: int
    grid: Shape
    block: Shape
    dynamic_shared_bytes: int
    body: list[Statement]
    declarations: list[str]


def built_in_indices(grid: Shape, block: Shape) -> tuple[Index, ...]:
    threads, blocks = prod(block), prod(grid)
    common = [
        Index("tx", block[0] - 1),
        Index("tid", threads - 1),
        Index("gid", threads * blocks - 1),
    ]
    return (
        *common,
        *common,
        Index("ty", block[1] - 1),
        Index("tz", block[2] - 1),
        Index("lane", 31),
        Index("x", grid[0] * block[0] - 1),
        Index("y", grid[1] * block[1] - 1),
        Index("bid", blocks - 1, uniform=True),
        Index("p.count", 77, uniform=True),
    )


def make_output(dice: Dice, buffer: int, total: int) -> Output:
    """Gives each of `total` threads a different element, and may cut the last few off the end."""
    element = dice.pick([*INTEGERS, *INTEGERS, *VECTORS])
    rows = -(-total // 7)
    index, size = dice.pick(
        [
            ("gid", total),
            ("gid", total),
            (f"{total - 1} - gid", total),
            ("gid * 2 + 1", 2 * total),
            ("gid * 3", 3 * total),
            (f"(gid ^ {dice.between(1, 63)})", total + 64),
            (f"(gid & ~255) + (u8)(gid + {dice.between(1, 255)})", total + 256),
            (f"gid % p.divisors[1] * {rows} + gid / p.divisors[1]", 7 * rows),
        ]
    )
    guard = ""
    if dice.chance(0.6):
        size = max(size - dice.between(1, 70), 1)
        guard = f"if ({index} < {size}) "
    return Output(f"(({element}*)p.outputEnds[{buffer}] - {size})[{index}]", element, guard)


def declare_shared(dice: Dice, threads: int) -> tuple[list[Array], list[str], int]:
    """Returns the arrays, the lines that declare and fill them, and the dynamic bytes needed."""
    types = ["u8", "i16", "u32", "u32", "u64"]
    arrays = [Array(f"shared{n}", dice.pick(types), 2 * threads + n) for n in range(2)]
    fixed, dynamic = arrays
    lines = [
        f"__shared__ {fixed.type} {fixed.name}[{fixed.size}];",
        "extern __shared__ u64 dynamicShared[];",
        f"{dynamic.type}* {dynamic.name} = ({dynamic.type}*)dynamicShared;",
        *(
            f"for (int i = tid; i < {a.size}; i += threads) {a.name}[i] = i * 77 + bid;"
            for a in arrays
        ),
        "__syncthreads();",
    ]
    return arrays, lines, dynamic.size * INTEGERS[dynamic.type]


def make_kernel(seed: int) -> Kernel:
    dice = Dice(seed)
    barriers, warps = bool(seed & 1), bool(seed & 2)
    grid, block = dice.pick(GRIDS), dice.pick(BLOCKS)
    threads = prod(block)
    indices = built_in_indices(grid, block)
    lines = list(PROLOGUE)
    endings = []

    initial = Expressions(dice, Readable(indices))
    variables = {f"v{n}": dice.pick(["u32", "i32", *INTEGERS, *FLOATS]) for n in range(6)}
    for name, kind in variables.items():
        value = dice.pick([initial.input_load(), initial.input_load(), initial.index().text, "1"])
        lines.append(f"{kind} {name} = ({kind}){value};")
        endings.append(f"hash = hash * 33 + {f'bitsOf({name})' if kind in FLOATS else name};")

    local = [
        Array(f"local{n}", dice.pick(list(INTEGERS)), dice.pick([2, 3, 4, 9, 16, 40]))
        for n in range(dice.pick([0, 0, 1, 2]))
    ]
    for array in local:
        each = f"for (int i = 0; i < {array.size}; ++i)"
        lines += [f"{array.type} {array.name}[{array.size}];", f"{each} {array.name}[i] = gid + i;"]
        endings.append(f"{each} hash = hash * 33 + {array.name}[i];")

    shared, shared_lines, dynamic_bytes = declare_shared(dice, threads) if barriers else ([], [], 0)
    lines += shared_lines

    # Where others may wait, a thread does nothing between deciding to return and returning.
    leave = "*result = hash; if ({}) return;" if barriers else "if ({}) { *result = hash; return; }"
    if warps:
        partial = "threads - (tid - lane) >= 32 ? ~0u : (1u << threads % 32) - 1"
        lines.append(f"u32 present = {partial if threads % 32 else '~0u'};")
        leave = "*result = hash; " + leave_together("present", "return")

    scope = Scope(
        readable=Readable(
            indices, variables, (*local, *local, *shared, *shared, Array("table", "u16", 12))
        ),
        shared=tuple(shared),
        locals=tuple(local),
        whole_block=barriers,
        mask="present" if warps else None,
        returns=(Exit(leave, conditions=3),),
    )
    outputs = [make_output(dice, buffer, threads * prod(grid)) for buffer in (2, 3, 4)]
    body = Statements(dice, threads, outputs, dice.between(10, 40)).block(scope, dice.between(4, 9))
    body += [Statement([line]) for line in endings]
    return Kernel(seed, grid, block, dynamic_bytes, body, lines)


def render(statements: list[Statement], indent: str) -> Iterator[str]:
    for statement in statements:
        for part in statement.parts:
            if isinstance(part, str):
                yield indent + part
            else:
                yield from render(part, indent + "  ")


def program_text(kernels: Iterable[Kernel]) -> str:
    """A program that prints each kernel's seed and hash. It includes runner.h."""
    lines, cases = ['#include "runner.h"', ""], []
    for kernel in kernels:
        name = f"kernel{kernel.seed}"
        lines.append(f"__global__ void {name}(Parameters p) {{")
        lines += [f"  {line}" for line in kernel.declarations]
        lines += [*render(kernel.body, "  "), "  *result = hash;", "}", ""]
        launch = f"dim3{kernel.grid}, dim3{kernel.block}, {kernel.dynamic_shared_bytes}"
        cases.append(f"    {{{kernel.seed}, {name}, {launch}}},")
    lines += ["int main(int argc, char** argv) {", "  return runCases(argc, argv, {"]
    return "\n".join([*lines, *cases, "  });", "}", ""])
