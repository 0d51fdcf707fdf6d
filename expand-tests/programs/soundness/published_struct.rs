//! A struct keeps its enum to itself, and is covariant only in what it shows that it holds.

use std::cell::Cell;
use std::future::{Ready, ready};

use unsugar::unsugar;

#[unsugar(Unpin, name = pub struct Pass<F>)]
async fn pass<F: Future>(future: F) -> F::Output {
    future.await
}

pub fn takes_the_enum_out(mut future: Pass<Ready<u8>>) {
    let _ = future.0.get(); //~ error: E0133
}

#[unsugar(Unpin, name = pub struct Hides<'a, T>)]
async fn hides<'a, T>(text: &'a T) -> &'a T {
    let cell: Cell<&T> = Cell::new(text);
    let wait: Ready<()> = ready(());
    wait.await;
    cell.get()
}

pub fn shorten<'short>(future: Hides<'static, u8>) -> Hides<'short, u8> {
    future //~ error: lifetime may not live long enough
}
