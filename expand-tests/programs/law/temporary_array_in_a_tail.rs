// No element is gone on the way to the `return`, so there it drops first to last.
#[unsugar::unsugar]
async fn chooses(is_early: bool) -> Option<Loud> {
    Some(match [Loud("first"), Loud("second")] {
        _ if is_early => return None,
        [_, second] => second,
    })
}

#[unsugar::unsugar]
async fn after_an_await(is_early: bool) -> Option<Loud> {
    let _kept = later(Loud("kept")).await;
    match [Loud("first"), Loud("second")] {
        _ if is_early => return None,
        [_, second] => Some(second),
    }
}

fn main() {
    for is_early in [true, false] {
        run(chooses(is_early));
        run(after_an_await(is_early));
    }
}
