// The macro moves the request and returns, and the guard then empties the queue that it has read.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

use std::cell::RefCell;
struct Flush<'a>(&'a RefCell<Vec<Loud>>);
impl Drop for Flush<'_> {
    fn drop(&mut self) {
        self.0.take();
    }
}
macro_rules! check {
    ($ok:expr, $queue:expr, $v:expr) => {
        if !$ok {
            println!("{} waiting", $queue.borrow().len());
            return Err($v);
        }
    };
}

#[unsugar::unsugar]
async fn f(ok: bool) -> Result<Loud, Loud> {
    let queue = RefCell::new(vec![Loud("queued")]);
    let _flush = Flush(&queue);
    let request = Loud("request");
    pause().await;
    check!(ok, queue, request);
    Ok(request)
}

fn main() {
    run(f(false));
}
