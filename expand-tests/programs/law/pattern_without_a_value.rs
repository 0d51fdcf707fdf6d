// Its variables drop in the order of the bindings, whatever the fields are called.
#![allow(unused)]

struct Three {
    a: Loud,
    b: Loud,
    c: Loud,
}

#[unsugar::unsugar]
async fn f() {
    let Three { a: c, b, c: a }: Three;
    (a, b, c) = (Loud("a"), Loud("b"), Loud("c"));
    pause().await;
}

fn main() {
    run(f());
}
