use std::pin::Pin;

type Task<'a, T> = Pin<Box<dyn std::future::Future<Output = T> + 'a>>;

#[unsugar::unsugar]
async fn stripper() -> impl Fn(&str) -> &str {
    let length = later(1).await;
    move |text| &text[length..]
}

#[unsugar::unsugar]
async fn handler() -> impl Fn(u8) -> Task<'static, u8> {
    pause().await;
    |byte| Box::pin(later(byte))
}

fn main() {
    println!("{}", run(stripper())("ab"));
    println!("{}", run(run(handler())(1)));
}
