//! Names whose meaning the machine could not keep.

use std::future::ready;

use unsugar::unsugar;

fn limit() -> u8 {
    1
}

#[unsugar]
pub async fn item_that_hides_another() -> u8 {
    let inner = {
        fn limit() -> u8 { //~ error: cannot confine this name to a block that has an await
            2
        }
        ready(limit()).await
    };
    inner + limit()
}

#[unsugar]
pub async fn glob_in_a_block() -> u8 {
    let inner = {
        use std::cmp::*; //~ error: cannot confine this name to a block that has an await
        ready(max(1, 2)).await
    };
    inner + 1
}

#[unsugar]
pub async fn trait_in_a_block(text: &mut String) -> bool {
    let inner = {
        use std::fmt::Write as _; //~ error: cannot confine this name to a block that has an await
        ready(text.write_char('a').is_ok()).await
    };
    inner && "1".parse::<u8>().is_ok()
}

#[unsugar]
pub async fn macro_defined_twice() -> u8 {
    macro_rules! number { () => { 1 }; }
    let first = ready(number!()).await;
    macro_rules! number { () => { 2 }; } //~ error: cannot let a macro's name change its meaning
    first + ready(number!()).await
}
