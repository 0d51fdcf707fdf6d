// The `&mut` stays where an earlier borrow points.
#![allow(unused)]

fn show(text: &str) {
    println!("{text}");
}

#[unsugar::unsugar]
async fn f(text: &mut String) {
    let mut seen = Vec::new();
    let word = text.as_mut_str();
    seen.push(&word);
    (0..2).for_each(|_| show(word));
    later([8usize; 8]).await;
    println!("{}", seen[0].len());
}

fn main() {
    run(f(&mut "hello".to_string()));
}
