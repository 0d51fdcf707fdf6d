// rustc binds the elements after `..` last to first, unless there is no value.
#![allow(unused, non_snake_case)]

#[unsugar::unsugar]
async fn suffix() {
    let [.., b, c] = [Loud("a"), Loud("b"), Loud("c")];
    later(0).await;
}

#[unsugar::unsugar]
async fn declared() {
    let [.., b, c]: [Loud; 3];
    (b, c) = (Loud("b"), Loud("c"));
    pause().await;
}

#[unsugar::unsugar]
async fn matched(array: [Loud; 4]) {
    match array {
        [a, rest @ .., c, d] => pause().await,
    }
}

fn main() {
    run(declared());
    run(matched(["a", "b", "c", "d"].map(Loud)));
    println!("suffix: {:?}", run(suffix()));
}
