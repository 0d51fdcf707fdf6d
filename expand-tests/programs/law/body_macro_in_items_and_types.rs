#![allow(unused_macros)]

macro_rules! number {
    () => {
        1
    };
}

macro_rules! word {
    () => {
        u8
    };
}

struct Point {
    x: u8,
}

#[unsugar::unsugar]
async fn hides_outer_namesakes() -> (u8, u8, usize) {
    macro_rules! number {
        () => {
            2
        };
    }
    macro_rules! word {
        () => {
            u64
        };
    }
    fn function() -> u8 {
        number!()
    }
    let stored: word!() = 1;
    pause().await;
    const CONSTANT: u8 = number!();
    (function(), CONSTANT, size_of_val(&stored))
}

#[unsugar::unsugar]
async fn names_a_field_like_a_variable(x: u8) -> u8 {
    macro_rules! point {
        () => {
            Point { x: x + 1 }
        };
    }
    pause().await;
    point!().x
}

fn main() {
    println!("{:?} {}", run(hides_outer_namesakes()), run(names_a_field_like_a_variable(1)));
}
