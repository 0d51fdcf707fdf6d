// Each `Deref` here runs before the await, and only rustc knows of it.
#![allow(non_upper_case_globals)]

use std::ops::Deref;

struct Smart<T>(T);

impl<T> Deref for Smart<T> {
    type Target = T;

    fn deref(&self) -> &T {
        println!("deref");
        &self.0
    }
}

fn same(n: &u8) -> &u8 {
    n
}

static handler: Smart<fn(u8)> = Smart(|_| ());
static mut changing: fn(u8) = |_| ();

#[unsugar::unsugar]
async fn array(smart: Smart<u8>) {
    let _both = [&smart, same(later(&1).await)]; //~ error: mismatched types
}

#[unsugar::unsugar]
async fn range(smart: Smart<u8>) {
    let _range: std::ops::RangeInclusive<&u8> = &smart..=later(&1).await; //~ error: cannot run a `Deref`
}

#[unsugar::unsugar]
async fn callee() {
    handler(later(1).await); //~ error: cannot run a `Deref`
}

#[unsugar::unsugar]
async fn changing_callee() {
    unsafe { changing(later(1).await) }; //~ error: cannot transmute
}

fn main() {
    run(array(Smart(0)));
    run(range(Smart(0)));
    run(callee());
    run(changing_callee());
}
