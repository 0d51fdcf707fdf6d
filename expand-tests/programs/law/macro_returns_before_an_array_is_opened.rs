// The return drops the array first to last, and a panic last to first. One guard would serve both.
macro_rules! give_up {
    ($value:expr) => {
        if std::hint::black_box(true) {
            drop($value);
            return None;
        }
    };
}

#[unsugar::unsugar]
async fn f(given: Loud, pair: [Loud; 2]) -> Option<Loud> { //~ error: cannot keep the order in which rustc drops what is left of this array
    give_up!(given);
    Some(match pair {
        [_, second] => later(second).await,
    })
}

fn main() {
    run(async { drop(f(Loud("given"), [Loud("first"), Loud("second")]).await) });
}
