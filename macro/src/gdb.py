"""Shows gdb the variables of an annotated function, and the states of its future.

rustc embeds this file in each program that is built with debug information.
"""

import functools
import re
from collections.abc import Iterator

import gdb

MACHINE = "unsugar::machine::"
SLOT = MACHINE + "slot::Slot<"
FRAME = MACHINE + "frame::Frame<"
FIELDS = MACHINE + "field::Field<", MACHINE + "field::Movable<"
INFERRED = MACHINE + "inferred::Inferred<"
BESIDE = MACHINE + "margin::Beside<"
PLUMBING = tuple(MACHINE + it for it in ["entry::Call<", "frame::", "offset::", "probe::Ty<", "witness::"])
NO_STATE = 0xFFFF
UNKNOWN = NO_STATE - 1
WITHIN_A_POLL = NO_STATE - 2


def is_a(ty: gdb.Type, prefix: str | tuple[str, ...]) -> bool:
    return (ty.name or "").startswith(prefix)


def is_a_slot(ty: gdb.Type) -> bool:
    """The poll loop holds each by reference."""
    return ty.code == gdb.TYPE_CODE_PTR and is_a(ty.target(), SLOT)


def is_a_frame(ty: gdb.Type) -> bool:
    return ty.code == gdb.TYPE_CODE_PTR and is_a(ty.target(), FRAME)


def cell(value: gdb.Value) -> int:
    return int(value["value"]["value"])


def target(place: gdb.Value) -> gdb.Value:
    """What an `Address` points to."""
    base = place["base"]
    return gdb.Value(int(base) + int(place["offset"])).cast(base.type).dereference()


def first_state(slot: gdb.Value) -> int | None:
    """None if a flag says whether it is full."""
    fullness = slot["fullness"]
    return None if fullness.type.name.endswith("::Flag") else int(fullness["first"])


def is_full(slot: gdb.Value) -> bool:
    fullness, first = slot["fullness"], first_state(slot)
    if first is None:
        return bool(int(target(fullness["byte"])) & int(fullness["mask"]))
    return (cell(fullness["state"]) - first) & NO_STATE <= int(fullness["more"])


def may_have_overwritten(other: gdb.Value, slot: gdb.Value) -> bool:
    """A value with nothing to drop stays full after its last use, when another may take its room."""
    first, own = (0 if it == WITHIN_A_POLL else it for it in map(first_state, (other, slot)))
    if first is None or first == UNKNOWN:
        return is_full(other)
    is_later = own is None or own == UNKNOWN or first > own
    return is_later and cell(other["fullness"]["state"]) >= first


def variables(block: gdb.Block | None) -> Iterator[gdb.Symbol]:
    while block is not None and not block.is_static:
        yield from (it for it in block if it.is_variable or it.is_argument)
        block = block.superblock


def sharers(slot: gdb.Value) -> list[gdb.Value]:
    """The other slots of the selected frame that use some of the same bytes."""

    def extent(it: gdb.Value) -> tuple[int, int]:
        value = target(it["place"])
        return int(value.address), int(value.address) + value.type.sizeof

    frame, (start, end) = gdb.selected_frame(), extent(slot)
    slots = [it.value(frame).dereference() for it in variables(frame.block()) if is_a_slot(it.type)]
    others = [(it, extent(it)) for it in slots if it.address != slot.address]
    return [it for it, (first, last) in others if first < end and start < last]


class Slot:
    """A variable of a running poll loop."""

    def __init__(self, slot: gdb.Value) -> None:
        self.slot = slot

    def to_string(self) -> gdb.Value | str:
        slot = self.slot
        has_value = is_full(slot) or first_state(slot) == UNKNOWN
        if has_value and not any(may_have_overwritten(it, slot) for it in sharers(slot)):
            value = target(slot["place"])
            # gdb shows nothing for a pointer that stands for another.
            return str(value) if value.type.code == gdb.TYPE_CODE_PTR else value
        return "<not stored>"


class Plumbing:
    def to_string(self) -> str:
        return "<the poll loop's>"


def slots_of(function: str) -> dict[str, gdb.Type]:
    """The type of the value in each slot that the function declares."""
    symbol = gdb.lookup_static_symbol(function) or gdb.lookup_global_symbol(function)
    body = gdb.block_for_pc(int(symbol.value().address))
    addresses = [it.pc for it in symbol.symtab.linetable() if body.start <= it.pc < body.end]
    found = (it for address in addresses for it in variables(gdb.block_for_pc(address)))
    slots = {it.name: it.type.target() for it in found if is_a_slot(it.type)}
    return {name: slot["place"].type["base"].type.target() for name, slot in slots.items()}


@functools.cache
def inferred_types(future: str) -> dict[str, gdb.Type]:
    """The enum declares only the size of an inferred field. Its poll loop has a slot with the type."""
    call = f"({MACHINE}entry::Call<{future}>)"
    listed = gdb.execute("info functions -q -n resume", to_string=True).splitlines()
    functions = [re.search(r"fn (.+?)" + re.escape(call), it) for it in listed]
    return next((slots_of(it[1]) for it in functions if it), {})


class Future:
    """The state of a generated enum, with what it stores. `fut` is what it awaits."""

    def __init__(self, future: gdb.Value, variant: gdb.Field) -> None:
        self.name, self.state, self.fields = future.type.name, variant.name, future[variant]

    def to_string(self) -> str:
        return f"{self.name.split('<')[0]}::{self.state}"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        for field in self.fields.type.fields():
            value = self.fields[field]
            if is_a(value.type, BESIDE):
                value = value["__0"]
            ty = self.real_type(field.name, value.type)
            if ty is not None and ty.sizeof == value.type.sizeof:
                yield field.name, value.address.cast(ty.pointer()).dereference()

    def real_type(self, field: str, declared: gdb.Type) -> gdb.Type | None:
        if is_a(declared, FIELDS):
            return declared.template_argument(0)
        if not is_a(declared, INFERRED):
            return None
        slot = "fut" + self.state.removeprefix("State") if field == "fut" else field
        types = inferred_types(self.name)
        return types.get(slot) or types.get(slot + "_1") or declared


def active_variant(value: gdb.Value) -> gdb.Field | None:
    """The variant of a generated enum. gdb lists the tag, and the one variant that it selects."""
    ty = value.type
    if ty.code != gdb.TYPE_CODE_STRUCT or value.address is None:
        return None
    named = [it for it in ty.fields() if it.name and not it.artificial]
    if len(named) != 1 or not re.fullmatch(r"Start|State\d+", named[0].name):
        return None
    fields = named[0].type.fields()
    return named[0] if any(is_a(it.type, MACHINE) for it in fields) else None


def printer(value: gdb.Value) -> Slot | Plumbing | Future | None:
    if is_a_frame(value.type) or is_a(value.type, PLUMBING):
        return Plumbing()
    if is_a_slot(value.type):
        return Slot(value.dereference())
    variant = active_variant(value)
    return None if variant is None else Future(value, variant)


def is_between_lines() -> bool:
    """The poll loop goes from one state to the next on the function's first line."""
    frame = gdb.newest_frame()
    function = frame.function()
    if function is None or frame.find_sal().line != function.line:
        return False
    return any(is_a_frame(it.type) for it in variables(frame.block()))


class Next(gdb.Command):
    """As `next`, but does not stop on the function's first line between two states."""

    def invoke(self, _argument: str, _from_tty: bool) -> None:
        start = gdb.newest_frame().find_sal().line
        with gdb.with_parameter("suppress-cli-notifications", True):
            gdb.execute("next", to_string=True)
            while is_between_lines() or gdb.newest_frame().find_sal().line == start:
                gdb.execute("next", to_string=True)
        gdb.execute("frame")


# First in the list, for Rust's own printer takes every enum.
gdb.current_objfile().pretty_printers.insert(0, printer)
Next("unsugar-next", gdb.COMMAND_RUNNING)
gdb.execute(f"skip -rfunction ^{MACHINE}", to_string=True)
