// The guard would read a stale copy of its field.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

use std::cell::Cell;
struct Report<'a>(&'a Cell<u32>);
impl Drop for Report<'_> {
    fn drop(&mut self) {
        println!("sent: {}", self.0.get());
    }
}
struct Job {
    sent: Cell<u32>,
    body: Loud,
}
macro_rules! finish {
    ($job:expr) => {{
        $job.sent.set(1);
        $job.body
    }};
}

#[unsugar::unsugar]
async fn f() -> Loud {
    let job = Job { sent: Cell::new(0), body: Loud("body") };
    let _report = Report(&job.sent);
    pause().await;
    return finish!(job); //~ error: cannot give this variable to a macro that borrows it or may leave some of it
}

fn main() {
    run(f());
}
