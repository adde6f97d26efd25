"""One kernel that runs several forms, each on a line of its own, and the memory that it works on.

That memory is the warps' tiles, and then a column, with a value for each thread, for each input and
result.
"""

import array
import functools
import itertools
import re

from operands import TILE_BYTES, Form, text_of
from values import THREADS, bits_of, inputs

BLOCK_THREADS = 64
TILES_BYTES = THREADS // 32 * TILE_BYTES
COLUMN_BYTES = 8 * THREADS
NOISE = ("noise_b64", 0)

START = f"""\
.version 8.7
.target sm_90
.address_size 64
.const .align 16 .b8 table[32] = {{{", ".join(map(str, range(112, 144)))}}};
.visible .entry forms(.param .u64 memory, .param .align 16 .b8 words[32]) {{
.shared .align 128 .b8 tiles[{BLOCK_THREADS // 32 * TILE_BYTES}];
.local .align 16 .b8 cell[16];
.reg .b32 %thread, %block, %index, %hash, %bits;
.reg .b64 %memory, %column16, %column32, %column64;
.reg .b64 %noise, %zero, %policy, %lane_bytes, %at, %word, %row, %low, %high;
.reg .b64 %global_tile, %shared_tile, %generic_tile, %window_tile;
.reg .b64 %global_cell, %shared_cell, %generic_cell, %local_cell;
.reg .pred %more;
ld.param.u64 %memory, [memory]; cvta.to.global.u64 %memory, %memory; mov.b64 %zero, 0;
createpolicy.fractional.L2::evict_first.b64 %policy, 1.0;
mov.u32 %thread, %tid.x; mov.u32 %block, %ctaid.x;
mad.lo.u32 %block, %block, {BLOCK_THREADS}, %thread;
mad.wide.u32 %column16, %block, 2, %memory; mad.wide.u32 %column32, %block, 4, %memory;
mad.wide.u32 %column64, %block, 8, %memory; add.u64 %noise, %memory, {TILES_BYTES};
and.b32 %index, %thread, 31; mul.wide.u32 %lane_bytes, %index, 4;
shr.u32 %index, %block, 5; mad.wide.u32 %global_tile, %index, {TILE_BYTES}, %memory;
shr.u32 %index, %thread, 5; mov.u64 %shared_tile, tiles;
mad.wide.u32 %shared_tile, %index, {TILE_BYTES}, %shared_tile;
cvta.global.u64 %generic_tile, %global_tile; cvta.shared.u64 %window_tile, %shared_tile;
mad.lo.u64 %global_cell, %lane_bytes, 4, %global_tile; cvta.global.u64 %generic_cell, %global_cell;
mad.lo.u64 %shared_cell, %lane_bytes, 4, %shared_tile; mov.u64 %local_cell, cell;
"""
FIRST_LINE = START.count("\n") + 1


def register_bits(kind: str) -> int:
    return max(16, bits_of(kind))


def type_code(kind: str) -> str:
    return {16: "H", 32: "I", 64: "Q"}[register_bits(kind)]


@functools.cache
def input_column(kind: str, place: int) -> bytes:
    return array.array(type_code(kind), inputs(kind, place)).tobytes().ljust(COLUMN_BYTES, b"\0")


class Batch:
    def __init__(self, forms: list[Form]) -> None:
        self.forms = forms
        self.columns: dict[tuple[str, int], int] = {NOISE: 0}
        self.inputs: dict[Form, list[tuple[str, int]]] = {form: [] for form in forms}
        self.results: dict[Form, list[tuple[str, int]]] = {form: [] for form in forms}
        self.text = START + "".join(map(self.line_of, forms)) + "}\n"

    def address_of(self, kind: str, column: tuple[str, int]) -> str:
        index = self.columns.setdefault(column, len(self.columns))
        return f"[%column{register_bits(kind)}+{TILES_BYTES + index * COLUMN_BYTES}]"

    def load(self, form: Form, kind: str, register: str) -> str:
        if kind == "b128":
            halves = self.load(form, "b64", "%low") + self.load(form, "b64", "%high")
            return f"{halves}mov.b128 {register}, {{%low, %high}}; "
        self.inputs[form].append((kind, len(self.inputs[form])))
        address = self.address_of(kind, self.inputs[form][-1])
        if kind == "pred":
            return f"ld.global.b32 %bits, {address}; setp.ne.b32 {register}, %bits, 0; "
        return f"ld.global.b{bits_of(kind)} {register}, {address}; "

    def store(self, form: Form, kind: str, register: str) -> str:
        if kind == "b128":
            halves = self.store(form, "b64", "%low") + self.store(form, "b64", "%high")
            return f"mov.b128 {{%low, %high}}, {register}; {halves}"
        self.results[form].append((kind, len(self.columns)))
        address = self.address_of(kind, ("", len(self.columns)))
        if kind == "pred":
            return f"selp.b32 %bits, 1, 0, {register}; st.global.b32 {address}, %bits; "
        return f"st.global.b{register_bits(kind)} {address}, {register}; "

    def line_of(self, form: Form) -> str:
        before, after, numbers = [], [], itertools.count()

        def name_register(match: re.Match[str]) -> str:
            kind, register = match[2], f"%r{next(numbers)}"
            declared = "pred" if kind == "pred" else f"b{register_bits(kind)}"
            before.append(f".reg .{declared} {register}; ")
            if match[1] == "<":
                before.append(self.load(form, kind, register))
            else:
                after.append(self.store(form, kind, register))
            return register

        text = re.sub(r"([<(])(\w+)[>)]", name_register, text_of(form))
        return f"{{ {''.join(before)}{text} {''.join(after)}}}\n"

    def memory(self) -> bytes:
        columns = (input_column(*each) if each[0] else bytes(COLUMN_BYTES) for each in self.columns)
        return bytes(TILES_BYTES) + b"".join(columns)

    def results_in(self, memory: bytes, form: Form) -> bytes:
        """One column of 64-bit words after another."""
        words = array.array("Q")
        for kind, column in self.results[form]:
            start = TILES_BYTES + column * COLUMN_BYTES
            values = array.array(type_code(kind), memory[start : start + COLUMN_BYTES])
            words.fromlist(values[:THREADS].tolist())
        return words.tobytes()
