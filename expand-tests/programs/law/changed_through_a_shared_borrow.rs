// The number is copied, so the `Cell` can be shared again, and changed.
#![allow(unused, non_snake_case)]

use std::cell::Cell;
async fn bump(c: &Cell<u32>) -> u32 {
    c.set(9);
    later(1).await
}

#[unsugar::unsugar]
async fn compared() -> bool {
    let mut c = Cell::new(1);
    let v = c.get_mut();
    *v == bump(&c).await
}

#[unsugar::unsugar]
async fn receiver() -> u32 {
    let mut c = Cell::new(1u32);
    c.get_mut().wrapping_add(bump(&c).await)
}

fn main() {
    println!("compared: {:?}", run(compared()));
    println!("receiver: {:?}", run(receiver()));
}
