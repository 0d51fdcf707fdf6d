//! `#[unsugar]` above the attributes that rewrite a function.

use std::any::type_name;

use tokio::task::yield_now;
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

/// `instrument` expands first. It awaits the body, as a native block, either with a span or without.
#[test]
fn an_instrumented_body_is_one_native_block() {
    let future: InstrumentedFuture = instrumented(1);
    let names: Vec<_> = future.states().iter().map(|state| state.name()).collect();
    assert_eq!(names, ["Start", "State1", "State2", "Done"]);
}
