use std::future::{Future, poll_fn};
use std::pin::pin;
use std::task::Poll;

macro_rules! wrapped {
    ($error:expr) => {
        Some($error.into())
    };
}

macro_rules! nothing_yet {
    () => {
        Vec::new()
    };
}

macro_rules! doubling {
    () => {
        |number: u8| number * 2
    };
}

#[unsugar::unsugar]
async fn macro_in_an_error(text: String) -> Result<u8, Option<Box<str>>> {
    if later(text.is_empty()).await { Ok(0) } else { Err(wrapped!(text)) }
}

#[unsugar::unsugar]
async fn macros_in_a_let() -> Vec<u8> {
    let mut list = nothing_yet!();
    let double = doubling!();
    list.push(double(later(1).await));
    list
}

#[unsugar::unsugar]
async fn race<F: Future>(wanted: F, closed: impl Future<Output = ()>) -> Result<F::Output, &'static str> {
    let (mut wanted, mut closed) = (pin!(wanted), pin!(closed));
    poll_fn(|cx| {
        if let Poll::Ready(value) = wanted.as_mut().poll(cx) {
            return Poll::Ready(Ok(value));
        }
        closed.as_mut().poll(cx).map(|()| Err("closed"))
    })
    .await
}

struct TimeoutFuture(u8);

impl Future for TimeoutFuture {
    type Output = u8;

    fn poll(self: std::pin::Pin<&mut Self>, _: &mut std::task::Context<'_>) -> Poll<u8> {
        Poll::Ready(self.0)
    }
}

#[unsugar::unsugar]
async fn timeout() -> u8 {
    TimeoutFuture(3).await
}

fn main() {
    println!("{:?} {:?}", run(macro_in_an_error("text".into())), run(macros_in_a_let()));
    println!("{:?} {}", run(race(later(1), async {})), run(timeout()));
}
