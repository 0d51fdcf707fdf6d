// In a guard, a binding names the scrutinee, whose room is then not free.
#![allow(unused, non_upper_case_globals)]

#[unsugar::unsugar]
async fn g() {
    let mut seen = Vec::new();
    let x: [u64; 4] = [1; 4];
    pause().await;
    match x {
        y if {
            seen.push(&y);
            false
        } => {}
        _ => {}
    }
    let other: [u64; 16] = [9; 16];
    pause().await;
    println!("{seen:?} {}", other[0]);
}

fn main() {
    run(g());
}
