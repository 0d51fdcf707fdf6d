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
pub async fn closure_that_destructures(pair: (String, String)) -> String {
    ready(()).await;
    let first = move || {
        let (first, _) = pair; //~ error: cannot tell how much of this variable the `move` closure takes
        first
    };
    ready(()).await;
    first()
}
