use std::future::Future;

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        println!("drop guard");
    }
}

struct Pair {
    first: Loud,
    second: Loud,
}

struct Smart {
    own: Loud,
    _rest: Guard,
}

impl std::ops::Deref for Smart {
    type Target = ();

    fn deref(&self) -> &() {
        &()
    }
}

macro_rules! ignore {
    ($value:ident) => {
        ()
    };
}

#[unsugar::unsugar]
fn inner_field(all: ((Loud, Guard), Loud)) -> impl Future<Output = ()> {
    async move { //~ error: cannot tell how this block captures its variables
        later(&all.0.0).await;
    }
}

#[unsugar::unsugar]
fn own_field_of_a_pointer(smart: Smart) -> impl Future<Output = ()> {
    async move { //~ error: cannot tell how this block captures its variables
        later(&smart.own).await;
    }
}

#[unsugar::unsugar]
fn ignored_by_a_macro(_guard: Guard) -> impl Future<Output = ()> {
    async move { //~ error: cannot tell how this block captures its variables
        ignore!(_guard);
        pause().await;
    }
}

#[unsugar::unsugar]
fn in_the_order_of_the_struct(pair: Pair) -> impl Future<Output = ()> {
    async move {
        later((&pair.second, &pair.first)).await; //~ error: cannot tell in which order the block drops these fields
    }
}

#[unsugar::unsugar]
fn ignored_by_a_pattern(boxed: Box<Loud>) -> impl Future<Output = ()> {
    async move { //~ error: cannot tell how this block captures its variables
        let _ = *boxed;
        pause().await;
    }
}

fn main() {
    run(inner_field(((Loud("0"), Guard), Loud("1"))));
    run(own_field_of_a_pointer(Smart { own: Loud("own"), _rest: Guard }));
    run(ignored_by_a_macro(Guard));
    run(in_the_order_of_the_struct(Pair { first: Loud("first"), second: Loud("second") }));
    run(ignored_by_a_pattern(Box::new(Loud("boxed"))));
}
