// The column is that of the parenthesis.
#![allow(unused_parens, clippy::double_parens)]
struct Inner { n: u8 }
struct Smart(Inner);

impl std::ops::Deref for Smart {
    type Target = Inner;
    #[track_caller]
    fn deref(&self) -> &Inner {
        println!("{}", std::panic::Location::caller());
        &self.0
    }
}

#[unsugar::unsugar]
async fn f(a: Smart) -> u8 {
    pause().await;
    let near = Smart(Inner { n: 2 });
    (a).n + ((near)).n + (Smart(Inner { n: 3 })).n
}

fn main() {
    run(f(Smart(Inner { n: 1 })));
}
