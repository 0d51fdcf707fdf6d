//! Futures that can stand in for hand-written ones: their parameters, bounds and `Unpin`.

use std::future::{Pending, Ready, pending, ready};
use std::marker::PhantomPinned;
use std::panic::RefUnwindSafe;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use unsugar::unsugar;

/// Pending once.
struct Later<T>(Option<T>, bool);

fn later<T>(value: T) -> Later<T> {
    Later(Some(value), false)
}

impl<T: Unpin> Future for Later<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<T> {
        match std::mem::replace(&mut self.1, true) {
            true => Poll::Ready(self.0.take().unwrap()),
            false => Poll::Pending,
        }
    }
}

fn poll<F: Future + Unpin>(future: &mut F) -> Poll<F::Output> {
    Pin::new(future).poll(&mut Context::from_waker(Waker::noop()))
}

/// Gives the future another address for each poll.
fn run_moving<F: Future + Unpin>(future: F) -> F::Output {
    let mut homes = vec![Box::new(Some(future))];
    loop {
        let mut home = Box::new(homes.last_mut().unwrap().take());
        match poll(home.as_mut().as_mut().unwrap()) {
            Poll::Ready(output) => return output,
            Poll::Pending => homes.push(home),
        }
    }
}

mod library {
    use super::*;

    #[unsugar(Unpin, const, name =
        /// Maps the error of a future.
        pub MapErr<F, M>
    )]
    pub(super) async fn map_err<M, F, T, E, E2>(inner: F, map: M) -> Result<T, E2>
    where
        F: Future<Output = Result<T, E>>,
        M: FnOnce(E) -> E2,
    {
        inner.await.map_err(map)
    }
}

use library::{MapErr, map_err};

trait Service<Request> {
    type Output;
    type Future: Future<Output = Self::Output>;

    fn call(&mut self, request: Request) -> Self::Future;
}

impl Service<u8> for Rc<u8> {
    type Output = u8;
    type Future = Later<u8>;

    fn call(&mut self, request: u8) -> Later<u8> {
        later(**self + request)
    }
}

#[unsugar(Unpin, name = Twice<S, Request>)]
async fn twice<Request: Clone, S, T>(mut service: S, request: Request) -> [T; 2]
where
    S: Service<Request, Output = T>,
{
    let first: S::Future = service.call(request.clone());
    let first: S::Output = first.await;
    let second: S::Future = service.call(request);
    let second: S::Output = second.await;
    [first, second]
}

#[unsugar(name = OnAClone<S: Service<u8>>)]
async fn on_a_clone<S: Service<u8> + Clone>(service: S) -> S::Output {
    let call: S::Future = service.clone().call(1);
    call.await
}

#[unsugar]
async fn pass<F: Future>(inner: F) -> F::Output {
    inner.await
}

#[unsugar(Unpin)]
async fn inferred(words: &[&str]) -> String {
    let mut text = String::new();
    for word in words {
        let word = later(word.to_uppercase()).await;
        text.push_str(&word);
        later(text.len()).await;
    }
    text
}

#[test]
fn the_type_has_the_listed_parameters_in_their_order() {
    type Inner = Later<Result<u8, u8>>;
    const fn make(inner: Inner) -> MapErr<Inner, fn(u8) -> u32> {
        map_err(inner, u32::from as fn(u8) -> u32)
    }
    assert_eq!(run_moving(make(later(Err(1)))), Err(1_u32));
    let future: Twice<Rc<u8>, u8> = twice(Rc::new(1), 2);
    assert_eq!(run_moving(future), [3, 3]);
}

#[test]
fn the_type_asks_only_for_the_bounds_of_its_fields() {
    fn has_auto_traits<T: Send + Sync + Unpin + RefUnwindSafe>() -> usize {
        size_of::<T>()
    }
    // Neither `u64` nor `PhantomPinned` is a future or a function.
    assert_eq!(has_auto_traits::<MapErr<u64, PhantomPinned>>(), 16);
    assert_eq!(size_of::<PassFuture<u64>>(), 16);
}

#[test]
fn bounds_in_the_list_replace_those_of_the_function() {
    fn size_without_clone<S: Service<u8>>() -> usize {
        size_of::<OnAClone<S>>()
    }
    let future = on_a_clone(Rc::new(1));
    assert_eq!(size_without_clone::<Rc<u8>>(), size_of_val(&future));
    assert_eq!(run_moving(Box::pin(future)), 2);
}

#[test]
fn it_is_cancelled_without_those_bounds() {
    let (shared, service) = (Rc::new(()), Rc::new(1));
    let kept = Rc::clone(&shared);
    let mut future = map_err(pending::<Result<(), ()>>(), move |()| drop(kept));
    let mut second = twice(Rc::clone(&service), 2);
    assert!(poll(&mut future).is_pending() && poll(&mut second).is_pending());
    assert_eq!((Rc::strong_count(&shared), Rc::strong_count(&service)), (2, 2));
    drop((future, second));
    assert_eq!((Rc::strong_count(&shared), Rc::strong_count(&service)), (1, 1));
}

#[test]
fn a_future_of_inferred_types_can_move_between_polls() {
    assert_eq!(run_moving(inferred(&["a", "b"])), "AB");
}

#[test]
fn it_is_as_small_as_its_fields() {
    assert_eq!(size_of::<MapErr<Pending<()>, ()>>(), 1);
    assert_eq!(size_of_val(&pass(ready(1_u32))), 4 + size_of::<Ready<u32>>());
}

#[unsugar(name = Give<T = u8>)]
async fn give<T>(value: T) -> T {
    value
}

#[test]
fn a_parameter_keeps_its_default() {
    let future: Give = give(1);
    assert_eq!(
        std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())),
        Poll::Ready(1)
    );
}

#[unsugar(Unpin, const, name = pub struct Both<F, G>)]
async fn both<F: Future, G>(first: F, second: G) -> (F::Output, G) {
    (first.await, second)
}

#[test]
fn a_struct_runs_and_tells_its_state_as_its_enum_does() {
    use unsugar::Inspect;

    let future = both(ready(1), 2);
    assert_eq!(future.state().name(), "Start");
    assert_eq!(size_of_val(&future), size_of::<BothStates<Ready<i32>, i32>>());
    assert_eq!(run_moving(future), (1, 2));
}

#[test]
fn a_struct_drops_what_it_holds() {
    let shared = Rc::new(());
    let (unpolled, mut polled) = (
        both(ready(Rc::clone(&shared)), Rc::clone(&shared)),
        both(pending::<()>(), Rc::clone(&shared)),
    );
    assert!(poll(&mut polled).is_pending());
    assert_eq!(Rc::strong_count(&shared), 4);
    drop((unpolled, polled));
    assert_eq!(Rc::strong_count(&shared), 1);
}

#[test]
fn a_future_that_can_move_is_as_covariant_as_its_fields() {
    fn shorten<'a>(it: Both<Ready<&'static str>, &'static str>) -> Both<Ready<&'a str>, &'a str> {
        it
    }
    assert_eq!(run_moving(shorten(both(ready("a"), "b"))), ("a", "b"));
}
