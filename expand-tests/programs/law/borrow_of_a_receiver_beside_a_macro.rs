use std::fmt::Debug;

trait AsDebug: Debug + Sized {
    fn as_debug(&self) -> &dyn Debug {
        self
    }
}

impl<T: Debug> AsDebug for T {}

/// Takes the room of whatever has ended.
async fn big() {
    let filler = [0x41_u64; 40];
    pause().await;
    std::hint::black_box(&filler);
}

macro_rules! two {
    () => {
        2
    };
}
macro_rules! pick {
    ($list:expr) => {{
        $list.reserve(1);
        &mut $list
    }};
}

#[unsugar::unsugar]
async fn in_a_held_block(name: &str) -> String {
    let mut all = Vec::new();
    all.push(later((name.as_debug(), two!())).await);
    big().await;
    format!("{all:?}")
}

#[unsugar::unsugar]
async fn through_a_lent_list(name: &str) -> String {
    let mut all = Vec::new();
    pause().await;
    {
        let list = pick!(all);
        list.push(name.as_debug());
    }
    big().await;
    format!("{all:?}")
}

macro_rules! erased {
    ($it:expr) => {
        &$it as &dyn Debug
    };
}

#[unsugar::unsugar]
async fn of_a_unique_reference(count: &mut u64) -> String {
    let mut all = Vec::new();
    all.push((erased!(count), later(1).await));
    big().await;
    format!("{all:?}")
}

fn main() {
    println!("{}", run(of_a_unique_reference(&mut 7)));
    println!("{} {}", run(in_a_held_block("first")), run(through_a_lent_list("second")));
}
