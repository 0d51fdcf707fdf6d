#[unsugar::unsugar]
async fn f(left: bool, right: bool) {
    let both = ([Loud("a"), Loud("b")], [Loud("x"), Loud("y")]); //~ error: cannot keep the order in which rustc drops what is left of this array
    pause().await;
    if left {
        let [first, _] = both.0;
        drop(first);
        return;
    }
    if right {
        let [first, _] = both.1;
        drop(first);
    }
}

fn main() {
    run(f(false, false));
}
