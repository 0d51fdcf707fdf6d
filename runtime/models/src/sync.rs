//! Stands in for the runtime's module of the same name.

pub(crate) use loom::sync::atomic;
use loom::sync::{Condvar, MutexGuard};

pub(crate) struct Mutex<T>(loom::sync::Mutex<T>);

impl<T> Mutex<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(loom::sync::Mutex::new(value))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap()
    }
}

/// An edge-triggered event: signals merge while it is pending, and it ends one wait.
pub(crate) struct Edge {
    pending: Mutex<bool>,
    changed: Condvar,
}

impl Edge {
    pub(crate) fn new() -> Self {
        Self { pending: Mutex::new(false), changed: Condvar::new() }
    }

    pub(crate) fn signal(&self) {
        *self.pending.lock() = true;
        self.changed.notify_one();
    }

    pub(crate) fn wait(&self) {
        let mut pending = self.pending.lock();
        while !*pending {
            pending = self.changed.wait(pending).unwrap();
        }
        *pending = false;
    }
}
