use std::future::{Future, poll_fn};
use std::task::Poll;

use crate::harness::*;

pub trait Service<R> {
    type Response;
    type Future: Future<Output = Self::Response>;

    fn poll_ready(&mut self) -> Poll<()>;
    fn call(&mut self, request: R) -> Self::Future;
}

struct Echo(u8, #[allow(dead_code)] Noisy);

impl<R> Service<R> for Echo {
    type Response = R;
    type Future = std::future::Ready<R>;

    fn poll_ready(&mut self) -> Poll<()> {
        tick("poll_ready");
        self.0 += 1;
        if self.0 > 2 { Poll::Ready(()) } else { Poll::Pending }
    }

    fn call(&mut self, request: R) -> Self::Future {
        tick("call");
        std::future::ready(request)
    }
}

// The `poll_fn` is made anew for each poll, which nothing can tell.
#[unsugar(named)]
async fn forward<S: Service<R>, R>(mut inner: S, request: R) -> S::Response {
    poll_fn(|cx| {
        cx.waker().wake_by_ref();
        inner.poll_ready()
    })
    .await;
    let call: S::Future = inner.call(request);
    call.await
}

fn case_forward(d: &Driver) {
    d.run(forward(Echo(0, noisy("service")), noisy("request")));
}

// Written types that borrow from other fields.
#[unsugar(named)]
async fn borrowing<T: std::fmt::Debug, F: Future + Unpin>(items: Vec<T>, mut wait: F) -> String {
    let mut rest: std::slice::Iter<'_, T> = items.iter();
    let first: Option<&T> = rest.next();
    let waiting: &mut F = &mut wait;
    waiting.await;
    format!("{first:?} {:?}", rest.next())
}

fn case_borrowing(d: &Driver) {
    d.run(borrowing(vec![noisy("a"), noisy("b")], Box::pin(pause("p"))));
}

// Some fields are written, and the others share the room.
#[unsugar(room(T, [usize; 24]))]
async fn roomy<T>(value: T, rounds: u8) -> T {
    let guard = noisy("guard");
    let mut held: Option<T> = Some(value);
    for _ in 0..rounds {
        let inner = held.take();
        let label: &str = "round";
        pause(label).await;
        tick(label);
        held = inner;
    }
    drop(guard);
    pause("end").await;
    held.unwrap()
}

fn case_roomy(d: &Driver) {
    d.run(roomy(noisy("value"), 2));
}

cases![case_forward, case_borrowing, case_roomy];
