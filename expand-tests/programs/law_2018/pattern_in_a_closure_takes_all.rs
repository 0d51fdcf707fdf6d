// The closure takes all of the pair, though it binds only a half.
#[unsugar::unsugar]
async fn halves(pair: (Loud, Loud)) {
    pause().await;
    let take = || {
        let (_first, _) = pair; //~ error: cannot move a field into a closure before edition 2021
    };
    take();
    println!("end");
}

fn main() {
    run(halves((Loud("first"), Loud("second"))));
}
