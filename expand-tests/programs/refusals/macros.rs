//! Macros whose effect on the function cannot be seen.

use std::future::ready;

use unsugar::unsugar;

macro_rules! twice {
    ($value:expr) => {
        $value + $value
    };
}



macro_rules! some {
    ($name:ident) => {
        Some($name)
    };
}

#[unsugar]
pub async fn await_in_a_macro_as_a_receiver() -> u8 {
    twice!(ready(1_u8).await).max(ready(3).await) //~ error: cannot tell whether this macro, which awaits, is a place
}

#[unsugar]
pub async fn await_in_a_macro_beside_an_array(names: [String; 2]) -> (String, u8) {
    let [first, _] = names;
    let number = twice!(ready(1).await); //~ error: cannot keep the order of drops around this macro
    (first, number)
}

#[unsugar]
pub async fn await_in_a_macro_that_a_pattern_extends() -> u8 {
    let ref number = twice!(ready(1).await); //~ error: cannot run this pattern on a macro that awaits
    ready(*number).await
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
