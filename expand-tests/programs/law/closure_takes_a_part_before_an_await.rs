// The closure owns the part while the later operand awaits.
#![allow(unused, non_upper_case_globals)]

struct Pair {
    a: Loud,
    b: Loud,
}
fn call<R>(f: impl FnOnce() -> R, _: u8) {
    f();
}

#[unsugar::unsugar]
async fn pattern() {
    let pair = Pair { a: Loud("a"), b: Loud("b") };
    let _later = Loud("later");
    call(
        || {
            let Pair { a, .. } = pair;
        },
        later(0).await,
    );
    println!("{}", pair.b.0);
}

#[unsugar::unsugar]
async fn base() {
    let pair = Pair { a: Loud("a"), b: Loud("b") };
    let _later = Loud("later");
    call(|| Pair { b: Loud("new"), ..pair }, later(0).await);
    println!("{}", pair.b.0);
}

#[unsugar::unsugar]
async fn block() {
    let pair = (Loud("a"), Loud("b"));
    let _later = Loud("later");
    let _both = (
        async {
            let (a, _) = pair;
        },
        later(0).await,
    );
    println!("{}", pair.1.0);
}

fn main() {
    cancel(pattern(), 1);
    cancel(base(), 1);
    cancel(block(), 1);
}
