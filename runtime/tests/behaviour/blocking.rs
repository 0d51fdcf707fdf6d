//! The pool for blocking jobs.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::{Arc, Barrier, mpsc};
use std::thread;
use std::time::Duration;

use futures_util::future::try_join_all;
use unsugar_runtime::time::sleep;
use unsugar_runtime::{Builder, block_on, spawn, spawn_blocking};

use crate::probes::*;

#[test]
fn the_pool_grows_to_its_limit_and_no_further() {
    bounded(|| {
        let trio = Arc::new(Barrier::new(3));
        let job = |_| {
            let trio = Arc::clone(&trio);
            spawn_blocking(move || {
                trio.wait();
                thread::current().id()
            })
        };
        let jobs = async { try_join_all((0..30).map(job)).await };
        let threads = Builder::new().max_blocking_threads(3).block_on(jobs)??;
        assert_eq!(HashSet::<_>::from_iter(threads).len(), 3);
        Ok(())
    });
}

#[test]
fn idle_threads_retire_and_no_job_is_lost_as_they_do() {
    thread_local!(static ON_EXIT: OnceCell<Box<dyn Send>> = const { OnceCell::new() });
    bounded(|| {
        let mut builder = Builder::new();
        builder.max_blocking_threads(1).thread_keep_alive(Duration::from_micros(20));
        builder.block_on(async {
            for round in 0..500 {
                assert_eq!(spawn_blocking(move || round).await?, round);
            }
            let exits = Counter::default();
            let guard = Box::new(exits.on_drop());
            spawn_blocking(|| ON_EXIT.with(|slot| slot.set(guard).is_ok()));
            until(|| exits.get() == 1).await;
            Ok(())
        })?
    });
}

#[test]
fn only_a_job_that_has_not_started_can_be_aborted() {
    bounded(|| {
        Builder::new().max_blocking_threads(1).block_on(async {
            let gate = Arc::new(Barrier::new(2));
            let inside = Arc::clone(&gate);
            let started = spawn_blocking(move || [inside.wait(), inside.wait()].len());
            let queued = spawn_blocking(|| unreachable!());
            gate.wait();
            started.abort();
            queued.abort();
            gate.wait();
            assert_eq!(started.await?, 2);
            assert!(queued.await.unwrap_err().is_cancelled());
            Ok(())
        })?
    });
}

#[test]
fn a_job_can_spawn_and_can_panic() {
    everywhere(|| async {
        assert_eq!(spawn_blocking(|| spawn(async { 42 })).await?.await?, 42);
        assert!(spawn_blocking(|| panic!()).await.unwrap_err().is_panic());
        Ok(())
    });
}

#[test]
fn without_threads_a_job_fails_and_a_pool_does_not_start() {
    bounded(|| {
        let mut builder = Builder::new();
        builder.thread_stack_size(usize::MAX / 2);
        let drops = Counter::default();
        let guard = drops.on_drop();
        let error = builder.block_on(async { spawn_blocking(|| drop(guard)).await })?.unwrap_err();
        assert!(error.to_string().starts_with("no thread for a blocking job"), "{error}");
        assert_eq!(drops.get(), 1);
        assert!(builder.build().is_err());
        Ok(())
    });
}

#[test]
fn shutdown_waits_for_a_job_that_has_started() {
    bounded(|| {
        let (started, finished) = (Counter::default(), Counter::default());
        block_on(async {
            let (start, finish) = (started.clone(), finished.clone());
            spawn_blocking(move || {
                start.add();
                thread::sleep(20 * MILLISECOND);
                finish.add();
            });
            until(|| started.get() == 1).await;
        });
        assert_eq!(finished.get(), 1);
        Ok(())
    });
}

#[test]
fn shutdown_timeout_leaves_a_stuck_job_and_a_stuck_worker_behind() {
    bounded(|| {
        let runtime = Builder::new().worker_threads(2).max_blocking_threads(1).build()?;
        let stuck = Counter::default();
        let stick = || {
            let ((release, released), stuck) = (mpsc::channel::<()>(), stuck.clone());
            (release, move || {
                stuck.add();
                released.recv().is_err()
            })
        };
        let ((release_job, job), (release_worker, poll)) = (stick(), stick());
        let (job, task) = (runtime.spawn_blocking(job), runtime.spawn(async move { poll() }));
        let (queued, parked) = (runtime.spawn_blocking(|| ()), runtime.spawn(sleep(HOUR)));
        runtime.block_on(until(|| stuck.get() == 2));

        runtime.shutdown_timeout(10 * MILLISECOND);
        assert!(block_on(queued).unwrap_err().is_cancelled());
        drop((release_job, release_worker));
        assert!(block_on(job)? && block_on(task)?);
        assert!(block_on(parked).unwrap_err().is_cancelled());
        Ok(())
    });
}
