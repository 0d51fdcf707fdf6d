//! In a field, all the lifetimes that a type leaves out would be taken for one.

use std::cell::Cell;

use unsugar::unsugar;

pub struct Two<'a, 'b>(pub Cell<&'a u8>, pub Cell<&'b u8>);

pub trait Family<'a, 'b> {
    type Member;
}

impl<'a, 'b> Family<'a, 'b> for () {
    type Member = Two<'a, 'b>;
}

#[unsugar]
pub async fn beside_a_reference<F: Future>(number: u8, wait: F) {
    let both: (&u8, Two) = (&0, Two(Cell::new(&number), Cell::new(&0))); //~ error: E0106
    wait.await;
    drop(both);
}

#[unsugar(named)]
pub async fn in_a_projection<F: Future>(number: u8, wait: F) {
    let two: <() as Family<'_, '_>>::Member = Two(Cell::new(&number), Cell::new(&0)); //~ error: a named future needs the whole type
    wait.await;
    drop(two);
}

pub struct Held;

#[unsugar(named)]
pub async fn under_a_raw_name<F: Future>(wait: F) {
    struct r#Held;
    let held: Held = Held; //~ error: a named future needs the whole type
    wait.await;
    drop(held);
}
