//! Misuse panics with a message that names the fix.

use std::panic::{AssertUnwindSafe, catch_unwind};

use unsugar_runtime::net::{TcpListener, UnixStream};
use unsugar_runtime::time::{Duration, interval, sleep};
use unsugar_runtime::{Builder, Handle, block_on, spawn, spawn_blocking, spawn_local};

use crate::probes::*;

#[track_caller]
fn panics_with<T>(advice: &str, misuse: impl FnOnce() -> T) {
    let payload = catch_unwind(AssertUnwindSafe(misuse)).err().expect("it should panic");
    let message = payload.downcast_ref::<String>().map(String::as_str);
    let message = message.or_else(|| payload.downcast_ref().copied()).unwrap();
    assert!(message.contains(advice), "{message}");
}

#[test]
fn block_on_inside_async_code() {
    everywhere(|| async {
        panics_with("`.await` the future instead", || block_on(async {}));
        panics_with("`spawn_blocking`", || Handle::current().block_on(async {}));
        assert_eq!(spawn_blocking(|| block_on(async { 1 })).await?, 1);
        Ok(())
    });
}

#[test]
fn tasks_sockets_and_timers_with_no_runtime() {
    let advice = "run this code inside `unsugar_runtime::block_on`";
    panics_with(advice, || spawn(async {}));
    panics_with(advice, || spawn_blocking(|| ()));
    panics_with(advice, UnixStream::pair);
    panics_with(advice, || futures_executor::block_on(TcpListener::bind("127.0.0.1:0")));
    panics_with(advice, || futures_executor::block_on(sleep(HOUR)));
}

#[test]
fn spawn_local_on_a_worker() {
    bounded(|| {
        let runtime = pool(1);
        let task = runtime.spawn(async { panics_with("use `spawn`", || spawn_local(async {})) });
        Ok(runtime.block_on(task)?)
    });
}

#[test]
fn a_timer_on_a_runtime_that_is_gone() {
    bounded(|| {
        let handle = pool(1).handle().clone();
        panics_with("keep the `Runtime` alive", || handle.block_on(sleep(HOUR)));
        Ok(())
    });
}

#[test]
fn settings_of_zero() {
    panics_with("at least 1", || Builder::new().worker_threads(0).build());
    panics_with("at least 1", || Builder::new().max_blocking_threads(0).build());
    panics_with("more than zero", || interval(Duration::ZERO));
}
