//! Constants with a destructor, which syntax cannot tell from statics or from bindings.

use std::future::ready;

use unsugar::unsugar;

#[derive(PartialEq)]
pub struct Guard;

impl Guard {
    fn level(&self) -> u8 {
        1
    }
}

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[allow(non_upper_case_globals)]
const guard: Guard = Guard;

#[unsugar]
pub async fn temporary_before_an_await() -> u8 {
    Guard.level() + ready(1).await //~ error: temporary value dropped while borrowed
}

#[unsugar]
#[allow(non_upper_case_globals)]
pub async fn lowercase_in_a_pattern(given: Option<Guard>) -> u8 {
    match given {
        Some(guard) => ready(1).await, //~ error: temporary value dropped while borrowed
        None => 0,
    }
}
