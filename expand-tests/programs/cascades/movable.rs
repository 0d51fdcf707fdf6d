//! What a future that may move between polls cannot hold.

use std::future::{Ready, pending, ready};
use std::pin::pin;

use unsugar::unsugar;

#[unsugar(Unpin)]
pub async fn borrow_in_a_variable(text: String) -> usize {
    let view = &text; //~ error: E0597
    ready(()).await;
    view.len()
}

#[unsugar(Unpin)]
pub async fn borrow_in_the_future(text: String) -> usize {
    ready(&text).await.len() //~ error: E0597
}

#[unsugar(Unpin)]
pub async fn borrow_in_a_binding(texts: [String; 2]) {
    for text in &texts { //~ error: E0597
        ready(text.len()).await;
    }
}

#[unsugar(Unpin)]
pub async fn borrow_with_a_written_type<T>(value: T) {
    let view: Ready<&T> = ready(&value); //~ error: E0597
    view.await;
}

#[unsugar(Unpin)]
pub async fn pinned() {
    {
        let _ = pin!(pending::<()>()); //~ error: cannot keep a pinned value across an await
        ready(()).await;
    }
}

#[unsugar(Unpin)]
pub async fn declared_without_a_value(number: u8) -> u8 {
    let view;
    view = &number; //~ error: E0597
    ready(()).await;
    *view
}

#[unsugar(Unpin)]
pub async fn inside_a_macro(text: String) -> usize {
    vec![text.as_str(), ready("").await].len() //~ error: cannot tell whether this keeps a pointer into the future
}

#[unsugar(Unpin)]
pub async fn borrowed_temporary(cell: std::cell::RefCell<u8>) -> u8 {
    ready(cell.borrow().count_ones() as u8).await //~ error: cannot keep a borrowed temporary
}

#[unsugar(Unpin)]
pub async fn awaits_a_native_future() {
    async {}.await;
}

#[unsugar(Unpin)]
pub async fn awaits_any_future<F: Future>(inner: F) {
    inner.await;
}

pub fn need_unpin() {
    fn unpin(_: impl Unpin) {}
    unpin(awaits_a_native_future()); //~ error: awaits one that is not `Unpin`
    unpin(awaits_any_future(async {})); //~ error: cannot be unpinned
}

#[unsugar(Unpin)]
pub async fn borrow_in_a_parameter(mut views: Vec<&u8>) -> usize {
    let number = 7;
    views.push(&number); //~ error: E0597
    ready(()).await;
    views.len()
}

#[unsugar(Unpin)]
pub async fn borrow_in_a_condition_that_leaves(data: [u8; 4]) -> u8 {
    if let Some(view) = data.first() && { ready(()).await; return *view } {} //~ error: E0597
    0
}

macro_rules! one_name_twice {
    ($view:ident) => {
        #[unsugar(Unpin)]
        pub async fn borrow_with_a_span_that_repeats(data: [u8; 4]) -> u8 {
            { let $view = 0_u8; ready($view).await; }
            let $view = &data; //~ error: E0597
            ready(()).await;
            $view[0]
        }
    };
}

one_name_twice!(view);

pub struct Guard<'a>(&'a u8);

impl Drop for Guard<'_> {
    fn drop(&mut self) {}
}

#[unsugar(Unpin)]
pub async fn borrow_in_a_temporary(number: u8) {
    let guard = &mut Guard(&0);
    guard.0 = &number; //~ error: E0597
    ready(()).await;
}

#[unsugar(Unpin)]
pub async fn borrow_in_an_unnamed_argument(number: u8, ref mut guard: Guard<'_>) {
    guard.0 = &number; //~ error: E0597
    ready(()).await;
}
