//! Every shape of function, written so that no lint has anything to say about the native code.

#![forbid(unsafe_code, missing_docs, private_bounds, private_interfaces)]
#![warn(clippy::pedantic, rust_2018_idioms, unused)]
#![warn(missing_debug_implementations, unreachable_pub, unused_qualifications)]

use std::fmt::Display;
use std::future::ready;
use std::num::ParseIntError;

use unsugar::unsugar;

#[unsugar]
async fn private(text: &str) -> Result<u8, ParseIntError> {
    let number: u8 = ready(text).await.parse()?;
    ready(()).await;
    Ok(number)
}

/// Borrows, branches and loops.
#[unsugar]
pub async fn free(words: &[&str], mut out: String) -> String {
    for word in words {
        match private(word).await {
            Ok(0) => break,
            Ok(number) => out.push(char::from(number)),
            Err(_) => out.push_str(ready(word).await),
        }
    }
    out
}

/// Has the shape that cannot be named.
#[unsugar]
pub async fn generic<T: Display, const N: usize>(values: [T; N], tail: impl Display) -> String {
    let count = ready(values.len()).await;
    format!("{count}{tail}")
}

/// Returns a type with no name.
#[unsugar]
pub async fn abstract_output() -> impl Display {
    ready(1).await
}

/// Has methods.
#[derive(Debug)]
pub struct Counter(usize);

#[unsugar]
impl Counter {
    /// Takes no `self`.
    pub async fn open() -> Self {
        Self(ready(0).await)
    }

    /// Borrows `self`.
    pub async fn add(&mut self, text: &str) -> &usize {
        self.0 += ready(text).await.len();
        &self.0
    }

    /// Consumes `self`.
    pub async fn close(self) -> usize {
        ready(self.0).await
    }
}

impl Counter {
    /// Is annotated by itself.
    #[unsugar]
    pub async fn lone(&self) -> usize {
        ready(self.0).await
    }
}

/// Has an async method.
pub trait Source {
    /// Gives a number.
    fn next(&mut self) -> impl Future<Output = usize>;
}

#[unsugar]
impl Source for Counter {
    async fn next(&mut self) -> usize {
        *self.add("x").await
    }
}
