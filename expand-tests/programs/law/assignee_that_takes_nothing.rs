#[unsugar::unsugar]
async fn assigns(pair: (Loud, Loud)) {
    (..) = pair;
    pause().await;
    println!("end");
}

fn main() { run(assigns((Loud("first"), Loud("second")))) }
