struct Pool {
    all: [Loud; 3],
}

#[unsugar::unsugar]
async fn f(take: bool) {
    let mut pool = Pool { all: [Loud("a"), Loud("b"), Loud("c")] }; //~ error: cannot keep the order in which rustc drops what is left of this array
    pause().await;
    if take {
        let [first, ..] = pool.all;
        drop(first);
    }
    pool.all = [Loud("x"), Loud("y"), Loud("z")];
    pause().await;
}

fn main() {
    run(f(false));
}
