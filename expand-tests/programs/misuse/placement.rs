//! The attribute where it cannot work. The item stays, so that its users add no errors.

use unsugar::unsugar;

#[unsugar]
pub fn not_async() {} //~ error: needs an `async fn`, or one with an `async move` block

#[unsugar] //~ error: goes on an `async fn` that has a body, an `impl` block, a trait or a module
pub struct Connection;

#[unsugar] //~ error: goes on an `async fn` that has a body, an `impl` block, a trait or a module
pub const NUMBER: u8 = 1;

trait Whole {
    async fn run(&self);
}

trait Declared {
    #[unsugar] //~ error: goes on an `async fn` that has a body, an `impl` block, a trait or a module
    async fn declared(&self);
}

#[unsugar]
#[unsafe(no_mangle)] //~ error: cannot carry this attribute over to the poll loop
pub async fn exported() {}

#[unsugar]
impl Whole for Connection {
    #[retry] //~ error: add `#[unsugar(skip)]` to the method //~ error: cannot find attribute
    async fn run(&self) {}
}

pub fn user() -> Connection {
    not_async();
    Connection
}
