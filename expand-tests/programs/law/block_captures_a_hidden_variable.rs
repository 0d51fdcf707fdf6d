use std::future::Future;

macro_rules! declare {
    ($name:ident) => { let $name = 7_u64; };
}

#[unsugar::unsugar]
fn declared_by_a_macro() -> impl Future<Output = ()> {
    declare!(number);
    async move { //~ error: cannot tell what this block captures
        pause().await;
        println!("{number}");
    }
}

fn main() {
    run(declared_by_a_macro());
}
