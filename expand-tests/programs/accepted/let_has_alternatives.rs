// `None` is a pattern here, and no variable.
#[unsugar::unsugar]
async fn either(value: Option<u8>) -> Option<u8> {
    let whole @ (Some(_) | None) = later(value).await;
    pause().await;
    whole
}

fn main() { println!("{:?} {:?}", run(either(None)), run(either(Some(1)))) }
