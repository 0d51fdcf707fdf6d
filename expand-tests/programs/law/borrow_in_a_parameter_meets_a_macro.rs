// A parameter can be given a borrow of a variable.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

use std::cell::Cell;
macro_rules! send {
    ($n:expr, $w:expr, $v:expr) => {{
        $n.set($n.get() + 1);
        drop($v);
        $w.get()
    }};
}

#[unsugar::unsugar]
async fn f(mut view: &Cell<u32>) {
    let sent = Cell::new(0);
    view = &sent;
    let value = Loud("value");
    pause().await;
    let r = send!(sent, view, Some(value));
    println!("{r}");
}

fn main() {
    run(f(&Cell::new(9)));
}
