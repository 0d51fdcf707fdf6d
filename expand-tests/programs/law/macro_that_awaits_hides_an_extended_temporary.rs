// Natively each guard lasts to the end of the function, though only its address is kept.
macro_rules! address {
    ($guard:expr) => {
        &$guard as *const Loud as usize
    };
}

macro_rules! pair {
    ($guard:expr, $other:expr) => {
        (&$guard as *const Loud, $other)
    };
}

#[unsugar::unsugar]
async fn awaited() {
    let at = address!(later(Loud("awaited")).await); //~ error: cannot keep a temporary that `let` extends
    println!("{}", at > 0);
}

#[unsugar::unsugar]
async fn before_an_await() {
    let (_, n) = pair!(Loud("early"), later(1).await); //~ error: cannot keep a temporary that `let` extends
    println!("{n}");
}

fn main() {
    run(awaited());
    run(before_an_await());
}
