//! The value that a dump gives, and its text.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use unsugar::State;

use super::{Sighting, Stack};

/// A group's heading shows at most this many names.
const NAMES_SHOWN: usize = 4;

/// Every live task, grouped by async backtrace. Print it, or look through its [`groups`](Self::groups).
///
/// ```
/// use unsugar_runtime::{block_on, dump};
///
/// let text = block_on(dump()).to_string();
/// assert!(text.starts_with("1 task is live\n\n1 task: \"block_on\"\n"));
/// ```
#[derive(Clone, Debug)]
pub struct Dump {
    groups: Vec<TaskGroup>,
    stuck: Vec<StuckThread>,
}

/// Tasks that are suspended in the same places.
///
/// ```
/// use unsugar::unsugar;
/// use unsugar_runtime::{block_on, dump, spawn, task};
///
/// #[unsugar]
/// async fn idle() {
///     std::future::pending().await
/// }
///
/// let dump = block_on(async {
///     spawn(idle());
///     task::Builder::new().name("janitor").spawn(idle());
///     dump().await
/// });
/// let group = &dump.groups()[0];
/// assert!(group.has_answered());
/// assert_eq!(group.count(), 2);
/// assert!(group.names().eq(["janitor"]));
/// assert!(group.frames().iter().map(|(_depth, state)| state.function()).eq(["idle"]));
/// ```
#[derive(Clone, Debug)]
pub struct TaskGroup {
    stack: Stack,
    count: usize,
    names: Vec<Arc<str>>,
}

#[derive(Clone, Debug)]
pub(super) struct StuckThread {
    /// Its index in the pool, or `None` for a thread in `block_on`.
    pub(super) worker: Option<usize>,
    pub(super) seen_for: Duration,
}

impl Dump {
    pub(super) fn new(sightings: Vec<Sighting>, stuck: Vec<StuckThread>) -> Self {
        let mut by_stack = BTreeMap::<Stack, (usize, Vec<_>)>::new();
        for Sighting { name, stack } in sightings {
            let (count, names) = by_stack.entry(stack).or_default();
            *count += 1;
            names.extend(name);
        }
        let group = |(stack, (count, mut names)): (_, (_, Vec<_>))| {
            names.sort_unstable();
            names.dedup();
            TaskGroup { stack, count, names }
        };
        let mut groups: Vec<_> = by_stack.into_iter().map(group).collect();
        groups.sort_by_key(|group| (group.has_answered(), Reverse(group.count)));
        Self { groups, stuck }
    }

    /// The tasks that did not answer, if any, and then the other groups, largest first.
    ///
    /// ```
    /// let dump = unsugar_runtime::block_on(unsugar_runtime::dump());
    /// assert_eq!(dump.groups().iter().map(|group| group.count()).sum::<usize>(), 1);
    /// ```
    pub fn groups(&self) -> &[TaskGroup] {
        &self.groups
    }

    /// How many of the runtime's threads were stuck in a poll. A [`Tracker`](super::Tracker) sees
    /// no threads, and gives zero.
    ///
    /// ```
    /// let dump = unsugar_runtime::block_on(unsugar_runtime::dump());
    /// if dump.stuck_threads() > 0 {
    ///     eprintln!("{dump}");
    /// }
    /// ```
    pub fn stuck_threads(&self) -> usize {
        self.stuck.len()
    }
}

/// The [type](TaskGroup) has an example of each method.
impl TaskGroup {
    /// How many tasks there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The distinct names among them, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    /// The annotated functions that they are in, outermost first, each after its depth.
    pub fn frames(&self) -> &[(usize, &'static State)] {
        match &self.stack {
            Stack::Frames(frames) => frames,
            Stack::Unanswered | Stack::Opaque(_) => &[],
        }
    }

    /// False for tasks that were not polled in time, and so have no frames.
    pub fn has_answered(&self) -> bool {
        self.stack != Stack::Unanswered
    }
}

impl fmt::Display for Dump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.groups.iter().map(TaskGroup::count).sum::<usize>() {
            1 => f.write_str("1 task is live")?,
            count => write!(f, "{count} tasks are live")?,
        }
        self.stuck.iter().try_for_each(|thread| write!(f, "\n{thread}"))?;
        self.groups.iter().try_for_each(|group| write!(f, "\n\n{group}"))
    }
}

impl fmt::Display for TaskGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.count, if self.count == 1 { "task" } else { "tasks" })?;
        for (position, name) in self.names().take(NAMES_SHOWN).enumerate() {
            // Quoted, so that a name from outside cannot forge a line.
            write!(f, "{} {name:?}", if position == 0 { ':' } else { ',' })?;
        }
        if self.names.len() > NAMES_SHOWN {
            f.write_str(", ..")?;
        }
        match &self.stack {
            Stack::Unanswered => {
                f.write_str("\n  no answer: in a long poll, or waiting for a turn")
            }
            Stack::Opaque(future_type) => write!(f, "\n  no annotated function in {future_type}"),
            Stack::Frames(frames) => frames.iter().try_for_each(|(depth, state)| {
                write!(f, "\n{:indent$}{state}", "", indent = 2 * (depth + 1))
            }),
        }
    }
}

impl fmt::Display for StuckThread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.worker {
            Some(index) => write!(f, "worker {index}")?,
            None => f.write_str("a thread in `block_on`")?,
        }
        write!(f, " is stuck: it has been in one poll for at least {:.1?}", self.seen_for)
    }
}
