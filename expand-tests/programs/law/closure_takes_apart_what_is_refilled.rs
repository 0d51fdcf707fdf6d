// The closure takes only the fields, so that one of them can be filled again.
fn give_up() -> ! { panic!() }

#[unsugar::unsugar]
async fn refills(goes_on: bool) {
    let mut pair = (Loud("a"), Loud("b"));
    let take = || { let (_a, _b) = pair; }; //~ error: cannot tell how much of this variable
    take();
    pause().await;
    if goes_on { pair.1 = Loud("new") } else { give_up() }
    println!("{}", pair.1.0);
}

fn main() { run(refills(true)) }
