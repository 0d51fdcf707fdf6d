use crate::harness::*;
use futures::{FutureExt, StreamExt, join, pin_mut, select, select_biased, stream, try_join};

async fn fails(value: Noisy, fail: bool) -> Result<i32, Noisy> {
    pause(value.name).await;
    if fail { Err(value) } else { Ok(value.wait().await) }
}

// `join!` and `try_join!` take futures from variables and from expressions.
#[unsugar]
async fn joins(shared: Noisy, fail: bool) -> Result<i32, Noisy> {
    let stored = shared.wait();
    let (a, b) = join!(stored, pause_with(noisy("temporary").peek()));
    let (c, d) = try_join!(fails(noisy("first"), false), fails(noisy("second"), fail))?;
    Ok(a + b + c + d + shared.wait().await)
}

fn case_join(d: &Driver) {
    d.run(joins(noisy("shared"), false));
    d.run(joins(noisy("shared"), true));
}

// A branch may use a variable, which drops at the end of its scope whichever one runs.
#[unsugar]
async fn joins_a_branch(kept: Noisy, take: bool) -> i32 {
    let later = noisy("later");
    let (a, b) = join!(pause_with(1), if take { kept.wait() } else { later.wait() });
    a + b + later.peek()
}

fn case_branch_in_an_operand(d: &Driver) {
    d.run(joins_a_branch(noisy("kept"), false));
    d.run(joins_a_branch(noisy("kept"), true));
}

// A future that is given by name is borrowed, and skipped once it has finished.
#[unsugar]
async fn selects(value: Noisy) -> i32 {
    let (first, second) = (value.wait().fuse(), pause_with(noisy("second")).fuse());
    pin_mut!(first, second);
    let mut items = stream::iter([10, 20]).fuse();
    let mut total = 0;
    loop {
        select_biased! {
            n = first => total += n + value.wait().await,
            made = &mut second => total += made.wait().await,
            n = items.select_next_some() => total += pause_with(n).await,
            complete => break total,
        }
    }
}

fn case_select_biased(d: &Driver) {
    d.run(selects(noisy("value")));
}

// `default` wins when nothing is ready. With one branch, the random order is no matter.
#[unsugar]
async fn with_default(value: Noisy) -> i32 {
    let mut waiting = Box::pin(value.wait().fuse());
    loop {
        select! {
            n = waiting => return n,
            default => pause("idle").await,
        }
    }
}

fn case_select_default(d: &Driver) {
    d.run(with_default(noisy("value")));
}

// `stream!` moves what it names, as an `async move` block does.
#[unsugar]
async fn streams(moved: Noisy, rounds: i32) -> i32 {
    pause("before").await;
    let items = async_stream::stream! {
        for round in 0..rounds {
            yield round + moved.wait().await;
        }
    };
    pin_mut!(items);
    let mut total = rounds;
    while let Some(n) = items.next().await {
        total += n;
    }
    total
}

fn case_stream(d: &Driver) {
    d.run(streams(noisy("moved"), 2));
}

// A block borrows the future that its `select!` names.
#[unsugar]
async fn selects_in_a_block(value: Noisy) -> i32 {
    let mut held = Box::pin(value.wait().fuse());
    let _last = noisy("last");
    let first = async { select_biased! { it = held => it } }.await;
    pause("after").await;
    first
}

fn case_select_in_a_block(d: &Driver) {
    d.run(selects_in_a_block(noisy("value")));
}

// The expansion has the handler of `complete` last, and a block captures in that order.
#[unsugar]
async fn completes_first(first: Noisy, second: Noisy) -> i32 {
    let job = async move {
        let mut waiting = Box::pin(pause("waiting").fuse());
        select_biased! {
            complete => first.peek(),
            _ = waiting => second.peek(),
        }
    };
    pause("before").await;
    job.await
}

fn case_complete_comes_first(d: &Driver) {
    d.run(completes_first(noisy("first"), noisy("second")));
}

// The bare name is futures' macro, which only borrows the future at its last use.
#[unsugar]
async fn loser_stays(value: Noisy) {
    let mut loser = Box::pin(value.wait().fuse());
    select! { _ = loser => {}, default => {} }
    pause("after").await;
}

fn case_loser_stays(d: &Driver) {
    d.run(loser_stays(noisy("value")));
}

cases![case_loser_stays, case_complete_comes_first, case_select_in_a_block, case_join, case_branch_in_an_operand, case_select_biased, case_select_default, case_stream];
