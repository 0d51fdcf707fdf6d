#![warn(clippy::pedantic)]

use std::cell::RefCell;
use std::future::ready;

use unsugar::unsugar;

#[unsugar]
pub async fn clumsy(list: Vec<u8>) -> bool {
    ready(()).await;
    list.len() == 0 //~ warning: clippy::len_zero
}

#[unsugar]
pub async fn lossy<T>(_value: T, wide: u64) -> u8 {
    ready(wide).await as u8 //~ warning: clippy::cast_possible_truncation
}

#[unsugar]
pub async fn holds_a_borrow(cell: &RefCell<u8>) -> u8 {
    let borrowed = cell.borrow(); //~ warning: clippy::await_holding_refcell_ref
    ready(()).await;
    *borrowed
}

/// Says nothing of its errors.
#[unsugar]
pub async fn undocumented(text: &str) -> Result<u8, std::num::ParseIntError> { //~ warning: clippy::missing_errors_doc
    ready(text).await.parse()
}

/// Says nothing of its contract.
#[unsugar]
pub async unsafe fn unexplained() { //~ warning: clippy::missing_safety_doc
    ready(()).await;
}

/// Has an example whose fence is conditional.
///
#[cfg_attr(not(doc), doc = "```")]
/// let snake_case = CamelCase::new();
/// ```
#[unsugar]
pub async fn with_an_example() {
    ready(()).await;
}

#[warn(unreachable_pub)]
mod private {
    /// Is public only through a `pub use`.
    #[unsugar::unsugar]
    pub async fn exported() {
        std::future::ready(()).await;
    }
}
pub use private::exported;

#[allow(async_fn_in_trait)]
#[unsugar]
pub trait Provided {
    /// Says nothing of its contract.
    async unsafe fn unexplained(&self) { //~ warning: clippy::missing_safety_doc
        ready(()).await;
    }
}
