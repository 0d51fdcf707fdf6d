use std::future::Future;

trait Wait: Future + Sized {
    fn wait(self) -> Self::Output {
        run(Box::pin(self))
    }
}

impl<F: Future> Wait for F {}

struct Number(u64);

impl Number {
    fn value(&self) -> u64 {
        self.0
    }

    #[unsugar::unsugar]
    fn get(&self) -> u64 {
        async { later(&self).await }.wait().value() //~ error: E0515
    }
}

#[unsugar::unsugar]
fn count(mut count: u8) -> u8 {
    async { count += later(1).await }.wait().then(count) //~ error: E0515
}

#[unsugar::unsugar]
fn is_empty(value: Loud) -> bool {
    async { later(&value).await.0.is_empty() }.wait() //~ error: E0515
}

trait Then: Sized {
    fn then(self, value: u8) -> u8 {
        value
    }
}

impl Then for () {}

fn main() {
    println!("{} {} {}", Number(42).get(), count(1), is_empty(Loud("value")));
}
