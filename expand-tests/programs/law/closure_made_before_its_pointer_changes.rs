// Each closure borrows what the pointer led to when it was made.
fn call<T, U>(closure: impl FnOnce() -> T, _: U) -> T {
    closure()
}

#[unsugar::unsugar]
async fn freed() {
    let number = 7_u64;
    let boxed = Box::new(&number);
    println!("{}", call(|| **boxed == 7, later(drop(boxed)).await));
}

#[unsugar::unsugar]
async fn unique() {
    let (mut first, mut second) = (1, 2);
    let mut chosen = &mut first;
    call(|| *chosen += 10, { chosen = &mut second; pause().await });
    *chosen += 100;
    println!("{first} {second}");
}

#[unsugar::unsugar]
async fn shared() {
    let mut chosen = &1;
    println!("{}", call(|| *chosen, { chosen = &2; pause().await }) + chosen);
}

fn main() {
    run(freed());
    run(unique());
    run(shared());
}
