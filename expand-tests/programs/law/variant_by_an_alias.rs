// `let` extends no temporary through it.
#![allow(dead_code)]

enum Holder<'a> {
    One(&'a Loud),
}

type Alias<'a> = Holder<'a>;

#[unsugar::unsugar]
async fn constructs() {
    let _holder = Alias::One(&Loud("temporary")); //~ error: unresolved import `Alias`
    pause().await;
}

fn main() {
    run(constructs());
}
