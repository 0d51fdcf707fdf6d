// They are spelled like variants, and the guard chooses the second.
#![allow(non_snake_case)]

pub struct Pair(Loud, Loud);

mod Side {
    pub use super::{Pair as Left, Pair as Right};
}

#[unsugar::unsugar]
async fn pick(pair: Pair) {
    pause().await;
    match pair {
        Side::Left(it, _) | Side::Right(_, it) if it.0 == "b" => drop(it), //~ error: cannot tell which of these alternatives the guard chooses
        _ => {}
    }
    pause().await;
}

fn main() {
    run(pick(Pair(Loud("a"), Loud("b"))))
}
