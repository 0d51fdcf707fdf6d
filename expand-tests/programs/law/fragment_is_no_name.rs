// A name that has come as `$value:expr` matches no rule for an `ident`.
macro_rules! kind {
    ($name:ident) => {
        "ident"
    };
    ($value:expr) => {
        "expr"
    };
}

macro_rules! define {
    ($name:ident, $value:expr) => {
        #[unsugar::unsugar]
        async fn matched(mut $name: u8) {
            let before = kind!($value);
            $name += later(1).await;
            println!("{before} {} {} {}", kind!($value), kind!($name), later(kind!($value)).await);
            println!("{}", $name);
        }
    };
}

define!(number, number);

fn main() {
    run(matched(1))
}
