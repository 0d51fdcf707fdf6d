#[derive(Clone, Copy)]
struct Count(usize);

impl Count {
    fn plus(self, more: usize, measure: impl Fn(String) -> usize) -> usize {
        self.0 + more + measure(String::new())
    }
}

struct Inner {
    count: Count,
}

struct Smart(Inner);

impl std::ops::Deref for Smart {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.0
    }
}

async fn change(inner: &mut Inner) -> usize {
    inner.count = Count(100);
    later(0).await
}

#[unsugar::unsugar]
async fn total() -> usize {
    let mut smart = Smart(Inner { count: Count(1) });
    smart.count.plus(change(&mut smart.0).await, |it| it.len()) //~ error: cannot keep what a `Deref` gives here across the await
}

fn main() {
    println!("{}", run(total()));
}
