//! Tower middleware whose futures are annotated async functions: nameable, and with no box.
//! [`by_hand`] has one of the layers again, with the future that the function replaces.
//!
//! ```
//! use std::convert::Infallible;
//! use std::time::Duration;
//!
//! use tower::{ServiceBuilder, ServiceExt};
//! use unsugar_tower::{Authorise, Timeout};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() {
//! let check = |user: &'static str| async move {
//!     if user.is_empty() { Err("who is it?".to_owned()) } else { Ok(user) }
//! };
//! let service = ServiceBuilder::new()
//!     .layer_fn(|inner| Timeout::new(inner, Duration::from_secs(60)))
//!     .layer_fn(|inner| Authorise::new(inner, check))
//!     .service_fn(|user| async move { Ok::<_, Infallible>(format!("hello, {user}")) });
//!
//! assert_eq!(service.clone().oneshot("world").await.unwrap(), "hello, world");
//! assert_eq!(service.oneshot("").await.unwrap(), "who is it?");
//! # }
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod authorise {
    pub mod by_hand;
    pub mod unsugared;
}
mod retry;
mod timeout;

pub use authorise::by_hand;
pub use authorise::unsugared::{Authorise, AuthoriseFuture};
pub use retry::{Retry, RetryFuture};
pub use timeout::{Timeout, TimeoutFuture};

/// Takes the service that `poll_ready` readied, and leaves a clone, which need not be ready.
fn take_ready<S: Clone>(service: &mut S) -> S {
    let clone = service.clone();
    std::mem::replace(service, clone)
}
