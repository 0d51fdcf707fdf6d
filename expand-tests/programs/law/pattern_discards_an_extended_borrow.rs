// `let` extends the temporary, though the pattern keeps no reference to it.
macro_rules! pair {
    () => {
        (1, &Loud("extended")) //~ error: temporary value dropped while borrowed
    };
}

#[unsugar::unsugar]
async fn first() -> u8 {
    let (n, _) = pair!();
    pause().await;
    n
}

macro_rules! beside {
    ($number:expr) => {
        ($number, &Loud("extended")) //~ error: temporary value dropped while borrowed
    };
}

#[unsugar::unsugar]
async fn awaited() -> u8 {
    let (n, _) = beside!(later(1).await);
    pause().await;
    n
}

fn main() {
    run(awaited());
    run(first());
}
