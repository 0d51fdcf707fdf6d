// The condition is inside the `$element:expr`.
macro_rules! make {
    ($($element:expr),*) => {
        #[unsugar::unsugar]
        async fn f() -> usize {
            let all = [$($element),*];
            let _pair = ($($element),*, ());
            pause().await;
            all.len()
        }
    };
}

make!(#[cfg(any())] Loud("off"), Loud("on"));

fn main() {
    println!("{}", run(f()));
}
