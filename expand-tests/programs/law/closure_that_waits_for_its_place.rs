// It takes its variables only once the place is known.
#[unsugar::unsugar]
async fn assigns(first: Loud, _second: Loud) {
    let mut list = Vec::new();
    list[later(0).await] = move || drop(first); //~ error: cannot have this closure take its variables
}

fn main() { cancel(assigns(Loud("first"), Loud("second")), 1) }
