// Only the types tell whether rustc follows the pointer before that operand or after it.
#![allow(unused_assignments)]

async fn renew(boxed: &mut Box<[u8; 1]>) -> usize {
    *boxed = Box::new([2]);
    later(0).await
}

#[unsugar::unsugar]
async fn index_of_a_box(mut boxed: Box<[u8; 1]>) -> u8 {
    boxed[renew(&mut boxed).await] //~ error: cannot tell whether this pointer is followed before or after
}

#[unsugar::unsugar]
async fn index_of_a_reference(mut list: &[u8; 1]) -> u8 {
    list[{ list = &[2]; later(0).await }] //~ error: cannot tell whether this pointer is followed before or after
}

fn main() {
    println!("{} {}", run(index_of_a_box(Box::new([1]))), run(index_of_a_reference(&[1])));
}
