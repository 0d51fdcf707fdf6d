// The rules reach a borrow of the variable that the macro is given.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

use std::cell::Cell;

#[unsugar::unsugar]
async fn f() {
    let sent = Cell::new(0);
    let view = &sent;
    macro_rules! send {
        ($n:expr, $v:expr) => {{
            $n.set($n.get() + 1);
            drop($v);
            view.get()
        }};
    }
    let value = Loud("value");
    pause().await;
    let r = send!(sent, Some(value));
    println!("{r}");
}

fn main() {
    run(f());
}
