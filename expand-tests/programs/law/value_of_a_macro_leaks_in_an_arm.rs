struct Fragile;

impl Drop for Fragile {
    fn drop(&mut self) {
        panic!("dropped");
    }
}

macro_rules! first {
    ($pair:expr) => {
        (&Fragile, $pair.0).1
    };
}

#[unsugar::unsugar]
async fn f(case: u8) {
    let pair = (Loud("first"), Loud("second"));
    pause().await;
    match case {
        1 => first!(pair),
        _ => Loud("other"),
    };
    pause().await;
}

fn main() {
    print_panics();
    assert!(std::panic::catch_unwind(|| run(f(1))).is_err());
}
