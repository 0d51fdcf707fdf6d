// `number` lies behind the room for the macro's block, which is larger than that block.
fn failure<T>(_: T) -> Loud {
    Loud("failure")
}

macro_rules! may_fail {
    ($value:expr) => {
        if std::env::args().count() > 1 {
            return Err(failure($value));
        }
    };
}

#[unsugar::unsugar]
async fn goes_on(kept: (Loud, Loud), pair: (Loud, Loud), number: &u8) -> Result<Loud, Loud> {
    may_fail!(pair);
    let ones = number.count_ones();
    pause().await;
    println!("{ones}");
    Ok(later(kept.0).await)
}

fn main() {
    let _ = run(goes_on((Loud("a"), Loud("b")), (Loud("c"), Loud("d")), &7));
}
