macro_rules! tri {
    ($result:expr) => {
        match $result {
            Ok(it) => it,
            Err(error) => return Err(error),
        }
    };
}

#[unsugar::unsugar]
async fn first(pair: (Result<Loud, ()>, Loud)) -> Result<(), ()> {
    let _first = tri!(later(pair.0).await); //~ error: cannot let this macro move a variable
    later(pair.1).await;
    Ok(())
}

fn main() {
    run(first((Ok(Loud("first")), Loud("second")))).unwrap();
}
