//! Generic futures that can be named.

#![forbid(unsafe_code)]

use std::cell::Cell;
use std::future::{Future, Pending, Ready, poll_fn, ready};
use std::marker::PhantomData;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::MutexGuard;
use std::task::{Context, Poll, Waker};

use unsugar::{Inspect, unsugar};

fn run<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => panic!("these futures do not wait"),
    }
}

/// Whether a type has a trait: an inherent constant whose bound fails gives way to a trait's.
macro_rules! has {
    ($ty:ty: $bound:path) => {{
        struct Ask<T>(PhantomData<T>);
        #[allow(dead_code, reason = "one of the two answers goes unused")]
        trait No {
            const ANSWER: bool = false;
        }
        impl<T> No for Ask<T> {}
        #[allow(dead_code, reason = "one of the two answers goes unused")]
        impl<T: $bound> Ask<T> {
            const ANSWER: bool = true;
        }
        std::hint::black_box(Ask::<$ty>::ANSWER)
    }};
}

pub trait Service<R> {
    type Response;
    type Error;
    type Future: Future<Output = Result<Self::Response, Self::Error>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Self::Error>>;
    fn call(&mut self, request: R) -> Self::Future;
}

#[derive(Clone)]
struct Echo;

impl<R> Service<R> for Echo {
    type Response = R;
    type Error = ();
    type Future = Ready<Result<R, ()>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), ()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: R) -> Self::Future {
        ready(Ok(request))
    }
}

#[unsugar]
pub async fn forward<S: Service<R>, R>(mut inner: S, request: R) -> Result<S::Response, S::Error> {
    std::future::poll_fn(|cx| inner.poll_ready(cx)).await?;
    let call: S::Future = inner.call(request);
    call.await
}

#[derive(Clone)]
struct Forward<S>(S);

impl<S: Service<R> + Clone, R> Service<R> for Forward<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = ForwardFuture<S, R>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: R) -> Self::Future {
        forward(self.0.clone(), request)
    }
}

#[test]
fn it_is_an_associated_type_and_nests() {
    let future: ForwardFuture<Forward<Echo>, u8> = Forward(Forward(Echo)).call(7);
    assert!(matches!(future, ForwardFuture::Start { .. }));
    assert_eq!(run(future), Ok(7));
}

#[test]
fn it_has_the_auto_traits_of_what_it_holds() {
    assert!(has!(ForwardFuture<Echo, u8>: Send) && has!(ForwardFuture<Echo, u8>: Sync));
    assert!(
        has!(ForwardFuture<Echo, Cell<u8>>: Send) && !has!(ForwardFuture<Echo, Cell<u8>>: Sync)
    );
    assert!(!has!(ForwardFuture<Echo, Rc<u8>>: Send));
    assert!(has!(ForwardFuture<Echo, MutexGuard<'static, u8>>: Sync));
    assert!(!has!(ForwardFuture<Echo, u8>: Unpin));
}

#[test]
fn it_is_debug_whatever_it_holds() {
    assert!(format!("{:?}", forward(Echo, Echo)).starts_with("forward Start "));
}

#[unsugar]
async fn bare_poll_fn<T>(value: T) -> T {
    poll_fn(|_| Poll::Ready(())).await;
    value
}

#[test]
fn a_poll_fn_that_only_borrows_takes_no_room() {
    let future: BarePollFnFuture<u8> = bare_poll_fn(1);
    assert_eq!(size_of_val(&future), 2);
    assert_eq!(run(future), 1);
}

struct Table<'t, K: ?Sized, const N: usize>([&'t K; N]);

#[unsugar]
impl<'t, K: ?Sized, const N: usize> Table<'t, K, N> {
    #[allow(clippy::extra_unused_type_parameters)]
    async fn pick<F, Unused>(&self, index: F) -> &'t K
    where
        F: IntoFuture<Output = usize>,
        Self: Sized,
    {
        let index = index.await;
        self.0[index]
    }
}

#[test]
fn parameters_keep_their_order_with_lifetimes_first() {
    let table = Table(["a", "b"]);
    let future: TablePickFuture<'_, '_, str, 2, Ready<usize>, Rc<()>> = table.pick(ready(1));
    assert_eq!(run(future), "b");
    assert!(has!(TablePickFuture<'static, 'static, str, 2, Ready<usize>, Rc<()>>: Send));
}

#[unsugar]
async fn first<T: Clone, F: Future>(items: Vec<T>, wait: F) -> Option<T> {
    let first: Option<&T> = items.first();
    wait.await;
    first.cloned()
}

#[test]
fn a_field_may_borrow_another() {
    fn borrowed(text: &str) -> FirstFuture<&str, Ready<()>> {
        first(vec![text], ready(()))
    }
    assert_eq!(run(borrowed(&String::from("one"))), Some("one"));
    assert!(has!(FirstFuture<u8, Pending<()>>: Send));
    assert!(!has!(FirstFuture<Cell<u8>, Pending<()>>: Send));
}

#[unsugar(named)]
async fn race<A: Future, B: Future<Output = A::Output>>(first: A, second: B) -> A::Output {
    let mut first: Pin<&mut A> = pin!(first);
    let mut second: Pin<&mut B> = pin!(second);
    poll_fn(|cx| match first.as_mut().poll(cx) {
        Poll::Pending => second.as_mut().poll(cx),
        ready => ready,
    })
    .await
}

#[test]
fn a_pin_gives_the_type_of_what_it_pins() {
    let future: RaceFuture<Pending<u8>, Ready<u8>> = race(std::future::pending(), ready(2));
    assert_eq!(run(future), 2);
}

async fn native_helper<F: Future>(future: F) -> F::Output {
    future.await
}

#[unsugar(room(F, F, usize), Send(F: Send))]
async fn through_helper<F: Future>(future: F) -> F::Output {
    native_helper(future).await
}

#[unsugar(room(F, F, usize))]
async fn with_no_promise<F: Future>(future: F) -> F::Output {
    native_helper(future).await
}

#[test]
fn a_room_holds_what_has_no_name() {
    let future: ThroughHelperFuture<Ready<u64>> = through_helper(ready(5));
    assert_eq!(future.states().len(), 3);
    assert_eq!(run(future), 5);
    assert_eq!(run(with_no_promise(ready(6u8))), 6);
}

#[test]
fn a_room_is_send_only_as_stated() {
    assert!(has!(ThroughHelperFuture<Ready<u8>>: Send));
    assert!(!has!(ThroughHelperFuture<Ready<Rc<u8>>>: Send));
    assert!(!has!(WithNoPromiseFuture<Ready<u8>>: Send));
}

#[unsugar]
async fn depth<T: Copy>(seed: T, levels: u32) -> u32 {
    if levels == 0 {
        return 0;
    }
    let deeper: Pin<Box<DepthFuture<T>>> = Box::pin(depth(seed, levels - 1));
    deeper.await + 1
}

#[test]
fn it_can_hold_a_box_of_itself() {
    assert_eq!(run(depth('x', 3)), 3);
}

#[unsugar]
async fn inner_type<F: Future>(wait: F) -> u8 {
    struct Echo(u8);
    let local: Echo = Echo(4);
    wait.await;
    local.0
}

#[test]
fn a_type_from_inside_the_body_is_not_mistaken_for_an_outer_one() {
    assert_eq!(run(inner_type(ready(()))), 4);
}

mod library {
    #[derive(Debug, PartialEq)]
    struct Private<T>(T);

    #[unsugar::unsugar]
    #[allow(private_interfaces)]
    pub async fn wrap<F: Future>(future: F) -> Private<F::Output> {
        Private(future.await)
    }

    #[test]
    fn its_output_may_be_private() {
        let future: WrapFuture<_> = wrap(std::future::ready(1));
        assert_eq!(super::run(future), Private(1));
    }
}

struct Port<T, const N: usize>(T);

#[unsugar]
impl Port<u8, 1> {
    async fn read(self) -> u8 {
        self.0
    }
}

#[unsugar]
impl Port<u8, 2> {
    async fn read(self) -> u8 {
        self.0 * 2
    }
}

#[unsugar]
impl<T, const N: usize> Port<std::vec::Vec<T>, N> {
    async fn read(self) -> usize {
        self.0.len() + N
    }
}

#[test]
fn blocks_that_fix_different_arguments_give_different_names() {
    let first: PortU81ReadFuture = Port::<_, 1>(3_u8).read();
    let second: PortU82ReadFuture = Port::<_, 2>(3_u8).read();
    let third: PortVecReadFuture<(), 5> = Port(vec![()]).read();
    assert_eq!((run(first), run(second), run(third)), (3, 6, 6));
}

#[unsugar(named)]
async fn lifetimes_of_its_own<F: Future>(mut name: Option<&str>, wait: F) -> usize {
    let error: Box<dyn std::error::Error + Send> = Box::new(std::fmt::Error);
    let pairs: Vec<(&str, &str)> = Vec::from_iter(name.take().map(|it| (it, it)));
    wait.await;
    pairs.len() + usize::from(error.source().is_some())
}

#[test]
fn lifetimes_that_a_field_does_not_show_keep_it_send() {
    fn send<T: Send>(future: T) -> T {
        future
    }
    let name = String::from("name");
    assert_eq!(run(send(async { lifetimes_of_its_own(Some(&name), ready(())).await })), 1);
}

#[unsugar(opaque)]
async fn one_await<T>(value: T) -> T {
    ready(value).await
}

#[unsugar(opaque)]
async fn two_awaits<T>(value: T) -> T {
    ready(ready(value).await).await
}

/// The other loop would take the tag for that of its `State2`.
#[test]
#[should_panic = "`one_await` polled after completion"]
fn done_with_the_code_of_another_function_runs_nothing() {
    fn like<Code: unsugar::machine::Resume>(_: TwoAwaitsFuture<Code>) -> OneAwaitFuture<Code> {
        OneAwaitFuture::Done
    }
    run(one_await(()));
    run(like(two_awaits(Box::new(1))));
}
