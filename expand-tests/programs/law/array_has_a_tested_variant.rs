// Where the test fails, rustc takes the contents of `Ok` to be gone, and drops the array in pieces.
#[unsugar::unsugar]
async fn tests() {
    let list: [Result<Loud, Loud>; 2] = [Err(Loud("first")), Ok(Loud("second"))]; //~ error: cannot keep the order in which rustc drops
    if let [Ok(first), _] = list {
        return println!("{}", later(first).await.0);
    }
    pause().await;
}

fn main() {
    run(tests());
}
