//! `#[unsugar]` above the attributes that rewrite a function.

use std::any::type_name;
use std::future::pending;
use std::pin::{Pin, pin};
use std::sync::Mutex;
use std::task::{Context, Waker};

use tokio::task::yield_now;
use unsugar::backtrace::trace;
use unsugar::{Inspect, unsugar};

// The attribute is left an `async fn` that awaits the machine, whose type only the body can name.
#[unsugar]
#[tokio::main(flavor = "current_thread")]
async fn start(number: u8) -> Result<(u8, &'static str), tokio::task::JoinError> {
    let doubled = tokio::spawn(double(number)).await?;
    Ok((doubled, type_name::<StartFuture>()))
}

#[unsugar]
async fn double(number: u8) -> u8 {
    yield_now().await;
    number * 2
}

#[test]
fn tokio_main_runs_a_machine() {
    let (doubled, future) = start(4).unwrap();
    assert_eq!(doubled, 8);
    assert!(future.ends_with("::StartFuture"), "{future}");
}

#[unsugar]
#[tokio::test]
async fn tokio_test() {
    assert_eq!(double(1).await, 2);
    assert!(type_name::<TokioTestFuture>().ends_with("::TokioTestFuture"));
}

async fn count_down_body(number: u8) -> u8 {
    number + 100
}

#[unsugar]
#[tokio::main(flavor = "current_thread")]
async fn count_down(number: u8) -> u8 {
    match number {
        0 => count_down_body(number).await,
        _ => std::thread::spawn(move || r#count_down(number - 1)).join().unwrap(),
    }
}

#[test]
fn names_in_the_body_of_an_entry_point_mean_what_they_say() {
    assert_eq!(count_down(2), 100);
}

/// It would fail if the test were lost, or not run to its end.
#[unsugar]
#[tokio::test]
#[should_panic(expected = "reached 2")]
async fn tokio_test_keeps_the_attributes_below_it() {
    panic!("reached {}", double(1).await);
}

#[unsugar]
#[tracing::instrument]
async fn instrumented(number: u8) -> u8 {
    double(double(double(number).await).await).await
}

/// The function and the await of each machine in which the future first suspends.
fn backtrace(future: impl Future) -> Vec<(&'static str, &'static str)> {
    let (frames, mut cx) = (Mutex::new(Vec::new()), Context::from_waker(Waker::noop()));
    assert!(trace(pin!(future), &mut cx, |it| frames.lock().unwrap().push(it)).is_pending());
    let states = frames.into_inner().unwrap().into_iter().map(|it| it.state());
    states.map(|it| (it.function(), it.awaiting().unwrap())).collect()
}

#[test]
fn an_instrumented_function_shows_its_own_awaits() {
    let mut future: Pin<&mut InstrumentedFuture> = pin!(instrumented(1));
    assert_eq!(future.states().len(), 5);
    let mut names = vec![future.state().name()];
    while future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
        names.push(future.state().name());
    }
    assert_eq!(names, ["Start", "State1", "State2", "State3"]);
    assert_eq!(future.state().name(), "Done");
    assert_eq!(
        backtrace(instrumented(1)),
        [("double", "yield_now()"), ("instrumented", "double(number)")]
    );
}

mod diagnostic {
    pub use tracing::instrument;
}

#[unsugar]
#[diagnostic::instrument]
async fn under_the_name_of_a_tool() {
    pending().await
}

#[test]
fn a_macro_under_the_name_of_a_tool_sees_the_body() {
    assert!(size_of_val(&under_the_name_of_a_tool()) > size_of::<tracing::Span>());
}

#[unsugar(Unpin)]
async fn movable(is_first: bool) {
    let __tracing_instrument_future = async move { pending().await };
    if is_first {
        Box::pin(__tracing_instrument_future).await
    } else {
        std::boxed::Box::pin(__tracing_instrument_future).await
    }
}

#[test]
fn no_block_reports_to_a_future_that_may_move() {
    assert_eq!(movable(true).states()[1].awaiting(), Some("Box::pin(__tracing_instrument_future)"));
}

#[derive(Debug)]
struct Store;

trait Native {
    async fn get(&self, key: String) -> Result<usize, u8>;
}

#[unsugar]
impl Native for Store {
    #[tracing::instrument(err)]
    async fn get(&self, key: String) -> Result<usize, u8> {
        pending::<Result<(), u8>>().await?;
        Ok(key.len())
    }
}

#[async_trait::async_trait]
trait Boxed {
    async fn put(&mut self, key: &str);
    async fn traced(&self);
    async fn send(&self, _value: impl Send)
    where
        Self: Sized;
}

#[unsugar]
#[async_trait::async_trait]
impl Boxed for Store {
    async fn put(&mut self, key: &str) {
        pending::<()>().await;
        assert_eq!(key, "key");
    }

    #[tracing::instrument]
    async fn traced(&self) {
        pending().await
    }

    async fn send(&self, _value: impl Send) {
        pending().await
    }
}

#[unsugar]
#[tracing::instrument(skip_all)]
async fn open(path: impl AsRef<str>) -> usize {
    pending::<usize>().await + path.as_ref().len()
}

#[test]
fn a_parameter_may_be_impl_trait() {
    assert_eq!(backtrace(open("path")), [("open", "pending::<usize>()")]);
    assert_eq!(backtrace(Store.send(1)), [("Store::send", "pending()")]);
}

#[unsugar]
fn plain(text: String) -> impl Future<Output = usize> {
    let length = text.len();
    async move { pending::<usize>().await + length }
}

#[test]
fn the_bodies_of_trait_methods_are_machines() {
    let boxed: &mut dyn Boxed = &mut Store;
    assert_eq!(backtrace(boxed.put("key")), [("Store::put", "pending::<()>()")]);
    assert_eq!(backtrace(boxed.traced()), [("Store::traced", "pending()")]);
    assert_eq!(backtrace(Store.get("key".into())), [("Store::get", "pending::<Result<(), u8>>()")]);
}

#[test]
fn a_returned_block_can_be_inspected() {
    assert_eq!(plain("text".into()).states()[1].awaiting(), Some("pending::<usize>()"));
}

macro_rules! wait {
    ($future:expr) => {
        $future.await
    };
}

#[unsugar(awaits(wait))]
impl Store {
    #[tracing::instrument]
    async fn waits(&self) {
        wait!(pending::<()>());
    }
}

#[test]
fn an_instrumented_method_keeps_the_options_of_its_block() {
    assert_eq!(backtrace(Store.waits())[0].0, "waits");
}
