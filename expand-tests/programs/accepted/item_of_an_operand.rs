// What is checked of a name must be checked where its item is in scope.
use std::sync::atomic::{AtomicU32, Ordering};

#[unsugar::unsugar]
async fn counted() -> u32 {
    u32::max({ static NEXT: AtomicU32 = AtomicU32::new(3); NEXT.fetch_add(1, Ordering::SeqCst) }, later(2).await)
}

struct Noisy;

impl Drop for Noisy {
    fn drop(&mut self) {}
}

#[allow(dead_code)]
const LIMIT: Noisy = Noisy;

#[unsugar::unsugar]
async fn hidden() -> u8 {
    u8::max({ const LIMIT: u8 = 7; LIMIT.pow(2) }, later(2).await)
}

fn main() {
    println!("{} {}", run(counted()), run(hidden()));
}
