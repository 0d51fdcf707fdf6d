// The bounds of the output give each closure its signature.
use std::future::Future;
use std::pin::Pin;

#[unsugar::unsugar]
fn handler() -> impl Fn(u8) -> Pin<Box<dyn Future<Output = u8>>> {
    |number| Box::pin(async move { later(number).await + 1 })
}

#[unsugar::unsugar]
fn measure(extra: usize) -> impl Fn(&str) -> usize {
    let extra = run(async move { later(extra).await });
    move |text| text.len() + extra
}

fn main() {
    println!("{} {}", run(handler()(1)), measure(1)("ab"));
}
