// The variable must stay where its borrow points, though the macro moves another.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

use std::cell::Cell;
struct Report<'a>(&'a Cell<u32>);
impl Drop for Report<'_> {
    fn drop(&mut self) {
        println!("sent: {}", self.0.get());
    }
}
macro_rules! send {
    ($n:expr, $v:expr) => {{
        $n.set($n.get() + 1);
        drop($v);
        true
    }};
}

#[unsugar::unsugar]
async fn f() {
    let sent = Cell::new(0);
    let view = &sent;
    let value = Loud("value");
    pause().await;
    if send!(sent, Some(value)) && view.get() == 1 {
        println!("counted")
    }
    pause().await;
}

#[unsugar::unsugar]
async fn g() {
    let sent = Cell::new(0);
    let view = &sent;
    let value = Loud("value");
    pause().await;
    let r = (send!(sent, Some(value)), view.replace(7));
    println!("{r:?} {}", view.get());
    pause().await;
}

#[unsugar::unsugar]
async fn h() -> bool {
    let sent = Cell::new(0);
    let _report = Report(&sent);
    let value = Loud("value");
    pause().await;
    let is_sent = send!(sent, Some(value));
    !is_sent
}

fn main() {
    run(f());
    run(g());
    run(h());
}
