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
FIELD = MACHINE + "field::Field<"
INFERRED = MACHINE + "field::Inferred<"
BESIDE = MACHINE + "margin::Beside<"
NO_STATE = 0xFFFF
UNKNOWN = NO_STATE - 1


def is_a(ty: gdb.Type, prefix: str) -> bool:
    return (ty.name or "").startswith(prefix)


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
    first, own = first_state(other), first_state(slot)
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
    slots = [it.value(frame) for it in variables(frame.block()) if is_a(it.type, SLOT)]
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
            return target(slot["place"])
        return "<not stored>"


class Frame:
    def to_string(self) -> str:
        return "<the poll loop's>"


@functools.cache
def inferred_types(future: str) -> dict[str, gdb.Type]:
    """The enum declares only the size of an inferred field. The poll loop captures a slot with its type."""
    quoted = re.sub(r"[][.*^$\\]", r"\\\g<0>", future)
    listed = gdb.execute(f"info functions -q -n Passed::frame<{quoted},", to_string=True)
    function = re.search(r"Passed::frame<" + re.escape(future) + r", (.+?)::State,", listed)
    if function is None:
        return {}
    pattern = f"info types -q ^{function[1]}::{{closure_env#[0-9]*}}$"
    types = {}
    for closure in re.findall(r"\S+\{closure_env#\d+\}", gdb.execute(pattern, to_string=True)):
        for capture in gdb.lookup_type(closure).fields():
            if capture.type.code == gdb.TYPE_CODE_PTR and is_a(capture.type.target(), SLOT):
                pointer = capture.type.target()["place"].type["base"].type
                types[capture.name.removeprefix("_ref__")] = pointer.target()
    return types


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
        if is_a(declared, FIELD):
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


def printer(value: gdb.Value) -> Slot | Frame | Future | None:
    if is_a(value.type, FRAME):
        return Frame()
    if is_a(value.type, SLOT):
        return Slot(value)
    variant = active_variant(value)
    return None if variant is None else Future(value, variant)


def is_between_lines() -> bool:
    """The poll loop is a closure that begins on the attribute's line, as does all of its own code."""
    frame = gdb.newest_frame()
    function = frame.function()
    if function is None or frame.find_sal().line != function.line:
        return False
    return any(is_a(it.type, FRAME) for it in variables(frame.block()))


class Next(gdb.Command):
    """As `next`, but does not stop on the line of #[unsugar]."""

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
