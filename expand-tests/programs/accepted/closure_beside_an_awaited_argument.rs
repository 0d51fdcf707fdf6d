#[unsugar::unsugar]
async fn shout(name: Option<String>, words: Vec<String>) -> (String, usize) {
    let name = name.map_or(later(String::new()).await, |it| it.to_uppercase());
    (name, words.iter().fold(later(0).await, |sum, word| sum + word.len()))
}

fn main() {
    println!("{:?}", run(shout(Some("name".into()), vec!["word".into()])));
}
