#![allow(unused_macros)]

mod library {
    macro_rules! number {
        () => {
            1
        };
    }
    pub(crate) use number;
}

macro_rules! outer {
    () => {
        number!()
    };
}

#[unsugar::unsugar]
async fn of_a_glob() -> u8 {
    use library::*;
    {
        macro_rules! number { //~ error: `number` is ambiguous
            () => {
                2
            };
        }
        pause().await;
    }
    outer!()
}

#[unsugar::unsugar]
async fn of_the_prelude() {
    fn helper() {
        println!("std's")
    }
    macro_rules! println { //~ error: `println` is ambiguous
        ($text:literal) => {
            std::println!("the body's")
        };
    }
    pause().await;
    helper();
}

fn main() {
    println!("{}", run(of_a_glob()));
    run(of_the_prelude());
}
