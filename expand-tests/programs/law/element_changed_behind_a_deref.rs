// The element is read before its owner changes under another name.
#![allow(unused, non_upper_case_globals)]

struct Inner {
    items: Vec<u64>,
}
impl Inner {
    async fn bump(&mut self) -> u64 {
        self.items[0] += 1;
        later(7).await
    }
    async fn free(&mut self) -> u64 {
        self.items = Vec::new();
        later(0).await
    }
}
struct Outer {
    inner: Inner,
}
impl std::ops::Deref for Outer {
    type Target = Inner;
    fn deref(&self) -> &Inner {
        &self.inner
    }
}
fn outer() -> Outer {
    Outer { inner: Inner { items: vec![7] } }
}

#[unsugar::unsugar]
async fn compared() -> bool {
    let mut x = outer();
    x.items[0] == x.inner.bump().await
}

#[unsugar::unsugar]
async fn receiver() -> u64 {
    let mut x = outer();
    x.items[0].wrapping_add(x.inner.bump().await)
}

#[unsugar::unsugar]
async fn freed() -> u64 {
    let mut x = outer();
    x.items[0].wrapping_add(x.inner.free().await)
}

fn main() {
    println!("compared: {:?}", run(compared()));
    println!("receiver: {:?}", run(receiver()));
    println!("freed: {:?}", run(freed()));
}
