//! What the examples and their tests share.

mod test_server;
mod watch;

pub use test_server::TestServer;
pub use watch::watch;
