//! What generated code calls. It is public so that expansions can name it, and it is not API: only
//! the attribute of the same version may use it.
//!
//! Nearly everything here is `unsafe` under one contract: the calls are those that the attribute
//! emits for a function whose native form, the witness, passed the borrow checker. The manual's
//! page on soundness gives the argument.
//!
//! An optimised poll loop must have every helper inlined, or its slots stay in memory. An
//! unoptimised one must not: LLVM's work on their debug info grows with the square of its length.

#![allow(clippy::missing_safety_doc, reason = "the contract above covers all")]

mod auto_traits;
mod block_captures;
mod body_macros;
mod captures;
mod code;
mod compared;
mod early_copy;
mod edition;
mod entry;
mod exports;
mod extension;
mod field;
mod frame;
mod fullness;
mod held;
mod inferred;
mod keeper;
mod lending;
mod macros;
mod margin;
mod measure;
mod mode;
mod movable;
pub mod names;
mod offset;
mod parked;
mod parts;
mod placement;
mod poll_fn;
mod probe;
mod receivers;
mod route;
mod slot;
mod spelling;
mod states;
mod step;
mod tree;
mod twins;
mod values;
mod witness;
mod written;

pub use auto_traits::{Has, IsSend, IsSync, IsUnwindSafe, Neither, require_send};
pub use block_captures::{captured, owning, through_a_pointer};
pub use body_macros::Anchor;
pub use captures::{
    Filler, are_alike, container, moves_too, not_both_moved, only_borrows, sample_closure,
    stays_in_place, surely_copied, takes_as_expected, takes_or_copies,
};
pub use code::{Compiled, Resume, Unmade, code, output_of, poll_loop};
pub use compared::compared;
pub use early_copy::{Behind, Owned};
pub use entry::{Call, Machine, NeverUnpin, Source, cancel, polled};
pub use exports::{Exporter, export, exported_at_once, exports_of, until_exported};
pub use extension::{AnyAwait, Ballast, Expecting, Weight, ballasts, weighed};
pub use field::{Field, Flags, Hole, Movable, Private, Seal};
pub use frame::{Frame, cancelling, idle};
pub use held::{HeldCall, Indexed, arguments, hold_macro, polled_once};
pub use inferred::{Class, Inferred, Traits};
pub use keeper::{Keeper, after_turn, call_borrowing, errand};
pub use lending::{
    Lent, borrowing, call_capturing, kind_of, leaves_in_place, redirected, redirection, stays_whole,
};
pub use macros::{
    Awaitable, Flow, Given, Handover, call_macro, macro_output, only_borrowing, unit, until_given,
};
pub use margin::{Beside, Margin, in_place};
pub use measure::{Layout, Measure, layouts};
pub use mode::{
    ByMode, Copied, Lend, MOVED, Mode, Moved, Place, Reserved, SHARED, Shared, UNIQUE, Unique,
};
pub use movable::{IsUnpin, Pinned, is_unpin, leaves_nothing, may_be_unpin, require_unpin};
pub use offset::Offset;
pub use parked::{Parked, Spot, only_borrowed_by_operand};
pub use parts::{
    Forget, Parts, moved_twice, moves_one_way, needs_no_replay, no_array_to_drop, orders_array,
};
pub use poll_fn::{core_poll_fn, poll_anew};
pub use probe::{
    Hint, Ty, alike, any, conjure, conjure_result, inspected, is_answered, like, then, yields_alike,
};
pub use receivers::receiver;
pub use route::{DIRECT, WithoutAlloc, pointer, require_direct, runs_no_deref, stays_put};
pub use slot::{Slot, shortened};
pub use spelling::{
    RanToItsEnd, Sample, Variable, briefly, briefly_mut, known_select, no_select, none, number,
    scalar, select_of_futures, select_of_tokio, timeless,
};
pub use states::{FourAwaits, NoAwait, OneAwait, ThreeAwaits, TwoAwaits};
pub use step::{Exit, Fallible, Itself, Never, Returned, Returns, Step, output};
pub use tree::{Fields, Leaf, Left, Right, lazily};
pub use twins::{gives_the_same, twins};
pub use unsugar_attribute::{__compile as compile, __return_to_impl as return_to_impl};
pub use values::{
    Alias, Alternatives, Branch, Carry, Primitive, assertion_failed, dropping, leaving_the_rest,
    primitive, read, replace_unaligned, sides,
};
pub use witness::{tether, without_auto_traits, witness, witness_of};
pub use written::{Awaited, Borrowing, Contents, EMPTY, Lending, Pair, Room, fits};

pub use crate::{
    __by_edition as by_edition, __confirm_all_captured as captures_all,
    __confirm_captures as captures_just, __confirm_copied as copies_as_it_moves,
    __confirm_crate as write_self_before_your_module, __confirm_fields_taken as takes_fields,
    __confirm_imported as rename_your_macro, __confirm_macro as list_your_macro_in_the_option_own,
    __confirm_no_rest as leaves_no_rest, __confirm_one_field_drops as drops_one_field,
    __confirm_taken as captures_alike, __confirm_undeclared as declares_nothing,
    __confirm_unextended as extends_nothing, __confirm_unpacked as not_packed,
    __confirm_variant as tests_a_variant, __in_any_order as in_any_order, __nothing as nothing,
    __renamed as renamed,
};
