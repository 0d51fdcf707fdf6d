#![allow(unused_assignments)]

macro_rules! outer {
    () => {
        refill!() //~ error: cannot let another macro or an item call `refill!`
    };
}

#[unsugar::unsugar]
async fn after_a_move() {
    let mut value = Loud("old");
    macro_rules! refill {
        () => {
            value = Loud("new")
        };
    }
    pause().await;
    drop(value);
    outer!();
    pause().await;
}

fn main() {
    run(after_a_move());
}
