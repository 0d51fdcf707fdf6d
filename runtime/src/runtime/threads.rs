//! A set of threads that can be waited for with a timeout, which `JoinHandle::join` lacks.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{io, mem};

use crate::sync::{Condvar, Mutex};

pub(super) struct Threads {
    name: String,
    stack_size: Option<usize>,
    handles: Mutex<Vec<JoinHandle<()>>>,
    running: Arc<Running>,
}

#[derive(Default)]
struct Running {
    count: Mutex<usize>,
    changed: Condvar,
}

/// Counts as one running thread until dropped: when it ends, panics or fails to start.
struct Membership(Arc<Running>);

impl Drop for Membership {
    fn drop(&mut self) {
        *self.0.count.lock() -= 1;
        self.0.changed.notify_all();
    }
}

impl Threads {
    pub(super) fn new(name: String, stack_size: Option<usize>) -> Self {
        Self { name, stack_size, handles: Mutex::default(), running: Arc::default() }
    }

    pub(super) fn spawn(&self, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
        let mut builder = thread::Builder::new().name(self.name.clone());
        if let Some(bytes) = self.stack_size {
            builder = builder.stack_size(bytes);
        }
        *self.running.count.lock() += 1;
        let membership = Membership(Arc::clone(&self.running));

        // Locked first, so that the new thread finds itself in the set.
        let mut handles = self.handles.lock();
        handles.retain(|handle| !handle.is_finished());
        handles.push(builder.spawn(move || {
            let _membership = membership;
            body();
        })?);
        Ok(())
    }

    pub(super) fn include_current(&self) -> bool {
        let current = thread::current().id();
        self.handles.lock().iter().any(|handle| handle.thread().id() == current)
    }

    /// Joins the threads if they all end within `timeout`, and otherwise leaves them running.
    pub(super) fn wait(&self, timeout: Duration) {
        let Running { count, changed } = &*self.running;
        if *changed.wait_while(count.lock(), timeout, |count| *count > 0) > 0 {
            return;
        }
        let handles = mem::take(&mut *self.handles.lock());
        for handle in handles {
            // A thread's panic has been reported by the panic hook.
            let _ = handle.join();
        }
    }
}
