// Natively the expected type reaches each block, whose `&&str` is copied before its owner drops.
use std::convert::identity;

async fn show(text: &&str) {
    println!("{}", later(text).await);
}

#[unsugar::unsugar]
async fn through_a_generic_call() {
    let pair: (&str, u8) = (identity({ let words = vec!["hello"]; pause().await; &words[0] }), later(1).await); //~ error: cannot run a `Deref`
    let mut lines = [String::new()];
    lines[pair.1 as usize - 1] += identity({ let words = vec!["hello"]; pause().await; &words[0] }); //~ error: cannot run a `Deref`
    println!("{pair:?} {lines:?}");
}

#[unsugar::unsugar]
async fn through_a_borrow() {
    let pair: (&&str, u8) = (&{ let words = vec!["hello"]; pause().await; &words[0] }, later(1).await); //~ error: cannot run a `Deref`
    show(&identity({ let words = vec!["hello"]; pause().await; &words[0] })).await; //~ error: cannot run a `Deref`
    show(&mut { let words = vec!["hello"]; pause().await; &words[0] }).await; //~ error: cannot run a `Deref`
    println!("{pair:?}");
}

fn main() {
    run(through_a_generic_call());
    run(through_a_borrow());
}
