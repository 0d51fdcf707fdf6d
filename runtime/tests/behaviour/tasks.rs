//! Handles, aborts and panics.

use std::cell::Cell;
use std::future::{pending, poll_fn};
use std::panic::panic_any;
use std::rc::Rc;
use std::sync::mpsc;
use std::task::Poll;
use std::thread;

use unsugar_runtime::future::join;
use unsugar_runtime::time::{sleep, timeout};
use unsugar_runtime::{JoinError, JoinHandle, Runtime, block_on, spawn, spawn_local, yield_now};

use crate::probes::*;

fn bomb() -> impl Send {
    OnDrop::new(|| panic!("in drop"))
}

#[test]
fn a_task_outlives_its_dropped_handle() {
    everywhere(|| async {
        let (sender, receiver) = async_channel::bounded(1);
        drop(spawn(async move {
            sleep(MILLISECOND).await;
            sender.send(42).await
        }));
        assert_eq!(receiver.recv().await, Ok(42));
        Ok(())
    });
}

#[test]
fn an_aborted_task_is_dropped_once_before_its_handle_resolves() {
    everywhere(|| async {
        // The delay varies, so that aborts land before, during and after the first poll.
        for round in 0..600 {
            let drops = Counter::default();
            let task = spawn(hold(drops.on_drop()));
            for _ in 0..round % 3 {
                yield_now().await;
            }
            task.abort();
            task.abort();
            assert!(task.await.unwrap_err().is_cancelled());
            assert_eq!(drops.get(), 1);
        }
        Ok(())
    });
}

#[test]
fn an_abort_during_the_first_poll_is_not_lost() {
    bounded(|| {
        let runtime = pool(1);
        let ((entered, has_entered), (resume, resumed)) = (mpsc::channel(), mpsc::channel());
        let task = runtime.spawn(async move {
            entered.send(()).unwrap();
            resumed.recv().unwrap();
            pending::<()>().await;
        });
        has_entered.recv().unwrap();
        task.abort();
        resume.send(()).unwrap();
        assert!(runtime.block_on(task).unwrap_err().is_cancelled());
        Ok(())
    });
}

#[test]
fn an_abort_that_comes_late_leaves_the_output() {
    everywhere(|| async {
        let task = spawn(async { 42 });
        until(|| task.is_finished()).await;
        task.abort();
        assert_eq!(task.await?, 42);
        Ok(())
    });
}

#[test]
fn a_wait_on_a_handle_can_be_cancelled_and_resumed() {
    everywhere(|| async {
        let (sender, receiver) = async_channel::bounded(1);
        let mut task = spawn(async move { receiver.recv().await });
        assert!(timeout(MILLISECOND, &mut task).await.is_err());
        sender.send(42).await.unwrap();
        assert_eq!(task.await?, Ok(42));
        Ok(())
    });
}

#[test]
fn a_local_task_aborted_from_afar_is_dropped_at_home() {
    async fn scenario() {
        let dropped_on = Rc::new(Cell::new(None));
        let record = Rc::clone(&dropped_on);
        let task = spawn_local(hold(OnDrop::new(move || record.set(Some(thread::current().id())))));
        yield_now().await;
        thread::scope(|scope| drop(scope.spawn(|| task.abort())));
        assert!(task.await.unwrap_err().is_cancelled());
        assert_eq!(dropped_on.get(), Some(thread::current().id()));
    }
    bounded(|| {
        block_on(scenario());
        pool(2).block_on(scenario());
        Ok(())
    });
}

#[test]
fn local_tasks_stay_on_the_caller_while_others_go_to_the_pool() {
    bounded(|| {
        let whereabouts = || async {
            sleep(MILLISECOND).await;
            thread::current().id()
        };
        let both = async { join(spawn_local(whereabouts()), spawn(whereabouts())).await };
        let (local, pooled) = pool(2).block_on(both);
        assert_eq!(local?, thread::current().id());
        assert_ne!(pooled?, thread::current().id());
        Ok(())
    });
}

#[test]
fn a_panic_in_a_poll_reaches_the_handle_and_nothing_else() {
    everywhere(|| async {
        for _ in 0..4 {
            let error = spawn(async { panic_any(7u8) }).await.unwrap_err();
            assert_eq!(error.into_panic().downcast_ref(), Some(&7u8));
        }
        assert_eq!(spawn(async { 1 }).await?, 1);
        Ok(())
    });
}

#[test]
fn a_panic_in_a_destructor_reaches_the_handle() {
    fn ending_with(poll: fn() -> Poll<()>) -> JoinHandle<()> {
        let bomb = bomb();
        spawn(poll_fn(move |_| {
            let _owned = &bomb;
            poll()
        }))
    }
    everywhere(|| async {
        let message = |result: Result<(), JoinError>| result.unwrap_err().to_string();
        assert_eq!(message(ending_with(|| Poll::Ready(())).await), "task panicked: in drop");
        assert_eq!(message(ending_with(|| panic!("first")).await), "task panicked: first");
        let aborted = ending_with(|| Poll::Pending);
        aborted.abort();
        assert_eq!(message(aborted.await), "task panicked: in drop");
        Ok(())
    });
}

#[test]
fn panics_that_nobody_awaits_are_contained() {
    everywhere(|| async {
        let drops = Counter::default();
        let (output, payload) = ((drops.on_drop(), bomb()), (drops.on_drop(), bomb()));
        spawn(async { output });
        spawn(async { panic_any(payload) });
        spawn(hold(bomb()));
        until(|| drops.get() == 2).await;
        assert_eq!(spawn(async { 1 }).await?, 1);
        Ok(())
    });
}

#[test]
fn a_million_tasks_park_and_are_all_dropped() {
    const TASKS: usize = 1_000_000;
    bounded(|| {
        let (runtime, parked, drops) = (pool(2), Counter::default(), Counter::default());
        for _ in 0..TASKS {
            let (parked, guard) = (parked.clone(), drops.on_drop());
            runtime.spawn(async move {
                parked.add();
                hold(guard).await;
            });
        }
        runtime.block_on(until(|| parked.get() == TASKS));
        assert_eq!(drops.get(), 0);
        drop(runtime);
        assert_eq!(drops.get(), TASKS);
        Ok(())
    });
}

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Runtime, JoinHandle<Cell<u8>>, JoinError)>();
};
