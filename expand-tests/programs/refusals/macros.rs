//! Macros whose effect on the function cannot be seen.

use std::future::ready;

use unsugar::unsugar;

macro_rules! twice {
    ($value:expr) => {
        $value + $value
    };
}

macro_rules! join {
    ($($future:expr),*) => {
        ($($future.await,)*)
    };
}

macro_rules! some {
    ($name:ident) => {
        Some($name)
    };
}

#[unsugar]
pub async fn await_in_an_unknown_macro() -> u8 {
    twice!(ready(1).await) //~ error: cannot see what `twice!` does with this await
}

#[unsugar]
pub async fn await_in_a_failure_message(n: u8) {
    assert_eq!(n, 1, "{}", ready("why").await); //~ error: cannot await in a message that this macro makes only on failure
}

#[unsugar]
pub async fn exit_from_an_operand(n: Option<u8>) -> Option<(u8, u8)> {
    Some(join!(
        ready(1),
        ready(n?) //~ error: cannot leave the function from an operand of this macro
    ))
}

#[unsugar]
pub async fn capture_through_a_macro(n: u8) -> u8 {
    macro_rules! get {
        () => {
            n
        };
    }
    ready(()).await;
    let closure = || get!(); //~ error: cannot let a closure or an `async` block capture variables
    closure()
}

#[unsugar]
pub async fn pattern_from_a_macro(n: Option<u8>) -> u8 {
    ready(()).await;
    match n {
        some!(n) => n, //~ error: cannot tell whether this macro binds the name anew
        None => 0,
    }
}
