//! The layers under tower, on tokio's paused clock.

mod both_ways;
mod mock;

use std::sync::Arc;
use std::time::Duration;

use tokio::time;
use tower::timeout::error::Elapsed;
use tower::{BoxError, Service, ServiceExt};
use unsugar::Inspect;
use unsugar_tower::{Retry, RetryFuture, Timeout};

use crate::mock::Step::{Answer, Fail, Hang, Refuse, Stall};
use crate::mock::{Backend, Request, Retries, SECOND};

const LIMIT: Duration = Duration::from_secs(5);

fn nested(backend: &Backend) -> Retry<Retries, Timeout<Backend>> {
    Retry::new(Retries(2), Timeout::new(backend.clone(), LIMIT))
}

async fn ask(
    service: impl Service<Request, Response = String, Error = BoxError>,
    request: &str,
) -> String {
    match time::timeout(100 * SECOND, service.oneshot(request.into())).await {
        Ok(Ok(response)) => response,
        Ok(Err(error)) if error.is::<Elapsed>() => "timed out".to_owned(),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "abandoned".to_owned(),
    }
}

#[tokio::test(start_paused = true)]
async fn each_attempt_has_a_time_limit_of_its_own() {
    let backend = Backend::new(&[Hang, Fail, Answer]);
    assert_eq!(ask(nested(&backend), "hello").await, "re: hello");
    assert_eq!(backend.log(), ["0 call", "5 end", "15 call", "16 end", "26 call", "27 end"]);
}

#[tokio::test(start_paused = true)]
async fn errors_reach_the_caller() {
    for (script, request, expected) in [
        (&[Hang, Hang, Fail][..], "hello", "failed"),
        (&[Fail, Fail, Hang], "hello", "timed out"),
        (&[Fail, Refuse], "hello", "refused"),
        (&[Refuse], "hello", "refused"),
        (&[Fail, Answer], "once", "failed"),
    ] {
        assert_eq!(ask(nested(&Backend::new(script)), request).await, expected, "{script:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn every_script_of_three_steps_goes_as_under_towers_own_layers() {
    let steps = [Answer, Fail, Hang, Refuse, Stall];
    let scripts = steps.map(|a| steps.map(|b| steps.map(|c| [a, b, c])));
    for script in scripts.as_flattened().as_flattened() {
        for request in ["hello", "once"] {
            let backend = Backend::new(script);
            let ours = (ask(nested(&backend), request).await, backend.log());

            let backend = Backend::new(script);
            let limited = tower::timeout::Timeout::new(backend.clone(), LIMIT);
            let service = tower::retry::Retry::new(Retries(2), limited);
            assert_eq!(ours, (ask(service, request).await, backend.log()), "{script:?}, {request}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_limit_outside_the_retries_covers_them_all() {
    let backend = Backend::new(&[Fail, Hang]);
    let service = Timeout::new(Retry::new(Retries(2), backend.clone()), 20 * SECOND);
    assert_eq!(ask(service, "hello").await, "timed out");
    assert_eq!(backend.log(), ["0 call", "1 end", "11 call", "20 end"]);
}

#[tokio::test(start_paused = true)]
async fn a_future_that_is_never_polled_releases_everything() {
    let (backend, request) = (Backend::new(&[Answer]), Request::from("hello"));
    drop(nested(&backend).ready().await.unwrap().call(request.clone()));
    assert_eq!((backend.holders(), Arc::strong_count(&request)), (0, 1));
    assert!(backend.log().is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_nested_future_can_be_named_inspected_and_spawned() {
    let mut service = nested(&Backend::new(&[Answer]));
    let future: RetryFuture<Retries, Timeout<Backend>, Request> =
        service.ready().await.unwrap().call("hello".into());
    assert_eq!(future.state_index(), 0);
    assert_eq!(tokio::spawn(future).await.unwrap().unwrap(), "re: hello");
}
