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

async fn advance(cursor: &mut &[u8]) -> usize {
    *cursor = &cursor[1..];
    later(0).await
}

#[unsugar::unsugar]
async fn behind_another_pointer() -> u8 {
    let mut bytes: &[u8] = &[1, 2, 3];
    let cursor = &mut bytes;
    cursor[advance(cursor).await] //~ error: cannot tell whether this pointer is followed before or after
}

async fn renew(cell: &std::cell::RefCell<&mut Box<[u64; 4]>>) -> usize {
    **cell.borrow_mut() = Box::new([7; 4]);
    later(0).await
}

#[unsugar::unsugar]
async fn through_a_cell() -> u64 {
    let mut boxed = Box::new([1; 4]);
    let cell = std::cell::RefCell::new(&mut boxed);
    let shared = &cell;
    boxed[renew(shared).await] //~ error: cannot tell whether this pointer is followed before or after
}

#[unsugar::unsugar]
async fn with_no_value_yet() -> u64 {
    let boxed: Box<[u64; 4]>;
    boxed[{ boxed = Box::new([3; 4]); later(0).await }] //~ error: cannot tell whether this pointer is followed before or after
}

fn main() {
    let numbers = (run(behind_another_pointer()), run(through_a_cell()), run(with_no_value_yet()));
    println!("{numbers:?}");
    println!("{} {:?}", run(by_a_future()), run(by_an_alias()));
}
