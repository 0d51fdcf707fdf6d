// The element is read before a later operand changes or frees it. A `move` block takes what it only reads.
#![allow(unused, non_snake_case)]

#[unsugar::unsugar]
async fn element() -> bool {
    let list = vec![7u64];
    list[0]
        == async move {
            println!("{list:?}");
            later(7).await
        }
        .await
}

#[unsugar::unsugar]
async fn receiver() -> u64 {
    let list = vec![7u64];
    list[0].wrapping_add(
        async move {
            println!("{list:?}");
            later(7).await
        }
        .await,
    )
}

fn free(_: Vec<u64>) -> u64 {
    u64::MAX
}

#[unsugar::unsugar]
async fn after_the_await() -> u64 {
    let list = vec![7u64];
    list[0].clamp(later(0).await, free(list))
}

#[unsugar::unsugar]
async fn assigned(mut list: Vec<u64>) -> (u64, bool) {
    let larger = list[0].max({
        list[0] = 9;
        later(1).await
    });
    let is_same = list[0] == {
        list[0] = 2;
        later(9).await
    };
    (larger, is_same)
}

fn main() {
    println!("{:?}", run(assigned(vec![3])));
    println!("{}", run(after_the_await()));
    println!("element: {:?}", run(element()));
    println!("receiver: {:?}", run(receiver()));
}
