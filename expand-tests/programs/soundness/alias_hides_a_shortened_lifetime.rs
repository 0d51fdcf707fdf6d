//! A `mut` parameter may be given a shorter borrow, and is then not of its declared type.

use std::cell::Cell;

pub struct Token<'a>(&'a Cell<u8>);

unsafe impl Send for Token<'static> {}

type Lasting = Token<'static>;

#[unsugar::unsugar]
pub async fn hold<F: Future>(count: Cell<u8>, mut token: Lasting, future: F) {
    token.0.set(0);
    token = Token(&count); //~ error: E0597
    future.await;
    token.0.set(1);
}

pub trait Family<'a> {
    type Member;
}

impl<'a> Family<'a> for () {
    type Member = Token<'a>;
}

#[unsugar::unsugar]
pub async fn project<F: Future>(count: Cell<u8>, mut token: <() as Family<'static>>::Member, future: F) {
    token.0.set(0);
    token = Token(&count); //~ error: E0597
    future.await;
    token.0.set(1);
}
