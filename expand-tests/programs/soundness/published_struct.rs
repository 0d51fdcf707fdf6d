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

#[unsugar(Unpin)]
async fn may_drop(is_dropped: bool, text: String) {
    if is_dropped {
        drop(text);
    }
    std::future::pending::<()>().await;
}

// Even without `struct`: one of the two may have dropped its text.
pub fn swaps_a_field(one: &mut MayDropFuture, other: &mut MayDropFuture) {
    let MayDropFuture::State1 { text: one, .. } = one else { return }; //~ error: E0223
    let MayDropFuture::State1 { text: other, .. } = other else { return }; //~ error: E0223
    std::mem::swap(one, other);
}

#[unsugar(Unpin, name = pub struct Trusts<T>)]
async fn trusts<T>(value: T) -> T {
    let wait: Ready<()> = ready(());
    wait.await;
    unsafe { std::ptr::read(&*std::mem::ManuallyDrop::new(value)) }
}

pub fn shorten_unsafe_code<'short>(future: Trusts<&'static u8>) -> Trusts<&'short u8> {
    future //~ error: lifetime may not live long enough
}

#[unsugar(name = pub Secret)]
async fn secret() {}

// Even without `struct`: that would call a private function.
pub fn starts() -> Secret {
    Secret::Start //~ error: E0599
}
