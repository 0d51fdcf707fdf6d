struct Client;

#[unsugar::unsugar]
#[rustfmt::skip::macros(vec)]
#[clippy::version = "1.0.0"]
#[rust_analyzer::completions(ignore_flyimport)]
async fn free() -> u8 {
    later(1).await
}

#[unsugar::unsugar]
#[clippy::version = "1.0.0"]
impl Client {
    #[cfg_attr(all(), clippy::version = "1.0.0")]
    async fn method(&self) -> u8 {
        later(2).await
    }
}

fn main() {
    println!("{} {}", run(free()), run(Client.method()));
}
