// In the machine, the inner macro is in scope from the start.
macro_rules! number {
    () => {
        1
    };
}

macro_rules! calls_number {
    () => {
        number!()
    };
}

#[unsugar::unsugar]
async fn before_its_definition() -> (u8, u8) {
    let outer = calls_number!();
    macro_rules! number { //~ error: E0659
        () => {
            2
        };
    }
    pause().await;
    (outer, number!())
}

fn main() {
    println!("{:?}", run(before_its_definition()));
}
