#![allow(unused_assignments)]

#[unsugar::unsugar]
async fn in_a_condition(number: u32) -> u32 {
    macro_rules! small {
        ($value:expr) => {
            if let number @ 1..=9 = $value { number } else { 0 } //~ error: cannot tell whether these rules mean the variable of this name
        };
    }
    pause().await;
    small!(5) + number
}

#[unsugar::unsugar]
async fn defines_another() {
    let mut value = Box::new(Loud("first"));
    macro_rules! define {
        () => {
            macro_rules! refill {
                () => {
                    value = Box::new(Loud("second")) //~ error: cannot tell whether these rules mean the variable of this name
                };
            }
        };
    }
    pause().await;
    define!();
    drop(value);
    refill!();
}

fn main() {
    println!("{}", run(in_a_condition(100)));
    run(defines_another());
}
