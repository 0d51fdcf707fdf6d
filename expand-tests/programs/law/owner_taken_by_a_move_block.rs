// The number is copied before the block takes the list.
#![allow(unused, non_snake_case)]

#[unsugar::unsugar]
async fn view() -> bool {
    let list = vec![7u64];
    let first = &list[0];
    *first
        == async move {
            println!("{list:?}");
            later(7).await
        }
        .await
}

fn main() {
    println!("view: {:?}", run(view()));
}
