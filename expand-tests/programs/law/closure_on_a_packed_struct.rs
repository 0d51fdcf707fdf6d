#![allow(dead_code)]

struct Tag(u8);

impl Drop for Tag {
    fn drop(&mut self) {
        println!("drop {}", self.0)
    }
}

// A closure takes such a struct whole.
#[repr(packed)]
struct Packed {
    first: Tag,
    second: Tag,
    number: u8,
}

fn packed() -> Packed {
    Packed { first: Tag(1), second: Tag(2), number: 3 }
}

#[unsugar::unsugar]
async fn takes_and_reads() {
    let value = packed();
    pause().await;
    let run = || {
        drop(value.first); //~ error: cannot tell how much of a packed struct this closure takes
        value.number
    };
    run();
    pause().await;
}

#[unsugar::unsugar]
async fn moves() {
    let value = packed();
    pause().await;
    let run = move || drop(value.first); //~ error: cannot tell how much of a packed struct this closure takes
    run();
    pause().await;
}

fn main() {
    run(takes_and_reads());
    run(moves());
}
