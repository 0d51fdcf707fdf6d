//! Before 2021 a closure captures whole variables.

use std::future::{Future, ready};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use unsugar::unsugar;

struct Pair {
    text: String,
    number: usize,
}

#[unsugar]
async fn borrows(mut pair: Pair) -> usize {
    let mut grow = || pair.text.push('!');
    ready(()).await;
    grow();
    let nested = || (0..2).map(|n| n + pair.number).sum::<usize>();
    let length = async { pair.text.len() }.await;
    length + nested()
}

#[unsugar]
async fn moves(pair: Pair) -> usize {
    ready(()).await;
    let take = move || pair.text;
    ready(()).await;
    take().len()
}

fn run<T>(future: impl Future<Output = T>) -> Poll<T> {
    pin!(future).poll(&mut Context::from_waker(Waker::noop()))
}

#[unsugar::unsugar]
#[allow(bare_trait_objects)]
pub async fn without_dyn(double: Box<Fn(u8) -> u8>) -> u8 {
    double(std::future::ready(1).await)
}

macro_rules! same { ($value:expr) => { $value }; }

#[unsugar]
impl Pair {
    async fn keeps_a_closure(&self) -> Option<usize> {
        ready(Some(1_usize).into_iter().map(|it| same!(self.text.len()).max(it))).await.last()
    }
}

/// Before 2024, `mut` has a binding copy from behind the reference, and the guard sees the original.
#[unsugar]
async fn guard_sees_the_original(option: &Option<u64>) -> bool {
    match option {
        Some(mut number) if ready(std::ptr::eq(&number, option.as_ref().unwrap())).await => {
            number += 1;
            number > 0
        }
        _ => false,
    }
}

fn main() {
    assert_eq!(run(guard_sees_the_original(&Some(5))), Poll::Ready(true));
    let pair = || Pair { text: "ab".to_owned(), number: 10 };
    assert_eq!(run(borrows(pair())), Poll::Ready(24));
    assert_eq!(run(pair().keeps_a_closure()), Poll::Ready(Some(2)));
    assert_eq!(run(moves(pair())), Poll::Ready(2));
}
