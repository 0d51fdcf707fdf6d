use std::task::Poll;

macro_rules! ready {
    ($poll:expr) => {{
        println!("{}", stringify!($poll)); //~ error: E0015
        std::task::ready!($poll)
    }};
}

#[unsugar::unsugar]
async fn prints(number: u8) -> u8 {
    pause().await;
    std::future::poll_fn(|_| Poll::Ready(ready!(Poll::Ready(number)))).await
}

fn main() { println!("{}", run(prints(1))) }
