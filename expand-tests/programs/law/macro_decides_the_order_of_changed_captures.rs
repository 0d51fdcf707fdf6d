// These may be `Copy`, and changed, so no `move` closure can stand for this one.
macro_rules! note {
    ($($words:tt)*) => {
        ()
    };
}

#[unsugar::unsugar]
async fn silent(mut a: Loud, b: Loud) {
    pause().await;
    let _job = || {
        note!("{}", b.0); //~ error: cannot tell in which order this closure drops what it moves
        a.0 = "changed";
        drop(a);
        drop(b);
    };
}

fn main() {
    run(silent(Loud("a"), Loud("b")))
}
