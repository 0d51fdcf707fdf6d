// What the attribute puts around a macro hides no type from rustc.
#![deny(unused)]
use std::fmt::Write;
use std::task::{Context, Poll};

macro_rules! payload { () => { Loud("payload") }; }
macro_rules! add { ($sum:expr, $more:expr) => {{ $sum += $more; $sum }}; }
macro_rules! ready { ($poll:expr) => { match $poll { Poll::Ready(it) => it, Poll::Pending => return Poll::Pending } }; }

async fn request<T, Reply: Default>(_: &T) -> Reply {
    pause().await;
    Reply::default()
}

async fn own_poll_fn<T>(poll: impl FnMut(&mut Context<'_>) -> Poll<T>) -> T {
    std::future::poll_fn(poll).await
}

struct Client(u8);

#[unsugar::unsugar]
impl Client {
    fn poll(&self, _: &mut Context<'_>) -> Poll<u8> {
        Poll::Ready(self.0)
    }

    async fn output_comes_from_later_code(&self) -> u8 {
        match request(&payload!()).await {
            Some(number) => number,
            None => self.0,
        }
    }

    async fn closure_gets_its_signature(&self) -> String {
        let sum = own_poll_fn(|cx| {
            let first = ready!(self.poll(cx));
            self.poll(cx).map(|it| it + first)
        }).await;
        let mut text = format!("{sum}");
        write!(text, "{}", later(1).await).unwrap();
        text
    }

    async fn closure_changes_self(&mut self, words: &[&str]) -> u8 {
        let mut count = later(0).await;
        let lengths = words.iter().map(|word| { count += 1; add!(self.0, word.len() as u8) });
        let last = later(lengths).await.last();
        last.unwrap() + count
    }
}

fn main() {
    println!("{}", run(Client(2).output_comes_from_later_code()));
    println!("{}", run(Client(2).closure_gets_its_signature()));
    println!("{}", run(Client(2).closure_changes_self(&["a", "bc"])));
}
