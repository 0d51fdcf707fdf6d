pub use provider::FetchFuture;
pub use provider::SecretFuture; //~ error: E0603
