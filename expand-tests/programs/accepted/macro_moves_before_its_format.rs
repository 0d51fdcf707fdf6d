// It moves its first argument, and only reads what it formats.
#![allow(unused)]

macro_rules! fail {
    ($error:expr, $($message:tt)*) => {{ println!($($message)*); return Err($error) }};
}

#[unsugar::unsugar]
async fn f(name: String, error: String) -> Result<usize, String> {
    let (a, b) = (name.to_uppercase(), error.to_uppercase());
    pause().await;
    if a == b {
        fail!(error, "bad {}", name);
    }
    pause().await;
    Ok(name.len())
}

fn main() {
    println!("{:?}", run(f("a".into(), "a".into())));
}
