use std::future::poll_fn;
use std::task::{Context, Poll, ready};

#[allow(dead_code)]
pub struct Counter(u8, Loud);

impl Counter {
    fn poll_next(&mut self, _: &mut Context<'_>) -> Poll<Result<u8, ()>> {
        self.0 += 1;
        if self.0 % 2 == 0 { Poll::Ready(Ok(self.0)) } else { Poll::Pending }
    }
}

#[unsugar::unsugar]
async fn borrowed(counter: &mut Counter, mut each: impl FnMut(u8)) -> Result<u8, ()> {
    poll_fn(|cx| {
        each(ready!(counter.poll_next(cx))?);
        Poll::Ready(Ok(counter.0))
    })
    .await
}

#[unsugar::unsugar]
async fn owned(mut counter: Counter) -> Result<u8, ()> {
    let first = poll_fn(|cx| Poll::Ready(std::task::ready!(Counter::poll_next(&mut counter, cx)))).await?;
    let second = poll_fn(move |cx| Poll::Ready(Ok(ready!(counter.poll_next(cx)?)))).await?;
    Ok(first + second)
}

#[unsugar::unsugar]
impl Counter {
    async fn next(&mut self, other: &mut Self) -> Result<u8, ()> {
        poll_fn(|cx| {
            ready!(other.poll_next(cx))?;
            other.0 += 1;
            Poll::Ready(ready!(self.poll_next(cx)))
        })
        .await
    }
}

mod own {
    use std::task::Poll;

    macro_rules! ready {
        ($poll:expr) => {
            match $poll {
                Poll::Ready(value) => value,
                Poll::Pending => return Poll::Pending,
            }
        };
    }

    #[unsugar::unsugar]
    pub async fn waits(mut counter: super::Counter) -> bool {
        std::future::poll_fn(|cx| Poll::Ready(ready!(counter.poll_next(cx)).is_ok())).await
    }
}

fn main() {
    let counter = || Counter(0, Loud("counter"));
    println!("{:?}", run(borrowed(&mut counter(), |it| println!("{it}"))));
    println!("{:?}", run(owned(counter())));
    println!("{}", run(own::waits(counter())));
    (1..4).for_each(|polls| cancel(owned(counter()), polls));
    println!("{:?}", run(counter().next(&mut counter())));
}
