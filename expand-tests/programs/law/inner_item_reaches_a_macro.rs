// Each macro stands outside the block that awaits, and means the outer name.
#![allow(dead_code)]

type Number = u8;

fn level() -> u8 {
    1
}

macro_rules! hidden {
    () => {
        level()
    };
}

macro_rules! number {
    () => {
        Number
    };
}

#[unsugar::unsugar]
async fn in_a_closure() -> u8 {
    {
        fn level() -> u8 { //~ error: E0659
            2
        }
        pause().await;
    }
    (|| hidden!())()
}

#[unsugar::unsugar]
async fn as_a_type() {
    {
        type Number = u64; //~ error: E0659
        pause().await;
    }
    let all: number!() = !0;
    println!("{all}");
}

fn main() {
    println!("{}", run(in_a_closure()));
    run(as_a_type());
}
