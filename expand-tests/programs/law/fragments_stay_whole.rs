#![allow(dead_code)]

struct Both {
    get: fn() -> u8,
}

impl Both {
    fn get(&self) -> u8 {
        2
    }
}

struct Pair<'a>(&'a Loud, u8);

macro_rules! define {
    ($sum:expr, $both:ident, $field:expr, $condition:expr) => {
        #[unsugar::unsugar]
        async fn has_fragments() {
            pause().await;
            let $both = Both { get: || 1 };
            println!("{}", if true { 12 } else { 0 } / $sum);
            println!("{}", $field());
            if let false = $condition {
                println!("matched");
            }
        }
    };
}

define!(1 + 2, both, both.get, true && false);

#[unsugar::unsugar]
async fn has_a_constructor_in_parentheses() {
    let pair = (Pair)(&Loud("extended"), later(1).await);
    pause().await;
    println!("{}", pair.0.0);
}

fn main() {
    run(has_fragments());
    run(has_a_constructor_in_parentheses());
}
