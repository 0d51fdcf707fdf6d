use std::future::ready;

use unsugar::unsugar;

#[deprecated]
fn old() {}

#[unsugar]
pub async fn careless(spare: u8) -> u8 { //~ warning: unused_variables
    let unread = ready(1).await; //~ warning: unused_variables
    let mut constant = 2; //~ warning: unused_mut
    ready(()); //~ warning: unused_must_use
    old(); //~ warning: deprecated
    ready(()).await;
    constant
}

#[unsugar]
pub async fn careless_generic<T>(value: T) { //~ warning: unused_variables
    let mut constant = 2; //~ warning: unused_mut
    ready(constant).await;
}

pub struct Connection;

#[unsugar]
impl Connection {
    pub async fn careless(&self) {
        let unread = ready(1).await; //~ warning: unused_variables
    }
}

pub fn forgets_to_await() {
    careless(1); //~ warning: unused_must_use
    careless_generic(1); //~ warning: unused_must_use
    Connection.careless(); //~ warning: unused_must_use
}

#[unsugar]
#[allow(unused_variables)]
pub async fn allowed(spare: u8) {}

#[unsugar]
#[expect(unused_variables)]
pub async fn expected(spare: u8) {}

#[unsugar]
#[expect(unused_variables)] //~ warning: unfulfilled_lint_expectations
pub async fn no_longer_expected(used: u8) -> u8 {
    ready(used).await
}

pub struct Owner;

#[unsugar]
#[expect(unused_variables)]
#[expect(unused_mut)] //~ warning: unfulfilled_lint_expectations
impl Owner {
    pub async fn expected_of_the_block(&self, spare: u8) {
        ready(()).await;
    }
}

#[unsugar]
#[expect(dead_code)]
async fn expected_to_be_unused() {}

#[unsugar]
pub async fn confirms_a_macro_of_core(text: &str) {
    assert!(std::future::ready(true).await);
    text.len(); //~ warning: unused return value of `core::str::<impl str>::len`
}
