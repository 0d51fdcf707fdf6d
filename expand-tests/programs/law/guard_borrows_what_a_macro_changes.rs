// The macro counts through a `Cell` and returns, and the guard then reads the count.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

use std::cell::Cell;
struct Report<'a>(&'a Cell<u32>);
impl Drop for Report<'_> {
    fn drop(&mut self) {
        println!("errors: {}", self.0.get());
    }
}
macro_rules! check {
    ($ok:expr, $errors:expr, $v:expr) => {
        if !$ok {
            $errors.set($errors.get() + 1);
            return Err($v);
        }
    };
}

#[unsugar::unsugar]
async fn f(ok: bool) -> Result<Loud, Loud> {
    let errors = Cell::new(0);
    let _report = Report(&errors);
    let request = Loud("request");
    pause().await;
    check!(ok, errors, request);
    Ok(request)
}

fn main() {
    run(f(false));
}
