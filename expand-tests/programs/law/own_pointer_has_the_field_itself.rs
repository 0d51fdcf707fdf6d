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
fn argument(it: Arc<Loud>) -> impl Future<Output = ()> { //~ error: E0525
    async move { println!("{}", later(it.value.0).await) }
}

impl Arc<Loud> {
    #[unsugar::unsugar]
    fn receiver(self: Arc<Loud>) -> impl Future<Output = ()> { //~ error: E0525
        async move { println!("{}", later(&self.value).await.0) }
    }
}

fn main() {
    run(argument(Arc { value: Loud("argument"), _rest: Silent }));
    run(Arc { value: Loud("receiver"), _rest: Silent }.receiver());
}
