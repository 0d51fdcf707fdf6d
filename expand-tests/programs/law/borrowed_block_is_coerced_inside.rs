// The parameter's type reaches the block, whose `&&str` is copied before its owner drops.
fn length(text: &&str) -> usize {
    text.len()
}

#[unsugar::unsugar]
async fn measures() -> usize {
    let length = length(&{ let words = vec!["hello"]; pause().await; &words[0] });
    later(length).await
}

fn main() { println!("{}", run(measures())) }
