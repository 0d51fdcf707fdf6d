// The macro would name all of the copy from which the closure takes its fields.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

macro_rules! show {
    ($e:expr) => {
        println!("{}", $e.0)
    };
}
struct Three {
    a: Loud,
    b: Loud,
    c: Loud,
}

#[unsugar::unsugar]
async fn f() {
    let s = Three { a: Loud("a"), b: Loud("b"), c: Loud("c") };
    pause().await;
    let job = || {
        show!(s.a);
        drop(s.a);
        drop(s.b); //~ error: cannot tell in which order this closure drops what it moves
    };
    job();
    println!("end");
}

fn main() {
    run(f());
}
