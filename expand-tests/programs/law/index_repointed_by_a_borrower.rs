// rustc follows each pointer only after the index, which replaces it under another name.
struct Table {
    slots: Box<[u64]>,
}

impl Table {
    async fn grow(&mut self) -> usize {
        pause().await;
        self.slots = Box::new([2; 8]);
        0
    }
}

#[unsugar::unsugar]
async fn by_a_future() -> u64 {
    let mut table = Table { slots: Box::new([1; 4]) };
    let growing = table.grow();
    table.slots[growing.await] //~ error: cannot tell whether this pointer is followed before or after
}

#[unsugar::unsugar]
async fn by_an_alias() -> ([u64; 1], [u64; 1]) {
    let (mut first, mut second) = ([1], [2]);
    let mut slice: &mut [u64] = &mut first;
    let alias = &mut slice;
    slice[{ *alias = &mut second; later(0).await }] = 7; //~ error: cannot tell whether this pointer is followed before or after
    (first, second)
}

fn main() {
    println!("{} {:?}", run(by_a_future()), run(by_an_alias()));
}
