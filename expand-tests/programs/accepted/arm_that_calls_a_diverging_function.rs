// It says nothing of the type of the `match`.
#![allow(unused)]

fn fatal(message: String) -> ! {
    panic!("{message}")
}

#[unsugar::unsugar]
async fn f(config: Result<u8, String>) -> u8 {
    let value = match config {
        Ok(it) => later(it).await,
        Err(error) => fatal(error),
    };
    value
}

fn main() {
    println!("{:?}", run(f(Ok(1))));
}
