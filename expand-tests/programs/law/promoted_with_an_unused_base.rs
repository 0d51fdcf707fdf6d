// The literal gives every field, so rustc promotes it, and the borrow outlives the block.
#![allow(unused, non_upper_case_globals)]

#[derive(Debug, Clone, Copy)]
struct S {
    a: [u64; 4],
}

#[unsugar::unsugar]
async fn f(base: S) {
    let kept;
    {
        let r = &S { a: [1; 4], ..base };
        pause().await;
        kept = r;
    }
    let other = [9u64; 16];
    pause().await;
    println!("{kept:?} {}", other[0]);
}

fn main() {
    run(f(S { a: [2; 4] }));
}
