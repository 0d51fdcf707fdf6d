//! Async backtraces: the annotated functions that a future is suspended in.
//!
//! [`trace`] polls any future with a waker that generated code recognises as it suspends, and
//! [`nest`] arranges the frames that it reports. Neither allocates, and they serve any executor.
//!
//! ```
//! use std::pin::pin;
//! use std::sync::Mutex;
//! use std::task::{Context, Waker};
//! use unsugar::{backtrace, unsugar};
//!
//! #[unsugar]
//! async fn outer() {
//!     inner().await
//! }
//!
//! #[unsugar]
//! async fn inner() {
//!     std::future::pending().await
//! }
//!
//! let frames = Mutex::new(Vec::new());
//! let mut cx = Context::from_waker(Waker::noop());
//! let poll = backtrace::trace(pin!(outer()), &mut cx, |it| frames.lock().unwrap().push(it));
//! assert!(poll.is_pending());
//!
//! let mut frames = frames.into_inner().unwrap();
//! backtrace::nest(&mut frames);
//! let lines: Vec<_> = frames.iter().map(|it| (it.depth(), it.state().function())).collect();
//! assert_eq!(lines, [(0, "outer"), (1, "inner")]);
//! ```

mod nesting;
mod waker;

use core::ops::Range;

pub use self::nesting::nest;
pub(crate) use self::waker::suspended;
pub use self::waker::trace;
use crate::State;

/// One annotated function that suspended during [`trace`]. The [module](self) has an example.
#[derive(Clone, Debug)]
pub struct Frame {
    state: &'static State,
    /// How many frames came before it in the same poll.
    order: usize,
    /// The addresses of its future.
    bytes: Range<usize>,
    home: Home,
    /// The bytes of stack between `trace` and its poll.
    stack: usize,
    /// Whether the waker was cloned or woken since the frame before.
    follows_a_leaf: bool,
    /// The `order` of its first descendant, or its own if it has none.
    first: usize,
    depth: usize,
}

/// Where a frame's future is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Home {
    /// It is the traced future.
    Root,
    /// Inside the traced future, or inside another frame.
    Inline,
    /// Behind a pointer.
    Boxed,
}

impl Frame {
    /// The function, and the await at which it stopped.
    pub fn state(&self) -> &'static State {
        self.state
    }

    /// How many frames await this one, directly or not. It is zero until [`nest`] has run.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

fn encloses(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
