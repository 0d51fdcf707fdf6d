//! The program on which each tool is tried, with and without the attribute.

use std::future::Future;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

struct Later(bool, u32);
fn later(n: u32) -> Later {
    Later(false, n)
}
impl Future for Later {
    type Output = u32;
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<u32> {
        if std::mem::replace(&mut self.0, true) { Poll::Ready(self.1) } else { Poll::Pending }
    }
}

#[unsugar::unsugar]
pub async fn free(id: u32, title: &str) -> String {
    let base = id * 2;
    let text = String::from(title);
    let got = later(base).await;
    if got > 100 {
        let never = later(got).await;
        return format!("{never}");
    }
    let sum = got + base;
    assert_ne!(sum, 28);
    format!("{title} {text} {sum}")
}

struct Counter {
    total: u32,
}

#[unsugar::unsugar]
impl Counter {
    async fn add(&mut self, times: u32) -> u32 {
        for step in 0..times {
            let got = later(step).await;
            if got == 50 {
                self.total = 0;
                break;
            }
            self.total += got;
        }
        self.total
    }

    #[allow(dead_code)]
    async fn unused(&self) -> u32 {
        let got = later(1).await;
        got + 1
    }
}

#[unsugar::unsugar]
async fn parse<T: AsRef<str>>(text: T) -> Result<u32, std::num::ParseIntError> {
    let number: u32 = text.as_ref().parse()?;
    let got = later(number).await;
    let bad: u32 = "x".parse()?;
    let after = later(bad).await;
    Ok(got + after)
}

#[unsugar::unsugar]
fn block(start: u32) -> impl Future<Output = u32> {
    let doubled = start * 2;
    async move {
        let got = later(doubled).await;
        if got == 0 {
            return later(9).await;
        }
        got + doubled
    }
}

#[unsugar::unsugar]
async fn outermost(counter: Counter) -> u32 {
    let mut sum = 1;
    while sum < 3 {
        sum += counter.between().await;
        if sum == 2 {
            continue;
        }
    }
    sum
}

#[unsugar::unsugar]
impl Counter {
    async fn between(&self) -> u32 {
        innermost(self.total).await
    }
}

#[unsugar::unsugar]
async fn innermost<T: Into<u32>>(divisor: T) -> u32 {
    1 / later(divisor.into()).await
}

macro_rules! unless_zero {
    ($number:expr) => {
        if $number == 0 { return 0 } else { $number }
    };
}

#[unsugar::unsugar]
async fn hides_a_return(start: u32) -> u32 {
    let first = later(start).await;
    let second = unless_zero!(first);
    let third = second + 1;
    later(third).await
}

#[unsugar::unsugar]
async fn leaves_early(limit: u32) {
    for round in 0..limit {
        later(round).await;
        if round + 1 == limit {
            return;
        }
    }
    later(limit).await;
}

#[unsugar::unsugar]
async fn chooses(choice: Option<u32>) -> u32 {
    match choice {
        Some(0) => drop(later(0).await),
        _ => {}
    }
    match choice {
        Some(number) => later(number).await,
        None => 0,
    }
}

fn suspended() {}

fn run<F: Future>(future: F) -> F::Output {
    let mut future = pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(it) => return it,
            Poll::Pending => suspended(),
        }
    }
}

fn main() {
    println!("{}", run(free(1, "hi")));
    let mut counter = Counter { total: 0 };
    println!("{}", run(counter.add(2)));
    println!("{}", run(block(3)));
    println!("{:?}", run(parse("4")));
    println!("{}", run(hides_a_return(5)));
    run(leaves_early(2));
    run(chooses(Some(1)));
    println!("{}", run(outermost(Counter { total: u32::from(std::env::args().len() == 1) })));
}
