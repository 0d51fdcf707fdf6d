// In place, each assignment would drop a value that is not there.
#[unsugar::unsugar]
async fn never_assigned() {
    let value;
    macro_rules! assign {
        () => {
            value = Loud("first") //~ error: may have no value yet
        };
    }
    pause().await;
    assign!();
    pause().await;
    println!("{}", value.0);
}

macro_rules! same {
    ($code:expr) => {
        $code
    };
}

#[unsugar::unsugar]
async fn by_a_macro_that_awaits(is_early: bool) {
    let mut value;
    if is_early {
        value = Loud("early");
        println!("{}", value.0);
    }
    same!({ value = later(Loud("late")).await }); //~ error: may have no value yet
    println!("{}", value.0);
}

fn main() {
    run(never_assigned());
    run(by_a_macro_that_awaits(false));
}
