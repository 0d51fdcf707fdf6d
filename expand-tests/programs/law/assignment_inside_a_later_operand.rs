// The assigned variable must not get the room of one that is still to be read.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

#[unsugar::unsugar]
async fn f() {
    let y: u64;
    let a: u64 = 1;
    pause().await;
    println!("{} {}", a, {
        y = 9;
        0
    });
    pause().await;
    println!("{y}");
}

#[unsugar::unsugar]
async fn inferred() {
    let y;
    let a = std::convert::identity(1u64);
    pause().await;
    println!("{} {}", a, {
        y = 9u64;
        0
    });
    pause().await;
    println!("{y}");
}

#[unsugar::unsugar]
async fn in_a_condition(a: u64) {
    let y: u64;
    pause().await;
    if a == {
        y = 9;
        1
    } {
        println!("equal");
        pause().await;
    }
    println!("{y}");
}

#[unsugar::unsugar]
async fn reference() {
    let y: (usize, usize);
    let a = "hello";
    pause().await;
    println!("{} {}", a, {
        y = (8, 8);
        0
    });
    pause().await;
    println!("{y:?}");
}

fn main() {
    run(f());
    run(inferred());
    run(in_a_condition(1));
    run(reference());
}
