// Natively the `if let` is the tail, and its temporary outlives the variable.
#![allow(unnameable_test_items)]

macro_rules! debug {
    ($text:expr) => {
        #[cfg(any())] //~ error: removing an expression is not supported
        {
            println!($text)
        }
    };
}

#[unsugar::unsugar]
async fn before_a_macro() {
    let _variable = Loud("variable");
    if let 9 = Loud("temporary").0.len() {
        pause().await
    }
    debug!("done")
}

#[unsugar::unsugar]
async fn before_a_test() {
    let _variable = Loud("variable");
    if let 9 = Loud("temporary").0.len() {
        pause().await
    }
    #[test] //~ error: cannot tell whether this item stays
    fn check() {}
}

fn main() {
    run(before_a_macro());
    run(before_a_test());
}
