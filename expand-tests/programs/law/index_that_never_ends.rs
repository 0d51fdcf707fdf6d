// The base is dereferenced before the index leaves.
#![allow(unused)]

#[unsugar::unsugar]
async fn f(items: &Vec<u8>) {
    later([8usize; 8]).await;
    let _: u8 = items[..][{
        return;
        0usize
    }];
}

fn main() {
    run(f(&vec![1]));
}
