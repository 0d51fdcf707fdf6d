// A `return` decides the order in which an array with a hole drops.
macro_rules! debug {
    ($($tokens:tt)*) => {
        println!($($tokens)*)
    };
}

#[unsugar::unsugar]
async fn in_its_arguments(takes: bool) -> Option<()> {
    let array = [Loud("a"), Loud("b"), Loud("c")];
    pause().await;
    if takes {
        let [_first, _, _] = array;
        std::hint::black_box(0);
    }
    debug!("{}", None::<u8>?);
    pause().await;
    None
}

fn main() {
    run(in_its_arguments(false));
    run(in_its_arguments(true));
}
