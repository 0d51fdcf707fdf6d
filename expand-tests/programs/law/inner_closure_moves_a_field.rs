// The outer closure would have to take that field alone.
#[unsugar::unsugar]
async fn split(pair: (Loud, Loud)) {
    pause().await;
    let make = || move || drop(pair.0); //~ error: cannot tell how this closure takes the variable apart
    pause().await;
    make()();
}

fn main() {
    run(split((Loud("a"), Loud("b"))))
}
