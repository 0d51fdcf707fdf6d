// The receiver is read before all arguments, also those after the last await.
#![allow(unused, non_snake_case)]

fn id<T>(t: T) -> T {
    t
}
fn free(l: Vec<u64>) -> u64 {
    drop(l);
    u64::MAX
}

#[unsugar::unsugar]
async fn changed() -> u32 {
    let mut n = id(1u32);
    n.clamp(later(0).await, {
        n = 9;
        100
    })
}

#[unsugar::unsugar]
async fn repointed() -> [Vec<u8>; 2] {
    let (mut a, mut b) = (vec![], vec![]);
    let mut r = &mut a;
    r.insert(later(0).await, {
        r = &mut b;
        1
    });
    [a, b]
}

fn main() {
    println!("changed: {:?}", run(changed()));
    println!("repointed: {:?}", run(repointed()));
}
