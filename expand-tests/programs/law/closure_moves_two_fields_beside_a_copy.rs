// The inner closure would name all of the copy from which the outer one takes its fields.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

struct Three {
    a: (Loud, u8),
    b: Loud,
    c: Loud,
}

#[unsugar::unsugar]
async fn f() {
    let s = Three { a: (Loud("a"), 1), b: Loud("b"), c: Loud("c") };
    pause().await;
    let job = || {
        let get = move || s.a.1;
        println!("{}", get());
        drop(s.a);
        drop(s.b); //~ error: cannot tell in which order this closure drops what it moves
    };
    job();
    println!("end");
}

fn main() {
    run(f());
}
