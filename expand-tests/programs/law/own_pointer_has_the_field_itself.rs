use std::future::Future;

struct Silent;

impl Drop for Silent {
    fn drop(&mut self) {
        println!("drop the rest");
    }
}

struct Arc<T> {
    value: T,
    _rest: Silent,
}

impl<T> std::ops::Deref for Arc<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

#[unsugar::unsugar]
fn argument(it: Arc<Loud>) -> impl Future<Output = ()> { //~ error: a type of yours has the name of a pointer
    async move { println!("{}", later(it.value.0).await) }
}

impl Arc<Loud> {
    #[unsugar::unsugar]
    fn receiver(self: Arc<Loud>) -> impl Future<Output = ()> { //~ error: a type of yours has the name of a pointer
        async move { println!("{}", later(&self.value).await.0) }
    }
}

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
fn with_a_larger_rest(pin: Pin) -> impl Future<Output = ()> { //~ error: a type of yours has the name of a pointer
    async move {
        let _named = &pin.named;
        pause().await;
    }
}

fn main() {
    run(with_a_larger_rest(Pin { named: Loud("named"), rest: Loud("rest") }));
    run(argument(Arc { value: Loud("argument"), _rest: Silent }));
    run(Arc { value: Loud("receiver"), _rest: Silent }.receiver());
}
