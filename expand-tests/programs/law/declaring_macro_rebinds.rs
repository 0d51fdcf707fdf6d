#![allow(unused_variables)]

macro_rules! split {
    ($pair:expr => $left:ident, $right:ident) => {
        let ($left, $right) = $pair;
    };
}

macro_rules! same {
    ($code:expr) => {
        $code
    };
}

#[unsugar::unsugar]
async fn in_a_macro(right: u8) -> (u8, u8) {
    split!((1, 2) => left, right); //~ error: `right` does not live long enough
    pause().await;
    (left, same!(right))
}

#[unsugar::unsugar]
async fn in_a_pattern(right: Option<u8>) -> u8 {
    split!((1, Some(2)) => left, right); //~ error: `right` does not live long enough
    pause().await;
    if let Some(right) = right { left + right } else { 0 }
}

fn main() {
    println!("{:?} {}", run(in_a_macro(100)), run(in_a_pattern(Some(100))));
}
