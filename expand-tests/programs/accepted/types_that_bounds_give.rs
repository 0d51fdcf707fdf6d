#![deny(single_use_lifetimes)]

use std::num::ParseIntError;

#[unsugar::unsugar]
async fn parsed(text: &str) -> impl Iterator<Item = Result<u8, ParseIntError>> {
    let words = later(Vec::from_iter(text.split(' ').map(String::from))).await;
    words.into_iter().map(|word| Ok(word.parse()?))
}

#[unsugar::unsugar]
async fn nothing<T: Clone>(_: T) -> Option<impl Iterator<Item = T> + Clone> {
    pause().await;
    Some(std::iter::empty())
}

fn apply(function: impl Fn(&str) -> usize, number: usize) -> usize {
    function("text") + number
}

#[unsugar::unsugar]
async fn closure_before_an_await(extra: String) -> usize {
    let sum = apply(|text| text.len(), later(1).await);
    apply(|text| text.len() + extra.len(), later(sum).await) + extra.len()
}

macro_rules! or_continue {
    ($option:expr) => { match $option { Some(it) => it, None => continue } };
}

struct Note(Option<String>);

#[unsugar::unsugar]
impl Note {
    async fn borrows_in_each_round<'a>(&mut self, result: &'a str) -> &'a str {
        for letter in ['a', 'b'] {
            let text = or_continue!(self.0.as_mut());
            text.push(later(letter).await);
        }
        result
    }
}

fn main() {
    println!("{:?}", Vec::from_iter(run(parsed("1 x"))));
    println!("{:?}", run(nothing(1_u8)).map(Iterator::count));
    println!("{}", run(closure_before_an_await("extra".into())));
    let mut note = Note(Some(String::new()));
    println!("{} {:?}", run(note.borrows_in_each_round("done")), note.0);
}
