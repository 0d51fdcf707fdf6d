//! What a generated future can tell about itself.

use core::fmt;

/// Implemented by every future that `#[unsugar]` generates.
///
/// It reads only the enum's tag, never a variable: those may be moved or mutably borrowed.
///
/// ```
/// use unsugar::{Inspect, unsugar};
///
/// #[unsugar]
/// async fn nap(seconds: u64) {
///     std::future::ready(seconds).await;
/// }
///
/// let future = nap(3);
/// assert_eq!(future.state().name(), "Start");
/// assert_eq!(future.state().variables(), ["seconds"]);
/// assert_eq!(future.states()[1].awaiting(), Some("std::future::ready(seconds)"));
/// ```
pub trait Inspect {
    /// Every state: `Start`, one for each await in source order, and `Done`.
    fn states(&self) -> &'static [State];

    /// The position of the current state in [`states`](Self::states).
    fn state_index(&self) -> usize;

    /// The current state.
    fn state(&self) -> &'static State {
        &self.states()[self.state_index()]
    }
}

/// One variant of a generated future. It displays as one line of an async backtrace.
///
/// ```
/// use unsugar::{Inspect, unsugar};
///
/// #[unsugar]
/// async fn wait() {
///     std::future::pending().await
/// }
///
/// let state = &wait().states()[1];
/// let (file, line) = (state.file(), state.line());
/// assert_eq!(state.function(), "wait");
/// assert_eq!(state.to_string(), format!("wait State1 {file}:{line} awaiting std::future::pending()"));
/// ```
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    pub(crate) function: &'static str,
    pub(crate) name: &'static str,
    pub(crate) awaiting: &'static str,
    pub(crate) file: &'static str,
    pub(crate) line: u32,
    pub(crate) variables: &'static [&'static str],
}

impl State {
    /// The function's name. For a method in an annotated `impl`, it is `Type::method`.
    pub fn function(&self) -> &'static str {
        self.function
    }

    /// The variant's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The awaited expression, shortened if it is long. `Start` and `Done` have none.
    pub fn awaiting(&self) -> Option<&'static str> {
        Some(self.awaiting).filter(|it| !it.is_empty())
    }

    /// The function's source file.
    pub fn file(&self) -> &'static str {
        self.file
    }

    /// The line of the await. For `Start` and `Done`, the function's first and last.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The names of the variables that have a field in this state.
    pub fn variables(&self) -> &'static [&'static str] {
        self.variables
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} {}:{}", self.function, self.name, self.file, self.line)?;
        self.awaiting().map_or(Ok(()), |awaited| write!(formatter, " awaiting {awaited}"))
    }
}
