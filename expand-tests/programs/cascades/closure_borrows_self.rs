// The closure borrows the variable `self`, and not what that points to.
use std::future::ready;

macro_rules! through_the_variable { ($this:expr) => { (*&$this).0 }; }

pub struct Holder(u8);

#[unsugar::unsugar]
impl Holder {
    pub async fn greatest(&self) -> u8 {
        let greater = |other| through_the_variable!(self).max(other);
        let other = ready(1).await; //~ error: E0506
        greater(other)
    }
}
