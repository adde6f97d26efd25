"""Random statements that can't race, hang, or depend on how threads are scheduled.

A Scope says what is safe at a point of the kernel, and each kind of statement is offered only where
its needs are met:

- A barrier needs every thread of the block that has not returned.
- A warp operation needs a variable that names exactly the lanes present. A ballot before each
  branch keeps it true, and a shuffle's result is used only if its source lane is present.
- A shared array is read-only, except between two barriers that give it to one kind of writer.
- A thread writes global memory only in its own slots, or by atomics whose order doesn't matter.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from expressions import FLOATS, INTEGERS, Array, Dice, Expressions, Index, Readable, fill


@dataclass
class Statement:
    """Lines, and nested lists of statements. Deleting any one statement leaves a valid kernel."""

    parts: list["str | list[Statement]"]


@dataclass(frozen=True)
class Output:
    """A thread's own element of an output buffer, and the `if` that it needs, if any."""

    slot: str
    type: str
    guard: str


@dataclass(frozen=True)
class Exit:
    """A way to leave a loop or the kernel. {} in its text stands for the condition."""

    text: str
    uniform: bool = False  # The whole block must agree on the condition.
    conditions: int = 1  # How many must hold at once; more make it rarer.


@dataclass(frozen=True)
class Scope:
    readable: Readable
    shared: tuple[Array, ...]  # The shared arrays that no one is writing.
    locals: tuple[Array, ...]
    whole_block: bool  # Barriers are allowed.
    mask: str | None  # The variable that names the lanes present, if warp operations are allowed.
    returns: tuple[Exit, ...]
    jumps: tuple[Exit, ...] = ()
    counters: Array | None = None  # A shared array that is open to atomics.
    depth: int = 0


# Each has its own 64 counters, since two different operations on one would not commute.
GLOBAL_ATOMICS = [
    ("u32", "atomicAdd({p}, {a})"),
    ("u64", "atomicAdd({p}, (u64){a} << 9)"),
    ("i32", "atomicSub({p}, (i32){a})"),
    ("i32", "atomicMin({p}, (i32){a})"),
    ("u32", "atomicMax({p}, {a})"),
    ("i64", "atomicMax({p}, (i64)((u64){a} << 32))"),
    ("u32", "atomicAnd({p}, ~(1u << ({a} & 31)))"),
    ("u64", "atomicOr({p}, 1ull << ({a} & 63))"),
    ("u32", "atomicXor({p}, {a})"),
    ("u32", "atomicInc({p}, 1000)"),
    ("double", "atomicAdd({p}, 0x1p130 * ({a} & 1))"),
    ("float", "atomicAdd({p}, (float)({a} & 1))"),
]
COUNTERS = 64
# On the thread's own word, the old value is well defined too.
OWN_ATOMICS = [
    "atomicAdd(result, {a})",
    "atomicExch(result, {a})",
    "atomicCAS(result, *result + ({a} & 1), {b})",
]

# {m} is the mask, and {a} a u32 value.
COLLECTIVES = [
    "__ballot_sync({m}, {a} & 1)",
    "(__any_sync({m}, {a} % 16 == 0) != 0)",
    "(__all_sync({m}, {a} % 16 != 0) != 0)",
    "__match_any_sync({m}, {a} & 3)",
    "__reduce_add_sync({m}, {a})",
    "__reduce_min_sync({m}, (i32){a})",
    "__reduce_xor_sync({m}, {a})",
]
# Each shuffle, and the lane that it reads given the argument `by` and the width {w}.
SHUFFLES = {
    "__shfl_sync": "(lane & -{w}) + by % {w}",
    "__shfl_up_sync": "lane % {w} >= by ? lane - by : lane",
    "__shfl_down_sync": "lane % {w} + by < {w} ? lane + by : lane",
    "__shfl_xor_sync": "(lane ^ by) < (lane & -{w}) + {w} ? lane ^ by : lane",
}

Maker = Callable[[Scope], Statement]


class Statements:
    def __init__(self, dice: Dice, threads: int, outputs: list[Output], budget: int) -> None:
        self.dice = dice
        self.threads = threads
        self.outputs = outputs
        self.budget = budget
        self.names = 0

    def block(self, scope: Scope, length: int) -> list[Statement]:
        statements = []
        for _ in range(length):
            self.budget -= 1
            nest = scope.depth < 4 and self.budget > 0
            synchronised = scope.whole_block and bool(scope.shared)
            makers: list[tuple[int, Maker]] = [
                (8, self.assignment),
                (4, self.observation),
                (3, self.store),
                (1, self.atomic),
                (3 if scope.readable.slots or scope.locals else 0, self.private_store),
                (6 if scope.counters else 0, self.shared_atomic),
                (4 if scope.jumps else 0, lambda scope: self.leave(scope, scope.jumps)),
                (1 if scope.returns else 0, lambda scope: self.leave(scope, scope.returns)),
                (3 if scope.mask else 0, self.collective),
                (4 if scope.mask else 0, self.shuffle),
                (1 if scope.whole_block else 0, self.barrier),
                (1 if synchronised else 0, self.tree),
                (5 if synchronised and nest else 0, self.shared_phase),
                (7 if nest else 0, self.branch),
                (5 if nest else 0, self.loop),
                (1 if nest else 0, self.switch),
                (1 if nest and self.dice.chance(0.2) else 0, self.tangle),
                (3 if nest else 0, self.uniform_control),
            ]
            statements.append(self.dice.weighted(makers)(scope))
        return statements

    def body(self, scope: Scope) -> list[Statement]:
        return self.block(replace(scope, depth=scope.depth + 1), self.dice.between(1, 4))

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def values(self, scope: Scope) -> Expressions:
        return Expressions(self.dice, scope.readable)

    def uniform_values(self, scope: Scope) -> Expressions:
        return Expressions(self.dice, scope.readable.only_uniform())

    def value(self, scope: Scope, kind: str) -> str:
        # Uniform values in divergent places are what an analysis is most likely to get wrong.
        values = self.uniform_values(scope) if self.dice.chance(0.15) else self.values(scope)
        if kind in FLOATS:
            return values.real(kind)
        if self.dice.chance(0.15):
            return f"({kind}){values.index().text}"
        return f"({kind}){values.integer('u64' if INTEGERS[kind] == 8 else 'u32')}"

    def assignment(self, scope: Scope) -> Statement:
        name, kind = self.dice.pick(list(scope.readable.variables.items()))
        value = self.value(scope, kind)
        if self.dice.chance(0.4):
            value = f"{name} + {value}" if kind in FLOATS else f"({kind})((u64){name} + {value})"
        return Statement([f"{name} = {value};"])

    def observation(self, scope: Scope) -> Statement:
        kind = self.dice.pick(["u32", "u32", "u64", *FLOATS])
        value = self.value(scope, kind)
        return Statement([f"hash = hash * 33 + {f'bitsOf({value})' if kind in FLOATS else value};"])

    def store(self, scope: Scope) -> Statement:
        output = self.dice.pick(self.outputs)
        if output.type in INTEGERS:
            value = self.value(scope, output.type)
        else:
            fields = [self.values(scope).integer("u32", 1) for _ in range(int(output.type[-1]))]
            value = f"make_{output.type}({', '.join(fields)})"
        assign = self.dice.pick(["=", "^="]) if output.type in INTEGERS else "="
        return Statement([f"{output.guard}{output.slot} {assign} {value};"])

    def private_store(self, scope: Scope) -> Statement:
        values = self.values(scope)
        places = [f"{array.name}[{values.index_below(array.size)}]" for array in scope.locals]
        place = self.dice.pick([*places, *scope.readable.slots, *scope.readable.slots])
        return Statement([f"{place} = {self.value(scope, self.dice.pick(['u32', 'u64']))};"])

    def atomic(self, scope: Scope) -> Statement:
        values = self.values(scope)
        if self.dice.chance(0.25):
            call = fill(self.dice.pick(OWN_ATOMICS), lambda: values.integer("u64", 1))
            return Statement([f"hash = hash * 33 + {call};"])
        row = self.dice.between(0, len(GLOBAL_ATOMICS) - 1)
        kind, call = GLOBAL_ATOMICS[row]
        pointer = f"({kind}*)(counters + {row * COUNTERS} + {values.index_below(COUNTERS)})"
        return Statement([fill(call, lambda: values.integer("u32", 1), p=pointer) + ";"])

    def shared_atomic(self, scope: Scope) -> Statement:
        assert scope.counters
        array = scope.counters
        place = f"&{array.name}[{self.values(scope).index_below(array.size)}]"
        return Statement([f"atomicAdd({place}, {self.value(scope, array.type)});"])

    def leave(self, scope: Scope, ways: tuple[Exit, ...]) -> Statement:
        way = self.dice.pick(ways)
        values = self.uniform_values(scope) if way.uniform else self.values(scope)
        condition = " && ".join(values.condition() for _ in range(way.conditions))
        return Statement([way.text.replace("{}", condition)])

    def collective(self, scope: Scope) -> Statement:
        values = self.values(scope)
        call = fill(self.dice.pick(COLLECTIVES), lambda: values.integer("u32", 1), m=scope.mask)
        return Statement([f"hash = hash * 33 + {call};"])

    def shuffle(self, scope: Scope) -> Statement:
        dice = self.dice
        name, kind = dice.pick(list(scope.readable.variables.items()))
        function, source = dice.pick(list(SHUFFLES.items()))
        width = dice.pick([32, 32, 32, 16, 8, 2])
        by = dice.pick([1, 2, 4, 16, dice.between(0, 31), self.values(scope).index_below(32)])
        return Statement(
            [
                f"{{ int by = {by}, source = {source.format(w=width)};",
                f"  {kind} got = {function}({scope.mask}, {name}, by, {width});",
                f"  if ({scope.mask} >> source & 1) {name} = got; }}",
            ]
        )

    def barrier(self, scope: Scope) -> Statement:
        function = self.dice.pick(["count({})", "and({}) != 0", "or({}) != 0"])
        call = "__syncthreads_" + function.format(self.values(scope).condition())
        return Statement([self.dice.pick(["__syncthreads();", f"hash = hash * 33 + ({call});"])])

    def tree(self, scope: Scope) -> Statement:
        """A reduction whose guard retires more of the block at each step."""
        array = self.dice.pick(scope.shared)
        name, first = array.name, 2 ** (self.threads.bit_length() - 1)
        steps, guard = self.dice.pick(
            [
                (f"int s = {first}; s > 0; s >>= 1", "tid < s"),
                ("int s = 1; s < threads; s *= 2", "tid % (2 * s) == 0"),
            ]
        )
        return Statement(
            [
                f"for ({steps}) {{",
                "  __syncthreads();",
                f"  if ({guard} && tid + s < threads) {name}[tid] += {name}[tid + s];",
                "}",
                "__syncthreads();",
            ]
        )

    def shared_phase(self, scope: Scope) -> Statement:
        dice = self.dice
        array = dice.pick(scope.shared)
        others = tuple(other for other in scope.readable.arrays if other != array)
        inner = replace(
            scope,
            readable=replace(scope.readable, arrays=others),
            shared=tuple(other for other in scope.shared if other != array),
            returns=(),
            jumps=(),
        )
        if array.type in ("u32", "u64") and not scope.counters and dice.chance(0.4):
            inner = replace(inner, counters=array)
            first = [self.shared_atomic(inner)]
        else:
            turn = dice.between(1, 40)
            own = dice.pick(["tid", "tid", "threads - 1 - tid", f"(tid + {turn}) % threads"])
            slot = f"{array.name}[{dice.pick([own, own, f'({own}) * 2 + 1'])}]"
            slots = (*inner.readable.slots, slot)
            inner = replace(inner, readable=replace(inner.readable, slots=slots))
            first = [Statement([f"{slot} = {self.value(inner, array.type)};"])]
            if scope.mask and slot == f"{array.name}[tid]":
                first.append(self.warp_exchange(scope.mask, array))
        read = f"hash = hash * 33 + {array.name}[{self.values(scope).index_below(array.size)}];"
        return Statement(["__syncthreads();", first + self.body(inner), "__syncthreads();", read])

    def warp_exchange(self, mask: str, array: Array) -> Statement:
        by = self.dice.between(1, 31)
        read = f"if ({mask} >> (lane ^ {by}) & 1) hash += {array.name}[tid ^ {by}];"
        return Statement([f"__syncwarp({mask});", read, f"__syncwarp({mask});"])

    @staticmethod
    def divergent(scope: Scope, mask: str | None) -> Scope:
        """The scope inside control flow that only some threads take."""
        if not scope.whole_block and not scope.mask:
            return scope
        # Leaving from here would strand the threads that wait for these ones further on.
        return replace(scope, whole_block=False, mask=mask, returns=(), jumps=())

    def branch(self, scope: Scope) -> Statement:
        condition = self.values(scope).condition()
        parts: list[str | list[Statement]] = []
        taken = other = None
        if scope.mask and self.dice.chance(0.6):
            flag, taken, other = self.fresh("c"), self.fresh("m"), self.fresh("m")
            parts += [
                f"bool {flag} = {condition};",
                f"u32 {taken} = __ballot_sync({scope.mask}, {flag});",
                f"u32 {other} = {scope.mask} & ~{taken};",
            ]
            condition = flag
        parts += [f"if ({condition}) {{", self.body(self.divergent(scope, taken))]
        if self.dice.chance(0.5):
            parts += ["} else {", self.body(self.divergent(scope, other))]
        return Statement([*parts, "}"])

    def switch(self, scope: Scope) -> Statement:
        inner = replace(self.divergent(scope, None), jumps=())
        parts: list[str | list[Statement]] = [f"switch ({self.values(scope).index_below(5)}) {{"]
        for label in ("case 0", "case 1", "case 3", "default"):
            end = self.dice.pick(["} break;", "} break;", "}"])
            parts += [f"{label}: {{", self.block(replace(inner, depth=4), 1), end]
        return Statement([*parts, "}"])

    def tangle(self, scope: Scope) -> Statement:
        """A loop with two ways in, which no nesting of loops and branches can express."""
        inner = replace(self.divergent(scope, None), jumps=())
        left, top, middle = self.fresh("left"), self.fresh("top"), self.fresh("middle")
        start = f"int {left} = {self.values(scope).index_below(4)};"
        enter = f"if ({self.values(scope).condition()}) goto {middle};"
        first, second = self.body(inner), self.body(inner)
        again = f"if ({left}-- > 0) goto {top};"
        return Statement(
            [start, enter, f"{top}: {{", first, f"}} {middle}: {{", second, "}", again]
        )

    @staticmethod
    def with_index(scope: Scope, index: Index) -> Scope:
        indices = (*scope.readable.indices, index, index, index)
        return replace(scope, readable=replace(scope.readable, indices=indices))

    def loop(self, scope: Scope) -> Statement:
        """A loop whose length differs between threads."""
        dice, values = self.dice, self.values(scope)
        i, end = self.fresh("n"), self.fresh("end")
        if dice.chance(0.3):
            most = 3 * self.threads
            start = f"int {i} = tid, {end} = {dice.between(1, most)}"
            step = f"{i} += threads"
        else:
            most = dice.between(2, 6)
            start = f"int {i} = {dice.pick([0, 0, 1])}, {end} = {values.index_below(most + 1)}"
            step = f"++{i}"
        scope = self.with_index(scope, Index(i, most))

        if scope.mask and dice.chance(0.6):
            mask = self.fresh("m")
            stop = leave_together(mask, "break")
            inner = replace(self.divergent(scope, mask), jumps=(Exit(stop),))
            header = f"for ({start};; {step}) {{"
            test = "  " + stop.replace("{}", f"{i} >= {end}")
            return Statement([f"u32 {mask} = {scope.mask};", header, test, self.body(inner), "}"])
        inner = replace(self.divergent(scope, None), jumps=loop_exits(uniform=False))
        return Statement([f"for ({start}; {i} < {end}; {step}) {{", self.body(inner), "}"])

    def uniform_control(self, scope: Scope) -> Statement:
        """A branch or loop that the threads take together, so barriers may be inside."""
        values = self.uniform_values(scope)
        if self.dice.chance(0.3):
            return Statement([f"if ({values.condition()}) {{", self.body(scope), "}"])
        i, most = self.fresh("n"), self.dice.between(2, 5)
        end = self.dice.pick([str(most), f"1 + {values.index_below(most)}"])
        together = scope.whole_block or scope.mask is not None
        inner = replace(
            self.with_index(scope, Index(i, most, uniform=together)),
            jumps=loop_exits(uniform=together),
        )
        return Statement([f"for (int {i} = 0; {i} < {end}; ++{i}) {{", self.body(inner), "}"])


def loop_exits(uniform: bool) -> tuple[Exit, ...]:
    return Exit("if ({}) break;", uniform), Exit("if ({}) continue;", uniform)


def leave_together(mask: str, jump: str) -> str:
    """A conditional jump that takes the lanes that leave out of `mask`."""
    return f"{{ bool gone = {{}}; {mask} = __ballot_sync({mask}, !gone); if (gone) {jump}; }}"
