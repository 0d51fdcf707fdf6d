#![allow(unused_macros)]

macro_rules! panic {
    ($($tokens:tt)*) => {
        println!("no panic")
    };
}

#[unsugar::unsugar(own(panic))]
async fn with_a_message() {
    assert!(later(false).await, concat!("a", "b"));
}

#[unsugar::unsugar(own(panic))]
async fn with_raw_names() {
    let (r#plain, r#type) = later((false, false)).await;
    assert!(r#plain || r#type);
}

fn main() {
    print_panics();
    let _ = std::panic::catch_unwind(|| run(with_a_message()));
    let _ = std::panic::catch_unwind(|| run(with_raw_names()));
}
