#![allow(unused_variables)]

macro_rules! function {
    ($name:ident) => {
        fn $name() -> u8 {
            2
        }
    };
}

#[unsugar::unsugar]
async fn calls(level: fn() -> u8) -> u8 {
    function!(level);
    pause().await;
    level() //~ error: E0308
}

fn main() {
    println!("{}", run(calls(|| 1)));
}
