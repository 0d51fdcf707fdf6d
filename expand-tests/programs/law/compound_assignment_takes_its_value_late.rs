// The place is evaluated first, and must not write into the room of the value.
#![allow(unused)]

use std::num::Wrapping;

#[unsugar::unsugar]
async fn f(totals: &mut [Wrapping<u64>], amount: Wrapping<u64>) {
    let at: usize;
    pause().await;
    totals[{
        at = 1;
        at
    }] += amount;
    pause().await;
    println!("{at} {totals:?}");
}

fn main() {
    run(f(&mut [Wrapping(0); 2], Wrapping(40)));
}
