macro_rules! both {
    ($length:expr, $value:expr) => {
        ($length.len(), $value)
    };
}

struct Text(String);

impl Text {
    fn len(&self) -> &str {
        &self.0
    }
}

#[unsugar::unsugar]
async fn length_that_borrows(text: Text) -> usize {
    let length = text.len(); //~ error: took this variable for a number, which holds no borrow
    pause().await;
    let (length, _text) = both!(length, text);
    length
}

fn main() {
    println!("{}", run(length_that_borrows(Text("text".into()))));
}
