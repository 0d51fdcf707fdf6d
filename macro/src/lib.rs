//! [`#[unsugar]`](unsugar) rewrites an unchanged `async fn` into a visible state machine: an enum
//! with one variant for each await, and a poll loop over it.
//!
//! ```
//! use unsugar::unsugar;
//!
//! #[unsugar]
//! async fn double(n: u32) -> u32 {
//!     std::future::ready(n).await * 2
//! }
//!
//! let future: DoubleFuture = double(21);
//! assert!(matches!(future, DoubleFuture::Start { .. }));
//! ```
//!
//! The function behaves as the native one does, or it does not compile. The future needs no heap,
//! runs on any executor, and tells its state through [`Inspect`].
//!
//! # Features
//!
//! `backtrace` adds the module of that name, which finds where a task is waiting. It costs each
//! `Pending` one comparison. `unsugar-runtime` turns it on.

#![no_std]
#![debugger_visualizer(gdb_script_file = "gdb.py")]

#[cfg(feature = "backtrace")]
pub mod backtrace;
mod inspect;
#[doc(hidden)]
pub mod machine;

#[cfg(feature = "__source")]
#[doc(hidden)]
pub const SOURCE_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

pub use inspect::{Inspect, State};
/// Turns an `async fn foo` into `enum FooFuture` and a plain `fn foo` that returns it.
///
/// On an `impl` block it does so for each async method, and the enum's name begins with the type's.
/// On a trait it does so for each provided one, which then returns `impl Future`, and on an inline
/// `mod` for each item. On a plain `fn` that returns an `async move` block, it does so for the block.
///
/// ```
/// use std::future::ready;
/// use unsugar::unsugar;
///
/// struct Counter(u32);
///
/// #[unsugar]
/// impl Counter {
///     async fn add(&mut self, amount: u32) {
///         self.0 += ready(amount).await;
///     }
///
///     #[unsugar(name = Total)]
///     async fn get(&self) -> u32 {
///         self.0
///     }
/// }
///
/// let mut counter = Counter(0);
/// let _: CounterAddFuture<'_> = counter.add(1);
/// let _: Total<'_> = counter.get();
/// ```
///
/// A generic function's future has a name if the type of all that it holds across an await is
/// written. `named` makes it an error if one is missing.
///
/// ```
/// use unsugar::unsugar;
///
/// #[unsugar(named)]
/// async fn then<A: Future, B: Future>(first: A, next: fn(A::Output) -> B) -> B::Output {
///     let output = first.await;
///     let second: B = next(output);
///     second.await
/// }
///
/// let _: ThenFuture<_, _> = then(std::future::ready(1), std::future::ready);
/// ```
///
/// | Option | Effect |
/// |---|---|
/// | `name = Type`, `name = pub Type<F>` | Renames the enum, and can choose its attributes, visibility and parameters. |
/// | `name = pub struct Type<F>` | As that, and the type is a struct around a private enum. |
/// | `Unpin` | As `named`, and the future is a struct that is `Unpin` if those that it awaits are. |
/// | `const` | As `named`, and the function is `const`. |
/// | `blocks` | Makes a machine of every `async move` block that awaits. |
/// | `awaits(macros)`, `declares(macros)` | Says that these macros hide an await, or declare a variable. |
/// | `own(macros)` | Says that these are your own macros, and not std's or tokio's of those names. |
/// | `skip` | Leaves a method of an annotated block native. |
/// | `named` | Demands a future that can be named. |
/// | `room(A, B)` | As `named`, with as many bytes as these types have for what has no written type. |
/// | `opaque` | Gives up the name. Functions that call each other need it. |
/// | `Send`, `Send(bounds)` | States that the future is `Send`, and checks the native one. |
/// | `?Send` | Makes a nameable future not `Send`. |
/// | `method` | Marks a lone associated function that mentions neither `self` nor `Self`, if it is not indented. |
/// | `crate = path` | Names this crate, if it is renamed or re-exported. |
///
/// Put it above other attribute macros, such as `#[tokio::main]`.
pub use unsugar_attribute::unsugar;
