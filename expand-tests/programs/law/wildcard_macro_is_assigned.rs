// The macro is a pattern, which leaves the value where it is.
#![allow(unused, non_upper_case_globals)]

macro_rules! ignored {
    () => {
        _ //~ error: in expressions, `_` can only be used on the left-hand side of an assignment
    };
}

#[unsugar::unsugar]
async fn f() {
    let x = Loud("x");
    pause().await;
    ignored!() = x;
    println!("after");
}

#[unsugar::unsugar]
async fn g() {
    let x = (Loud("x"), Loud("y"));
    let b;
    pause().await;
    (ignored!(), b) = x;
    println!("after");
}

fn main() {
    run(f());
    run(g());
}
