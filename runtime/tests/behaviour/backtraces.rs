//! The frames of one future, and how they nest.

use std::future::{pending, poll_fn};
use std::pin::{Pin, pin};
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};

use futures_util::future::join_all;
use unsugar::{backtrace, unsugar};
use unsugar_runtime::block_on;
use unsugar_runtime::future::{join, select};
use unsugar_runtime::time::{sleep, timeout};

use crate::probes::*;

type Boxed = Pin<Box<dyn Future<Output = ()>>>;

/// The functions in order, each after a dot for every level of depth.
fn trace_with<F: Future>(waker: &Waker, future: Pin<&mut F>) -> String {
    let frames = Mutex::new(Vec::new());
    let report = |frame| frames.lock().unwrap().push(frame);
    assert!(backtrace::trace(future, &mut Context::from_waker(waker), report).is_pending());
    let mut frames = frames.into_inner().unwrap();
    backtrace::nest(&mut frames);
    let lines = frames.iter().map(|it| ".".repeat(it.depth()) + it.state().function());
    lines.collect::<Vec<_>>().join(" ")
}

fn outline(future: impl Future) -> String {
    block_on(async { trace_with(Waker::noop(), pin!(future)) })
}

#[unsugar]
async fn nap() {
    sleep(HOUR).await;
}

#[unsugar]
async fn idle() {
    pending::<()>().await;
}

#[unsugar]
async fn wrap<F: Future>(future: F) {
    future.await;
}

#[unsugar]
async fn top<F: Future>(future: F) {
    future.await;
}

fn boxed(future: impl Future<Output = ()> + 'static) -> Boxed {
    Box::pin(future)
}

#[test]
fn native_functions_in_between_are_passed_through() {
    async fn native() {
        wrap(async { nap().await }).await;
    }
    assert_eq!(outline(async { top(native()).await }), "top .wrap ..nap");
    assert_eq!(outline(pending::<()>()), "");
}

#[test]
fn generic_methods_have_frames() {
    struct Relay<T>(T);

    #[unsugar]
    impl<T> Relay<T> {
        async fn forward<F: Future>(&self, future: F) {
            future.await;
        }
    }
    assert_eq!(outline(Relay(1u8).forward(idle())), "Relay::forward .idle");
}

#[test]
fn the_branches_of_a_join_or_select_are_siblings() {
    assert_eq!(outline(join(idle(), nap())), "idle nap");
    assert_eq!(outline(top(join(wrap(idle()), wrap(nap())))), "top .wrap ..idle .wrap ..nap");
    assert_eq!(
        outline(top(select(nap(), wrap(join(idle(), timeout(HOUR, wrap(nap()))))))),
        "top .nap .wrap ..idle ..wrap ...nap",
    );
}

#[test]
fn a_finished_branch_has_no_frame() {
    assert_eq!(outline(top(join(wrap(async {}), idle()))), "top .idle");
}

#[test]
fn a_boxed_future_is_under_the_function_that_awaits_it() {
    assert_eq!(outline(boxed(top(boxed(wrap(boxed(nap())))))), "top .wrap ..nap");
    assert_eq!(outline(boxed(top(Box::pin(wrap(Box::pin(idle())))))), "top .wrap ..idle");
    assert_eq!(
        outline(top(join(wrap(boxed(nap())), wrap(boxed(idle()))))),
        "top .wrap ..nap .wrap ..idle",
    );
}

#[test]
fn a_boxed_future_under_a_timeout_keeps_its_parent() {
    #[unsugar]
    async fn limited(future: Boxed) {
        let _ = timeout(HOUR, future).await;
    }
    assert_eq!(outline(top(limited(boxed(nap())))), "top .limited ..nap");
}

#[test]
fn boxed_branches_are_siblings() {
    assert_eq!(outline(top(join(boxed(nap()), boxed(idle())))), "top .nap .idle");
    assert_eq!(outline(top(join(boxed(idle()), boxed(nap())))), "top .idle .nap");
    assert_eq!(outline(top(wrap(join_all([nap(), nap(), nap()])))), "top .wrap ..nap ..nap ..nap");
    assert_eq!(
        outline(top(wrap(join_all([wrap(idle()), wrap(idle())])))),
        "top .wrap ..wrap ...idle ..wrap ...idle",
    );
}

#[test]
fn recursion_is_a_chain() {
    #[unsugar]
    async fn descend(levels: u32) {
        match levels {
            0 => nap().await,
            _ => boxed_descent(levels - 1).await,
        }
    }
    fn boxed_descent(levels: u32) -> Boxed {
        Box::pin(descend(levels))
    }
    assert_eq!(outline(boxed_descent(3)), "descend .descend ..descend ...descend ....nap");
}

#[test]
fn a_leaf_that_compares_wakers_is_left_with_the_real_one() {
    let (wakes, stored) = (Counter::default(), Mutex::new(Waker::noop().clone()));
    let leaf = poll_fn(|cx| {
        stored.lock().unwrap().clone_from(cx.waker());
        cx.waker().wake_by_ref();
        Poll::<()>::Pending
    });
    let mut future = pin!(top(leaf));
    for round in 1..=2 {
        assert_eq!(trace_with(&wakes.waker(), future.as_mut()), "top");
        stored.lock().unwrap().wake_by_ref();
        assert_eq!(wakes.get(), 2 * round);
    }
}

#[test]
fn a_trace_inside_a_trace_serves_both() {
    let mut inner = pin!(wrap(idle()));
    let tracing_leaf = poll_fn(|cx| {
        assert_eq!(trace_with(cx.waker(), inner.as_mut()), "wrap .idle");
        Poll::<()>::Pending
    });
    assert_eq!(outline(top(tracing_leaf)), "top .wrap ..idle");
}

#[test]
fn a_traced_future_may_finish() {
    #[unsugar]
    async fn answer() -> u32 {
        std::future::ready(42).await
    }
    let cx = &mut Context::from_waker(Waker::noop());
    assert_eq!(backtrace::trace(pin!(answer()), cx, |_| unreachable!()), Poll::Ready(42));
}
