//! The results of writes, kept until their writers come back.
//!
//! A poll cannot tell a write that was cancelled from one that still waits. Only the writer's own
//! task shows which, by repeating the write or by going on to something else.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::task::Waker;

use crate::shield::Shield;

/// Bounds what the tasks that never come back leave behind.
const MOST_SET_ASIDE: usize = 64;

/// The bytes that the kernel took.
type Outcome = io::Result<Vec<u8>>;

#[derive(Default)]
pub(super) struct Receipts {
    /// Who began the latest write.
    writer: Option<Writer>,
    /// Any task may claim it, since a future may move between two polls.
    latest: Option<Outcome>,
    /// Overtaken by another task's call, and now only for their writers.
    set_aside: VecDeque<(Writer, Outcome)>,
}

struct Writer {
    /// The waker's data, because `will_wake` may deny that a clone is the same.
    address: usize,
    /// Keeps another task from getting the address.
    _waker: Arc<Shield>,
}

impl Writer {
    fn is(&self, waker: &Waker) -> bool {
        self.address == waker.data().addr()
    }
}

impl Receipts {
    pub(super) fn begin(&mut self, waker: &Waker) {
        self.writer = Some(Writer { address: waker.data().addr(), _waker: Shield::new(waker) });
    }

    pub(super) fn end(&mut self, outcome: Outcome) {
        self.latest = Some(outcome);
    }

    pub(super) fn is_latest_from(&self, waker: &Waker) -> bool {
        self.writer.as_ref().is_some_and(|it| it.is(waker))
    }

    /// Gives the count of an overtaken write that `buf` repeats.
    pub(super) fn claim_set_aside(
        &mut self,
        waker: &Waker,
        buf: &[u8],
    ) -> io::Result<Option<usize>> {
        Ok(self.take_set_aside(waker)?.filter(|it| buf.starts_with(it)).map(|it| it.len()))
    }

    /// Gives the count of the latest write if `buf` repeats it, and otherwise settles it.
    pub(super) fn claim(&mut self, waker: &Waker, buf: &[u8]) -> io::Result<Option<usize>> {
        match self.latest.take_if(|it| it.as_ref().is_ok_and(|bytes| buf.starts_with(bytes))) {
            Some(outcome) => {
                self.writer = None;
                outcome.map(|bytes| Some(bytes.len()))
            }
            None => self.settle(waker).map(|()| None),
        }
    }

    /// Forgets this task's write, and sets another's aside. Gives the failure of either, since the
    /// other task may be gone.
    pub(super) fn settle(&mut self, waker: &Waker) -> io::Result<()> {
        self.take_set_aside(waker)?;
        let writer = self.writer.take().filter(|it| !it.is(waker));
        let Some(outcome) = self.latest.take() else { return Ok(()) };
        let Some(writer) = writer else { return outcome.map(drop) };
        let report = outcome.as_ref().map(drop).map_err(copy);
        if self.set_aside.len() == MOST_SET_ASIDE {
            self.set_aside.pop_front();
        }
        self.set_aside.push_back((writer, outcome));
        report
    }

    /// For a caller that has the file to itself. Their failures have been reported.
    pub(super) fn forget_set_aside(&mut self) {
        self.set_aside.clear();
    }

    /// Settles every write, for a caller that has the file to itself.
    pub(super) fn settle_all(&mut self) -> io::Result<()> {
        self.forget_set_aside();
        self.writer = None;
        self.latest.take().transpose().map(drop)
    }

    fn take_set_aside(&mut self, waker: &Waker) -> io::Result<Option<Vec<u8>>> {
        let index = self.set_aside.iter().position(|(writer, _)| writer.is(waker));
        index.and_then(|it| self.set_aside.remove(it)).map(|(_, outcome)| outcome).transpose()
    }
}

fn copy(error: &io::Error) -> io::Error {
    match error.raw_os_error() {
        Some(code) => io::Error::from_raw_os_error(code),
        None => io::Error::new(error.kind(), error.to_string()),
    }
}
