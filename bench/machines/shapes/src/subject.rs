//! Turns a call that gives a future into something that can be measured.

use std::hint::black_box;
use std::mem::ManuallyDrop;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

/// How far a future is driven before it is dropped.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Completed,
    /// It is polled once.
    Cancelled,
}

/// A future, with its type erased.
#[derive(Clone)]
pub struct Subject {
    pub name: &'static str,
    pub bytes: usize,
    /// The addresses of its `create`, `poll` and `drop`.
    pub entries: [usize; 3],
    /// Creates, drives and drops it this many times.
    pub repeat: fn(u32, Ending),
    /// Its output and the number of polls that it took, for checking that two subjects agree.
    pub outcome: fn() -> String,
}

/// The three things that an executor does with a future. Each is a function of its own that is
/// called through a pointer, so the optimiser knows no more than it does about a spawned task.
pub struct Task<Fixture, F: Future> {
    pub create: fn(Fixture) -> F,
    pub poll: fn(Pin<&mut F>, &mut Context<'_>) -> Poll<F::Output>,
    pub drop: unsafe fn(&mut ManuallyDrop<F>),
}

impl<Fixture, F: Future> Task<Fixture, F> {
    pub fn bytes(&self) -> usize {
        size_of::<F>()
    }

    pub fn entries(&self) -> [usize; 3] {
        [self.create as usize, self.poll as usize, self.drop as usize]
    }

    /// Polls until the future is ready or `go_on` says no.
    #[inline(always)]
    pub fn run(&self, fixture: Fixture, mut go_on: impl FnMut() -> bool) -> Option<F::Output> {
        let mut cx = Context::from_waker(Waker::noop());
        let mut future = ManuallyDrop::new(black_box(self.create)(fixture));
        let poll = black_box(self.poll);
        let unwinding = AbortOnDrop;
        let output = loop {
            // SAFETY: the future stays here until it is dropped below, or the process aborts.
            match poll(unsafe { Pin::new_unchecked(&mut *future) }, &mut cx) {
                Poll::Ready(output) => break Some(output),
                Poll::Pending if go_on() => {}
                Poll::Pending => break None,
            }
        };
        std::mem::forget(unwinding);
        // SAFETY: the future is not used again.
        unsafe { black_box(self.drop)(&mut future) };
        output
    }
}

struct AbortOnDrop;

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        std::process::abort();
    }
}

/// Defines `subjects()` from entries of the form `name(fixture: Type = value) => call;`. The call
/// sees the fixture as a `&mut Type`, and must leave it fit for the next call.
#[macro_export]
macro_rules! subjects {
    ($($name:ident($fixture:ident: $type:ty = $value:expr) => $call:expr;)*) => {
        pub fn subjects() -> Vec<$crate::Subject> {
            vec![$($name::subject()),*]
        }

        $(mod $name {
            use super::*;
            use std::mem::ManuallyDrop;
            use std::pin::Pin;
            use std::task::{Context, Poll};
            use $crate::{Ending, Subject, Task};

            fn create($fixture: &mut $type) -> impl Future<Output: std::fmt::Debug> {
                $call
            }

            fn poll<F: Future>(future: Pin<&mut F>, cx: &mut Context<'_>) -> Poll<F::Output> {
                future.poll(cx)
            }

            unsafe fn drop<F>(future: &mut ManuallyDrop<F>) {
                // SAFETY: the caller does not use it again.
                unsafe { ManuallyDrop::drop(future) }
            }

            fn repeat(times: u32, ending: Ending) {
                let mut fixture = $value;
                for _ in 0..times {
                    Task { create, poll, drop }.run(&mut fixture, || ending == Ending::Completed);
                }
            }

            fn outcome() -> String {
                let (mut fixture, mut polls) = ($value, 1);
                let output = Task { create, poll, drop }.run(&mut fixture, || {
                    polls += 1;
                    true
                });
                format!("{output:?} after {polls} polls")
            }

            pub fn subject() -> Subject {
                let task = Task { create, poll, drop };
                let (bytes, entries) = (task.bytes(), task.entries());
                Subject { name: stringify!($name), bytes, entries, repeat, outcome }
            }
        })*
    };
}
