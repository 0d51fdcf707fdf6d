use std::fmt::Write;

fn next(_: impl Sized) {
    println!("next")
}

#[unsugar::unsugar]
async fn writes(number: u64) {
    let mut text = String::new();
    macro_rules! append {
        ($text:expr) => {
            write!($text, "{number} {}", Loud("argument").0)
        };
    }
    pause().await;
    next(append!(text));
}

#[unsugar::unsugar]
async fn lists(number: u64) {
    macro_rules! list {
        () => {
            vec![format!("{number}"), Loud("element").0.to_string()]
        };
    }
    pause().await;
    next(list!());
}

fn main() {
    run(writes(7));
    run(lists(7));
}
