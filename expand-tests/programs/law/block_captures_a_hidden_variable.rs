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

/// Unlike the standard one, this lets a block capture one field.
struct Pin {
    named: Loud,
    rest: Loud,
}

impl std::ops::Deref for Pin {
    type Target = Loud;

    fn deref(&self) -> &Loud {
        &self.rest
    }
}

#[unsugar::unsugar]
fn named_like_a_pointer(pin: Pin) -> impl Future<Output = ()> { //~ error: cannot tell what this block captures
    async move {
        let _named = &pin.named;
        pause().await;
    }
}

fn main() {
    run(declared_by_a_macro());
    run(named_like_a_pointer(Pin { named: Loud("named"), rest: Loud("rest") }));
}
