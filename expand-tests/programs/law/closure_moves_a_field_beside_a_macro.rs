// Only rustc knows which fields the macro uses, and so whether the closure takes the others.
macro_rules! show {
    ($value:expr) => {
        println!("{}", $value)
    };
}

#[unsugar::unsugar]
async fn another_field(all: (u8, Loud, Loud)) {
    pause().await;
    let make = || {
        show!(all.0); //~ error: cannot tell how this closure takes the variable apart
        drop(all.1);
    };
    make();
    pause().await;
}

fn main() {
    run(another_field((1, Loud("moved"), Loud("left"))))
}
