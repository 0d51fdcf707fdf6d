use std::future::ready;

use unsugar::unsugar;

#[unsugar]
pub async fn moved_in_an_earlier_state(text: String) -> usize {
    drop(text);
    ready(()).await;
    text.len() //~ error: E0382
}

#[unsugar]
pub async fn moved_in_the_same_state() -> usize {
    ready(()).await;
    let text = String::new();
    drop(text);
    text.len() //~ error: E0382
}

#[unsugar]
pub async fn borrowed_twice<T: Default>(mut list: Vec<T>) {
    let first = &mut list;
    ready(()).await;
    list.clear(); //~ error: E0499
    first.push(T::default());
}

pub struct Counter(Vec<u8>);

#[unsugar]
impl Counter {
    pub async fn not_mutable(&self) {
        ready(()).await;
        self.0.push(1); //~ error: E0596
    }
}

#[unsugar]
pub async fn receiver_that_waits_lacks_mut(list: Vec<u8>) {
    list.push(ready(1).await); //~ error: E0596
}
