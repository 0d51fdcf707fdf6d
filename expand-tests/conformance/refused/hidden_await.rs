// Refused: an attribute cannot see inside a macro that is defined elsewhere.

use crate::harness::*;

macro_rules! wait_for {
    ($future:expr) => {
        $future.await //~ error: E0728
    };
}

// An await hidden in a macro suspends as usual, or the function does not compile.
#[unsugar]
async fn hidden_await() -> i32 {
    let a = noisy("a");
    pause("visible").await;
    let n = wait_for!(pause_with(2));
    a.peek() + n
}

fn case_hidden_await(d: &Driver) {
    d.run(hidden_await());
}

cases![case_hidden_await,];
