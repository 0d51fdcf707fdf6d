//! As a static library this is a whole program, and rustc would ask for an allocator if any crate
//! in it needed one.

#![no_std]

use core::future::ready;
use core::pin::pin;
use core::task::{Context, Waker};

use unsugar::unsugar;

#[unsugar]
async fn sum(numbers: &[u8]) -> Option<u8> {
    let mut total = 0u8;
    for number in numbers {
        total = total.checked_add(forward(*number).await)?;
        assert!(total > 0, "{total} is too small");
    }
    Some(total)
}

#[unsugar]
async fn forward<T>(value: T) -> T {
    pin!(ready(value)).await
}

#[unsafe(no_mangle)]
pub extern "C" fn is_ready() -> bool {
    pin!(sum(&[1, 2])).poll(&mut Context::from_waker(Waker::noop())).is_ready()
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
