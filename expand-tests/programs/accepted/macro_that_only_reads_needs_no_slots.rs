macro_rules! doubled {
    ($list:expr) => {
        $list.iter().map(|it| it * 2)
    };
}

macro_rules! take {
    ($place:expr) => {
        Some($place)
    };
}

macro_rules! name {
    () => {
        &String::from("name")
    };
}

macro_rules! verify {
    ($test:expr, $value:expr) => {
        assert!($test, "{}", $value.0)
    };
}

async fn sum(numbers: impl Iterator<Item = u8>, more: u8) -> u8 {
    later(numbers.sum::<u8>() + more).await
}

#[unsugar::unsugar]
async fn making_a_closure(list: Vec<u8>) -> u8 {
    sum(doubled!(list), later(1).await).await
}

#[unsugar::unsugar]
async fn after_a_partial_move(context: Loud) -> (Option<Loud>, Loud) {
    let pair = later((Loud("first"), Loud("second"))).await;
    let first = take!(pair.0);
    verify!(first.is_some(), context);
    (first, pair.1)
}

#[unsugar::unsugar]
async fn after_an_extension(context: Loud) -> usize {
    pause().await;
    let name = name!();
    verify!(!name.is_empty(), context);
    name.len()
}

fn main() {
    println!("{}", run(making_a_closure(vec![1, 2])));
    run(after_a_partial_move(Loud("context")));
    println!("{}", run(after_an_extension(Loud("context"))));
}
