// The tuple is made after its temporary, and so drops first.
#![allow(unused, non_snake_case)]

#[unsugar::unsugar]
async fn list() -> [(Loud, &'static str); 2] {
    [(Loud("b"), &*Loud("a").0), (later(Loud("c")).await, "")]
}

fn main() {
    cancel(list(), 1);
}
