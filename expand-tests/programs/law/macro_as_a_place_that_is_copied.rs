// The number in the place is read before the await that changes or frees it.
#![allow(unused, non_snake_case)]

async fn consume(l: Vec<u64>) -> u64 {
    drop(l);
    later(7).await
}
macro_rules! at {
    ($e:expr) => {
        *$e
    };
}
macro_rules! head {
    ($e:expr) => {
        $e[0]
    };
}
macro_rules! count {
    ($e:expr) => {
        $e.n
    };
}
struct C {
    n: u32,
}
impl C {
    async fn next(&mut self) -> u32 {
        self.n += 1;
        later(1).await
    }
}

#[unsugar::unsugar]
async fn method() -> bool {
    let mut c = C { n: 1 };
    count!(c) == c.next().await
}

#[unsugar::unsugar]
async fn receiver() -> u32 {
    let mut c = C { n: 1 };
    count!(c).wrapping_add(c.next().await)
}

#[unsugar::unsugar]
async fn moved() -> bool {
    let list = vec![7u64];
    head!(list) == consume(list).await
}

#[unsugar::unsugar]
async fn owner() -> bool {
    let list = vec![7u64];
    let first = &list[0];
    at!(first) == consume(list).await
}

#[unsugar::unsugar]
async fn owner_of_receiver() -> u64 {
    let list = vec![7u64];
    let first = &list[0];
    at!(first).wrapping_add(consume(list).await)
}

fn main() {
    println!("method: {:?}", run(method()));
    println!("receiver: {:?}", run(receiver()));
    println!("moved: {:?}", run(moved()));
    println!("owner: {:?}", run(owner()));
    println!("owner_of_receiver: {:?}", run(owner_of_receiver()));
}
