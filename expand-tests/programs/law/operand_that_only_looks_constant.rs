use std::sync::LazyLock;

static LIMITS: LazyLock<(u32,)> = LazyLock::new(|| {
    println!("first use");
    (3,)
});
static mut COUNT: u32 = 0;

async fn bump() -> u32 {
    unsafe { COUNT += 1 };
    later(0).await
}

async fn read(pointer: *mut u64) -> u64 {
    pause().await;
    std::hint::black_box([0xAA_u8; 4096]);
    unsafe { *pointer }
}

#[unsugar::unsugar]
async fn has_effects() {
    println!("{}", (0..LIMITS.0).contains(&later(1).await));
    println!("{}", { println!("left"); } == pause().await);
    println!("{:?}", later(&[1, LIMITS.0]).await);
}

#[unsugar::unsugar]
async fn changes() {
    println!("{}", unsafe { COUNT }.max(bump().await));
    unsafe { println!("{}", { COUNT }.max(bump().await)) };
}

#[unsugar::unsugar]
async fn is_borrowed_uniquely() {
    println!("{}", read([7; 4].as_mut_ptr()).await);
    for number in [1, 2].iter_mut() {
        println!("{}", later(number).await);
    }
}

fn main() {
    run(has_effects());
    run(changes());
    run(is_borrowed_uniquely());
}
