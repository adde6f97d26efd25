"""Gives a mnemonic its operands, and the instructions around it that make its effect visible.

In the text made here, <f32> stands for a register with an input of that kind (see values.py), and
(f32) for one whose value is a result. By default every operand has the mnemonic's first type.
"""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

from table import Row
from values import bits_of

TILE_BYTES = 6144  # Each warp has this much global memory and shared memory.

# {0} and {1} are the mnemonic's types.
OPERANDS = {
    "Dp4a Dp2a": "(b32), <b32>, <b32>, <b32>",
    "Shl Shr Szext": "({0}), <{0}>, <count>",
    "Shf": "(b32), <b32>, <b32>, <count>",
    "Popc Clz Bfind": "(b32), <{0}>",
    "Fns": "(b32), <b32>, <lane>, <offset>",
    "Bfe": "({0}), <{0}>, <count>, <count>",
    "Bfi": "({0}), <{0}>, <{0}>, <count>, <count>",
    "Bmsk": "(b32), <count>, <count>",
    "Testp": "(pred), <{0}>",
    "Cvt CvtLimited CvtTf32 CvtPair": "({0}), <{1}>",
    "CvtTwo": "({0}), <f32>, <f32>",
    "CvtPack16": "(b32), <b32>, <b32>",
    "CvtPack": "(b32), <b32>, <b32>, <b32>",
    "Selp": "({0}), <{0}>, <{0}>, <pred>",
    "Slct": "({0}), <{0}>, <{0}>, <{1}>",
    "Shfl": "(b32)|(pred), <noise_b32>, <count>, <segment>, -1",
    "Vote": "({0}), !<pred>, -1",
    "Redux": "(b32), <{0}>, -1",
    "Elect": "(b32)|(pred), -1",
    "Movmatrix": "(b32), <noise_b32>",
}


@dataclass(frozen=True)
class Form:
    row: Row
    mnemonic: str
    variant: int = 0  # Some mnemonics are tried with several choices of operands.

    def __str__(self) -> str:
        return self.mnemonic + (f"#{self.variant}" if self.variant else "")

    def has(self, *words: str) -> bool:
        return not set(words).isdisjoint(self.mnemonic.split(".")[1:])

    def find(self, pattern: str, default: str = "") -> str:
        return next((w for w in self.mnemonic.split(".")[1:] if re.fullmatch(pattern, w)), default)

    @property
    def types(self) -> list[str]:
        known = {name for place in self.row.types for name in place}
        return [word for word in self.mnemonic.split(".") if word in known]

    @property
    def rng(self) -> random.Random:
        return random.Random(str(self))

    def using(self, operands: str) -> str:
        return f"{self.mnemonic} {operands};"


def vector(item: str, count: int) -> str:
    return "{" + ", ".join([item] * count) + "}"


def plain(form: Form) -> str:
    for ids, operands in OPERANDS.items():
        if form.row.id in ids.split():
            return form.using(operands.format(*form.types))
    letters = form.row.operands.partition("/")[0].lower()
    kind = form.types[0] if form.types else "b32"
    return form.using(", ".join(f"({kind})" if each == "d" else f"<{kind}>" for each in letters))


def arithmetic(form: Form) -> str:
    kind = form.types[0]
    wide = f"b{min(2 * bits_of(kind), 64)}" if form.has("wide") else kind
    addend = f", <{wide}>" if form.row.operands == "daaa" else ""
    text = form.using(f"({wide}), <{kind}>, <{kind}>{addend}")
    if not form.has("cc") and not form.row.name.endswith("c"):
        return text
    carrier = "sub" if form.variant else "add"
    return f"{carrier}.cc.u32 (b32), <noise_b32>, <noise_b32>; {text} {carrier}c.u32 (b32), 0, 0;"


def comparison(form: Form) -> str:
    kind = form.types[-1]
    result = f"({form.types[0]})" if form.row.id == "Set" else "(pred)|(pred)"
    if form.row.id == "Setp" and kind in ("f16", "bf16"):
        result = "(pred)"
    third = ", !<pred>" if form.has("and", "or", "xor") else ""
    return form.using(f"{result}, <{kind}>, <{kind}>{third}")


def lookup(form: Form) -> str:
    inputs = f"<b32>, <b32>, <b32>, {form.rng.randrange(256)}"
    combines = form.has("and", "or")
    return form.using(f"(b32)|(pred), {inputs}, <pred>" if combines else f"(b32), {inputs}")


def length_of(form: Form) -> int:
    return int(form.find(r"[vx]\d", "v1")[1])


def scalars(form: Form, item: str) -> str:
    return vector(item, length_of(form)) if length_of(form) > 1 else item


def move(form: Form) -> str:
    kind = form.types[0]
    return form.using(f"{scalars(form, f'({kind})')}, {scalars(form, f'<{kind}>')}")


def match(form: Form) -> str:
    kind = form.types[0]
    result = "(b32)|(pred)" if form.has("all") else "(b32)"
    return form.using(f"{result}, <{kind}>, -1")


def barrier(form: Form) -> str:
    if form.has("warp"):
        return form.using("-1")
    if form.has("red"):
        return form.using(f"({'b32' if form.has('popc') else 'pred'}), 1, 64, <pred>")
    return form.using("1, 64") + " bar.sync 0;"


def space_of(form: Form) -> str:
    return form.find("(global|shared|local|const|param).*", "generic").partition(":")[0]


def memory(form: Form) -> str:
    """Each thread works on 16 bytes of its own, which start as inputs and end as results."""
    kind, space = form.types[0], space_of(form)
    hint = ", %policy" if form.has("L2::cache_hint") else ""
    result = scalars(form, f"({kind})")
    if form.row.id in ("Ld", "Ldu") and space not in ("shared", "local"):
        source = {"const": "table", "param": "words"}.get(space, "%noise")
        return form.using(f"{result}, [{source}+16]{hint}")
    cell = f"[%{space}_cell]"
    prefix = "" if space == "generic" else f".{space}"
    data = scalars(form, f"<{kind}>")
    # An exchange's comparison is its first input, which the crossed edge values often make equal.
    operands = {
        "Ld": f"{result}, {cell}",
        "Atom": f"{result}, {cell}, {data}" + (f", <{kind}>" if form.has("cas") else ""),
    }.get(form.row.id, f"{cell}, {data}")
    size = bits_of(kind) // 8
    fill = "".join(
        f"st{prefix}.b{8 * size} [%{space}_cell+{at * size}], <{kind}>; "
        for at in range(min(length_of(form), 16 // size))
    )
    return (
        f"st{prefix}.v2.b64 {cell}, {{%zero, %zero}}; {fill}{form.using(operands + hint)} "
        f"ld{prefix}.v2.b64 {vector('(b64)', 2)}, {cell};"
    )


def on_tile(form: Form, space: str, operands: str) -> str:
    """Fills the warp's tile with noise before the instruction, and hashes it afterwards."""
    prefix = "" if space == "generic" else f".{space}"

    def each_word(label: str, body: str) -> str:
        return (
            f"bar.warp.sync -1; mov.b64 %at, %lane_bytes; {label}: "
            f"add.u64 %word, %{space}_tile, %at; {body} add.u64 %at, %at, 128; "
            f"setp.lt.u64 %more, %at, {TILE_BYTES}; @%more bra {label}; bar.warp.sync -1; "
        )

    noise = "mad.lo.u32 %hash, %hash, 1664525, 1013904223; brev.b32 %bits, %hash; "
    noise += f"xor.b32 %bits, %bits, %hash; st{prefix}.b32 [%word], %bits;"
    fold = f"ld{prefix}.b32 %bits, [%word]; mad.lo.u32 %hash, %hash, 31, %bits;"
    text = "mov.b32 %hash, <noise_b32>; " + each_word("fill", noise) + form.using(operands)
    if "(" in operands:
        return text
    return text + each_word("fold", fold) + "mov.b32 (b32), %hash;"


def rows_of_tile(form: Form) -> str:
    space = "shared" if space_of(form) == "shared" else "window"
    loads = form.row.id == "Ldmatrix"
    data = vector("(b32)" if loads else "<noise_b32>", length_of(form))
    operands = f"{data}, [%row]" if loads else f"[%row], {data}"
    setup = f"mad.lo.u64 %row, %lane_bytes, 12, %{space}_tile; "
    return setup + on_tile(form, "shared", operands)


def fragment(form: Form, matrix: str, kind: str) -> tuple[str, int]:
    """The kind of a fragment's registers, and how many it has."""
    m, n, k = map(int, re.findall(r"\d+", form.find(r"m\d+n\d+k\d+")))
    elements = {"a": m * k // (2 if form.find("sp.*") else 1), "b": k * n}.get(matrix, m * n) // 32
    if kind == "f16" and matrix in "ab" and form.row.name.startswith("wmma"):
        elements = 16
    if form.row.id == "MmaQuads":
        elements *= 4
    packing = max(1, 32 // bits_of(kind))
    register = f"{kind}x{packing}" if kind[0] in "fe" or kind == "bf16" else kind
    return (register if bits_of(register) >= 32 else "b32"), max(1, elements // packing)


def product(form: Form) -> str:
    d, a, b, c = (
        form.types if len(form.types) == 4 else (form.types[0], "f16", "f16", form.types[1])
    )
    operands = []
    for matrix, kind, item in zip(
        "dabc", (d, a, b, c), ("({})", "<factor_{}>", "<factor_{}>", "<sum_{}>"), strict=True
    ):
        register, count = fragment(form, matrix, kind)
        operands.append(vector(item.format(register), count))
    if form.find("sp.*"):
        columns = int(form.find(r"m\d+n\d+k\d+").partition("k")[2])
        selectors = (4 if bits_of(a) >= 16 else 2) * 256 // max(256, columns * bits_of(a))
        operands += ["<sparsewide>" if a == "tf32" else "<sparse>", str(max(1, selectors) - 1)]
    return form.using(", ".join(operands))


def whole_tile(form: Form) -> str:
    kind, space = form.types[0], space_of(form)
    register, count = fragment(form, form.find("[abcd]"), kind)
    stride = f", {48 * max(1, 8 // bits_of(kind))}" if form.variant else ""
    if form.has("d"):
        data = vector(f"<noise_b{bits_of(register)}>", count)
        return on_tile(form, space, f"[%{space}_tile], {data}{stride}")
    return on_tile(form, space, f"{vector(f'({register})', count)}, [%{space}_tile]{stride}")


def scalar_video(form: Form) -> str:
    rng = form.rng
    parts = ["", ".b0", ".b1", ".b2", ".b3", ".h0", ".h1"] if form.variant else [""]
    d, a, b = (rng.choice(parts) for _ in range(3))
    if form.row.id == "Vmad":
        signs = ["-++", "+-+", "--+", "++-", "+++"] if not form.has("po") else ["+++"]
        x, y, z = (sign.strip("+") for sign in rng.choice(signs))
        return form.using(f"(b32), {x}<b32>{a}, {y}<b32>{b}, {z}<b32>")
    accumulates = form.has("add", "min", "max")
    d = "" if accumulates else d
    second = "<count>" if form.has("clamp", "wrap") and not b else "<b32>"
    return form.using(f"(b32){d}, <b32>{a}, {second}{b}" + (", <b32>" if d or accumulates else ""))


def packed_video(form: Form) -> str:
    rng, count = form.rng, int(form.row.name[-1])
    letter = ".h" if count == 2 else ".b"
    written = sorted(rng.sample(range(count), rng.randint(1, count)), reverse=True)
    picks = [written, *(rng.choices(range(2 * count), k=count) for _ in "ab")]
    d, a, b = (letter + "".join(map(str, each)) if form.variant else "" for each in picks)
    return form.using(f"(b32){d}, <b32>{a}, <b32>{b}, <b32>")


# By a pattern of the row's Id: the function that writes the text, and its number of variants.
WRITERS: dict[str, tuple[Callable[[Form], str], int]] = {
    "Addc?|Subc?|Mul|Madc?": (arithmetic, 2),
    "Setp?": (comparison, 1),
    "Lop3": (lookup, 8),
    "Mov": (move, 1),
    "Match": (match, 1),
    "Bar|Barrier": (barrier, 1),
    "Ldu?|St|Atom|Red": (memory, 1),
    "Ldmatrix|Stmatrix": (rows_of_tile, 1),
    ".*(In|Out)": (whole_tile, 2),
    "Mma.*|Wmma.*": (product, 1),
    "V[a-z]+[24]": (packed_video, 2),
    "V(?!ote)[a-z]+": (scalar_video, 3),
    ".*": (plain, 1),
}


def writer_of(row: Row) -> tuple[Callable[[Form], str], int]:
    return next(entry for ids, entry in WRITERS.items() if re.fullmatch(ids, row.id))


def text_of(form: Form) -> str:
    return writer_of(form.row)[0](form)


def forms_of(row: Row) -> list[Form]:
    """Every variant of every mnemonic, without those that repeat another's text."""
    forms = (Form(row, m, v) for m in row.mnemonics() for v in range(writer_of(row)[1]))
    texts: dict[str, Form] = {}
    for form in forms:
        texts.setdefault(text_of(form), form)
    return list(texts.values())
