// Natively each `let` extends the macro's value.
macro_rules! same {
    ($value:expr) => {
        $value
    };
}

async fn fetch() -> (Loud, String) {
    later((Loud("fetched"), "a text on the heap".into())).await
}

#[unsugar::unsugar]
async fn in_a_tuple() {
    let both = (&same!(fetch().await), 1); //~ error: E0716
    println!("{}", later(both).await.0.1);
}

#[unsugar::unsugar]
async fn by_a_pattern() {
    let (_, text) = &same!(fetch().await); //~ error: E0716
    println!("{}", later(text).await);
}

#[unsugar::unsugar]
async fn with_a_type() {
    let text: &str = &same!(fetch().await).1; //~ error: E0716
    println!("{}", later(text).await);
}

fn main() {
    run(in_a_tuple());
    run(by_a_pattern());
    run(with_a_type());
}
