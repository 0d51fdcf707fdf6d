use crate::harness::*;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::fmt;

/// An `anyhow::Error` would print its backtrace, which differs.
async fn worded<T>(future: impl Future<Output = Result<T>>) -> Result<T, String> {
    future.await.map_err(|error| format!("{error:#}"))
}

#[derive(Debug)]
struct Failure(Noisy);

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.name)
    }
}

impl std::error::Error for Failure {}

// Each form of `bail!` leaves with the usual drops.
#[unsugar]
async fn bails(how: u8, failure: Failure) -> Result<i32> {
    let local = noisy("local");
    match pause_with(how).await {
        0 => bail!("plain"),
        1 => bail!("{how} {local:?} {}", pause_with(1).await),
        2 => bail!(failure),
        3 => return Err(anyhow!("{failure}").context(local.name)),
        _ => {}
    }
    Ok(failure.0.wait().await)
}

fn case_bail(d: &Driver) {
    for how in 0..5 {
        d.run(worded(bails(how, Failure(noisy("failure")))));
    }
}

// `ensure!` evaluates its error, and moves it, only on failure. With none, it words its own.
#[unsugar]
async fn ensures(n: i32, failure: Failure) -> Result<i32> {
    let local = noisy("local");
    ensure!(pause_with(n).await > 0, "{n} and {}", local.peek());
    ensure!(n > 1, failure);
    pause("p").await;
    ensure!(n > local.peek() + 1);
    Ok(failure.0.wait().await)
}

fn case_ensure(d: &Driver) {
    for n in 0..4 {
        d.run(worded(ensures(n, Failure(noisy("failure")))));
    }
}

// `?` converts errors beside these macros.
#[unsugar]
async fn converts(text: &str) -> Result<u8> {
    let n: u8 = pause_with(text).await.parse().with_context(|| format!("in {text}"))?;
    ensure!(n != 0);
    Ok(u8::try_from(pause_with(i32::from(n) * 2).await)?)
}

fn case_question_mark(d: &Driver) {
    for text in ["x", "0", "200", "1"] {
        d.run(worded(converts(text)));
    }
}

// The temporaries of the condition drop before the error is made.
#[unsugar]
async fn ensures_beside_a_temporary() -> Result<()> {
    ensure!(noisy("condition").peek() == pause_with(-1).await, "{}", note("error", 0));
    Ok(())
}

fn case_temporary_of_a_condition(d: &Driver) {
    d.run(worded(ensures_beside_a_temporary()));
}

// rustc orders an array's drops once for all returns, and `bail!` is one.
#[unsugar]
async fn bails_with_holes(how: u8) -> Result<()> {
    let list = [noisy("first"), noisy("second"), noisy("third")];
    if pause_with(how).await == 0 {
        return Ok(());
    }
    let [_first, ..] = list;
    if how == 1 {
        anyhow::bail!("one");
    }
    pause_with(how).await;
    Ok(())
}

fn case_array_with_holes(d: &Driver) {
    (0..3).for_each(|how| d.run(worded(bails_with_holes(how))));
}

cases![case_bail, case_array_with_holes, case_ensure, case_temporary_of_a_condition, case_question_mark];
