macro_rules! both {
    ($first:ident, $second:ident) => {
        let $first = 1;
        let $second = 2;
    };
}

macro_rules! with_a_function {
    ($name:ident) => {
        fn number() -> u8 {
            2
        }
        let $name = 0;
    };
}

fn number() -> u8 {
    1
}

#[unsugar::unsugar]
async fn of_a_variable(old: u8) -> u8 {
    println!("{old}");
    both!(old, new); //~ error: E0597
    pause().await;
    old + new
}

#[unsugar::unsugar]
async fn of_an_item() -> u8 {
    with_a_function!(zero);
    pause().await;
    number() + zero //~ error: E0659
}

fn main() {
    println!("{} {} {}", run(of_a_variable(7)), run(of_an_item()), number());
}
