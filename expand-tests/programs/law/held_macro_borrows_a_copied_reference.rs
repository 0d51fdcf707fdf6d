use std::fmt::Debug;

macro_rules! erased {
    ($($it:expr),*) => {
        [$(&$it as &dyn Debug),*]
    };
}
macro_rules! after {
    ($gone:expr, $it:expr) => {{
        drop($gone);
        &$it as &dyn Debug
    }};
}

#[unsugar::unsugar]
async fn before_an_await(count: &mut u64, other: &mut u64) -> String {
    let mut all = Vec::new();
    all.push((erased!(count, other), later(1).await)); //~ error: cannot assign to value because it is borrowed
    pause().await;
    format!("{all:?}")
}

#[unsugar::unsugar]
async fn beside_a_move(count: &mut u64) -> String {
    let shown = {
        let text = String::from("text");
        pause().await;
        let shown = after!(text, count); //~ error: cannot assign to value because it is borrowed
        shown
    };
    pause().await;
    format!("{shown:?}")
}

fn main() {
    println!("{} {}", run(before_an_await(&mut 7, &mut 9)), run(beside_a_move(&mut 8)));
}
