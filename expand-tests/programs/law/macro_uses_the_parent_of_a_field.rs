macro_rules! outer {
    ($all:ident . $a:ident . $b:ident) => {
        std::hint::black_box(&$all.$a)
    };
}

#[allow(dead_code)]
struct In {
    x: Loud,
    y: Loud,
}

#[allow(dead_code)]
struct Out {
    inner: In,
    z: Loud,
}

#[unsugar::unsugar]
async fn f(all: Out) {
    pause().await;
    let job = || {
        outer!(all.inner.x); //~ error: cannot tell how this closure takes the variable apart
        drop(all.inner.x);
    };
    job();
    println!("after");
}

fn main() {
    run(f(Out { inner: In { x: Loud("x"), y: Loud("y") }, z: Loud("z") }));
}
