"""Reads src/ptx/instructions.def, and spells out the mnemonics that each of its rows allows."""

import itertools
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).resolve().parents[2] / "src/ptx/instructions.def"
# How many of a row's other mnemonics get each sampled modifier, and each pair of them.
SAMPLES = {1: 24, 2: 2}


@dataclass(frozen=True)
class Row:
    id: str
    name: str
    # Each place in a mnemonic is a tuple of choices, where "" stands for leaving it out.
    types: tuple[tuple[str, ...], ...]
    crossed: tuple[tuple[str, ...], ...]
    sampled: tuple[tuple[str, ...], ...]
    operands: str

    def words(self) -> set[str]:
        return {word for place in self.types + self.crossed + self.sampled for word in place} - {""}

    def mnemonics(self) -> Iterator[str]:
        """Many of these are not valid PTX. It is left to the GPU's compiler to say which."""
        plain = list(itertools.product(*self.crossed, *self.types))
        chosen = list(plain)
        for count, samples in SAMPLES.items():
            for groups in itertools.combinations(self.sampled, count):
                for extra in itertools.product(*(group[1:] for group in groups)):
                    picks = random.Random(".".join(extra)).choices(
                        plain, k=samples * (1 + len(plain) // 1000)
                    )
                    chosen += [extra + pick for pick in picks]
        return (".".join(filter(None, (self.name, *words))) for words in dict.fromkeys(chosen))


def split_columns(text: str) -> list[str]:
    return [
        part.strip() for part in re.findall(r'(?:"[^"]*"|\((?:[^()]|\([^()]*\))*\)|[^,])+', text)
    ]


def types_in(expression: str) -> tuple[str, ...]:
    names = re.findall(r"\b[A-Z]\w*|kOptional", expression)
    return tuple(dict.fromkeys("" if name == "kOptional" else name.lower() for name in names))


def groups_in(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(
        tuple((group[1:] if group[0] == "!" else "|" + group).split("|")) for group in text.split()
    )


def read_rows() -> dict[str, Row]:
    text = TABLE.read_text()
    macros = dict(re.findall(r"^#define (\w+) (.*)", text, re.MULTILINE))
    macros |= dict(re.findall(r"^TYPES\((\w+),\s*(.*)\)", text, re.MULTILINE))

    def expand(source: str) -> str:
        return re.sub(
            r'"[^"]*"|\w+', lambda m: expand(macros[m[0]]) if m[0] in macros else m[0], source
        )

    def string(source: str) -> str:
        return "".join(re.findall(r'"([^"]*)"', expand(source)))

    rows = {}
    for line in re.findall(r"^INSTRUCTION\((.*)\)", text, re.MULTILINE):
        id, name, first, further, modifiers, operands, _ = split_columns(line)
        places = [expand(first), *split_columns(re.sub(r"^then\((.*)\)$", r"\1", expand(further)))]
        crossed, _, sampled = string(modifiers).partition("/")
        types = tuple(filter(None, map(types_in, places)))
        rows[id] = Row(
            id, string(name), types, groups_in(crossed), groups_in(sampled), string(operands)
        )
    return rows
