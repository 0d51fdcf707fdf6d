//! What one task says when it is asked where it is.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use unsugar::{State, backtrace};

use crate::sync::Mutex;

pub(crate) struct Sighting {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) stack: Stack,
}

/// The order of the variants is that of a dump: the tasks that are likeliest to be at fault lead.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stack {
    /// The task was not polled in time.
    Unanswered,
    /// Each annotated function and its depth, outermost first.
    Frames(Vec<(usize, &'static State)>),
    /// No annotated function was met, so all that is known is the type of the task's future.
    Opaque(&'static str),
}

impl Stack {
    /// Polls `future` once. The stack means nothing unless it is still pending.
    pub(crate) fn capture<T>(
        future: Pin<&mut (dyn Future<Output = T> + '_)>,
        future_type: &'static str,
        cx: &mut Context<'_>,
    ) -> (Poll<T>, Self) {
        let frames = Mutex::new(Vec::new());
        let poll = backtrace::trace(future, cx, |frame| frames.lock().push(frame));
        (poll, Self::new(frames.into_inner(), future_type))
    }

    fn new(mut frames: Vec<backtrace::Frame>, future_type: &'static str) -> Self {
        if frames.is_empty() {
            return Self::Opaque(future_type);
        }
        backtrace::nest(&mut frames);
        Self::Frames(frames.iter().map(|frame| (frame.depth(), frame.state())).collect())
    }
}
