// The result of the call is borrowed in both ways.
#![allow(unused)]

enum Message {
    Text(String),
    Data(Vec<u8>),
}

fn next() -> Message {
    Message::Data(vec![])
}

#[unsugar::unsugar]
async fn f() -> usize {
    match next() {
        Message::Text(ref text) => later(text.len()).await,
        Message::Data(ref mut data) => {
            data.push(later(1).await);
            data.len()
        }
    }
}

fn main() {
    println!("{:?}", run(f()));
}
