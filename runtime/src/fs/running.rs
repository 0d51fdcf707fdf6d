//! A job that is under way, in the current runtime's ring or on its blocking pool.

use std::ffi::CString;
use std::fs::File;
use std::future::poll_fn;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use rustix::fs::OFlags;

use super::job::{Done, Job};
use crate::reactor::{FileRequest, Reactor};
use crate::runtime::{Handle, context};
use crate::scheduler::budget;
use crate::task::{JoinHandle, spawn_blocking};

pub(super) const FOR_READING: OFlags = OFlags::RDONLY;
pub(super) const FOR_REPLACING: OFlags = OFlags::WRONLY.union(OFlags::CREATE).union(OFlags::TRUNC);

pub(super) enum Running {
    InRing(FileRequest),
    OnPool(JoinHandle<io::Result<Done>>),
}

impl Running {
    pub(super) fn start(job: Job) -> io::Result<Self> {
        Ok(match reactor_with_ring() {
            Some(reactor) => Self::InRing(FileRequest::start(&reactor, job)?),
            None => Self::OnPool(spawn_blocking(|| job.run())),
        })
    }

    pub(super) fn poll(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<Done>> {
        match self {
            Self::InRing(request) => budget::metered(cx, |cx| request.poll(cx)),
            Self::OnPool(job) => Pin::new(job).poll(cx).map(|outcome| outcome?),
        }
    }

    /// Polls free of charge, with a waker that does not panic.
    pub(super) fn poll_trusted(&mut self, waker: &Waker) -> Poll<io::Result<Done>> {
        match self {
            Self::InRing(request) => request.poll(&Context::from_waker(waker)),
            Self::OnPool(job) => job.poll_trusted(waker).map(|outcome| outcome?),
        }
    }
}

pub(super) fn reactor_with_ring() -> Option<Arc<Reactor>> {
    context::with_handle(Handle::reactor).upgrade().filter(|reactor| reactor.has_ring())
}

pub(super) async fn run(job: Job) -> io::Result<Done> {
    let mut running = Running::start(job)?;
    poll_fn(|cx| running.poll(cx)).await
}

pub(super) async fn open(path: &Path, flags: OFlags) -> io::Result<Arc<File>> {
    budget::take_turn().await;
    let path = CString::new(path.as_os_str().as_bytes())?;
    match run(Job::Open { path, flags: flags | OFlags::CLOEXEC }).await? {
        Done::Opened(file) => Ok(Arc::new(file.into())),
        _ => unreachable!("the job opens"),
    }
}
