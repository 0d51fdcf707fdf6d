//! Moves of which only rustc knows the extent.

use std::future::ready;

use unsugar::unsugar;

pub struct Two {
    a: String,
    b: String,
}

#[unsugar]
pub async fn nested_move_closure(two: Two) -> usize {
    ready(()).await;
    let make = || move || two.a.len(); //~ error: cannot tell how this closure takes the variable apart
    ready(make()()).await
}

#[unsugar]
pub async fn closure_that_destructures(pair: (String, String)) -> String {
    let first = |()| {
        let (first, _) = pair; //~ error: cannot tell how this closure takes the variable apart
        first
    };
    ready(first(())).await
}

#[unsugar]
pub async fn closure_that_moves_out_of_a_box(two: Box<Two>) -> String {
    let first = || two.a; //~ error: cannot tell how this closure takes the variable apart
    ready(first()).await
}

#[unsugar]
pub async fn closure_that_moves_two_fields(two: Two) -> [String; 2] {
    let both = |()| [two.a, two.b]; //~ error: cannot tell in which order this closure drops what it moves
    ready(both(())).await
}

#[unsugar]
pub async fn closure_that_also_borrows(three: (String, String, String)) -> [String; 3] {
    let all = || [three.0, three.1, three.2.to_lowercase()]; //~ error: both take the variable apart and borrow from it
    ready(all()).await
}

#[unsugar]
pub async fn refilled_after_a_leading_rest(mut pair: (String, String)) -> String {
    let (_first, .., last) = pair; //~ error: cannot tell which fields this pattern moves
    pair.1 = ready(last).await;
    pair.1
}

async fn bump(number: &mut i32) -> i32 {
    *number += 1;
    0
}

#[unsugar]
pub async fn copied_through_a_pointer(number: &mut i32) -> i32 {
    number.wrapping_add(bump(number).await) //~ error: cannot tell whether this receiver is read before or after
}

macro_rules! select {
    ($pattern:pat = $future:expr => $handler:expr $(,)?) => {{
        let $pattern = $future.await;
        $handler
    }};
}

#[unsugar]
pub async fn select_of_unknown_origin() -> u8 {
    let mut future = Box::pin(ready(1));
    future.set(ready(2));
    select! { number = future => number } //~ error: cannot tell whether this `select!` moves a future
}

// In a module, the file's text gives no hint of what is in scope.
#[macro_use]
mod macros {
    macro_rules! join {
        ($($future:expr),*) => { ($($future.await),*) };
    }
}

#[unsugar]
pub async fn operand_refills_a_variable(mut text: String) -> String {
    join!(async move { text }, ready(text = String::new())); //~ error: assign a variable that may have no value
    text
}
