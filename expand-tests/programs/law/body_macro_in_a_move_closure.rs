// Each closure would take the slot, and so see later changes.
macro_rules! closure {
    ($body:expr) => {
        move || $body
    };
}

#[unsugar::unsugar]
async fn in_its_rules() -> u32 {
    let mut count = 1;
    macro_rules! reader {
        () => {
            move || count //~ error: cannot let a `move` closure in these rules
        };
    }
    pause().await;
    let read = reader!();
    count += 1;
    read() + count
}

#[unsugar::unsugar]
async fn around_its_call() -> u32 { //~ error: pass_the_variable_to_the_macro
    let mut count = 1;
    macro_rules! count {
        () => {
            count
        };
    }
    pause().await;
    let read = closure!(count!());
    count += 1;
    read() + count
}

fn main() {
    println!("{} {}", run(in_its_rules()), run(around_its_call()));
}
