#![allow(unused_macros)]

#[derive(Debug)]
struct Located;

impl PartialEq for Located {
    #[track_caller]
    fn eq(&self, _: &Self) -> bool {
        println!("{}", std::panic::Location::caller());
        true
    }
}

#[unsugar::unsugar]
async fn compares() {
    assert_eq!(Located, Located, "{:?}", pause().await);
}

#[unsugar::unsugar]
async fn has_its_own_panic() {
    macro_rules! panic {
        ($($tokens:tt)*) => {
            println!("the body's")
        };
    }
    pause().await;
    assert!(1 > 2, concat!("a", "b"));
}

fn main() {
    print_panics();
    run(compares());
    println!("{}", std::panic::catch_unwind(|| run(has_its_own_panic())).is_ok());
}
