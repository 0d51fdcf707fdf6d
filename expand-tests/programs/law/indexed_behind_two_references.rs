// The inner reference is read before the index.
#![allow(unused, non_snake_case)]

#[unsugar::unsugar]
async fn indexed() -> String {
    let (a, b) = (vec![1], vec![2]);
    let mut r = &a;
    let view = &r;
    view[{ //~ error: cannot keep what a `Deref` gives here across the await
        r = &b;
        later(0).await
    }]
    .to_string()
}

fn main() {
    println!("indexed: {:?}", run(indexed()));
}
