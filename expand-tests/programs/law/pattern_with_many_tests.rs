#[rustfmt::skip]
#[unsugar::unsugar]
async fn takes_nine() {
    let one = || Some(Loud("part"));
    let all = (one(), one(), one(), one(), one(), one(), one(), one(), one(), Loud("rest"));
    if let (Some(_a), Some(_b), Some(_c), Some(_d), Some(_e), Some(_f), Some(_g), Some(_h), Some(_i), _) = all {} //~ error: cannot follow what a pattern with so many tests or alternatives moves
    pause().await;
}

fn main() {
    run(takes_nine());
}
