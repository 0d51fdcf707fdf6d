// rustc declares `_second` before `_first`.
#[unsugar::unsugar]
async fn binds_both() {
    let pair: (Option<Result<_, Loud>>, Result<_, Loud>) =
        (Some(Ok(Loud("first"))), Ok(Loud("second")));
    if let (Some(Ok(_first) | Err(_first)), Ok(_second) | Err(_second)) = pair { //~ error: cannot tell in which order rustc drops what these alternatives bind
        pause().await;
    }
}

fn main() {
    run(binds_both());
}
