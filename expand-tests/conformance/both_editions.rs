//! The files of `cases/` that run in every edition.

crate::wiring::topics![
    auto_traits,
    await_conditions,
    await_operands,
    basic,
    borrows,
    control_flow,
    exits_and_panics,
    hygiene,
    inference,
    layout,
    macros,
    methods,
    moves,
    named_generics,
    parameters,
    signatures,
    temporaries,
    traps,
];
