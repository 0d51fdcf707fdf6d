use crate::harness::*;
use tokio::sync::mpsc;

async fn fails(value: Noisy, fail: bool) -> Result<i32, Noisy> {
    pause(value.name).await;
    if fail { Err(value) } else { Ok(value.wait().await) }
}

// The operands of `join!` borrow, change and move variables.
#[unsugar]
async fn joins(shared: Noisy, mut changed: Noisy, moved: Noisy) -> i32 {
    pause("before").await;
    let (a, b, c) = tokio::join!(
        shared.wait(),
        async { changed.wait().await + changed.bump() },
        pause_with(moved),
    );
    pause("after").await;
    a + b + c.consume() + changed.peek()
}

fn case_join(d: &Driver) {
    d.run(joins(noisy("shared"), noisy("changed"), noisy("moved")));
}

// What a later operand would have moved stays to its own turn.
#[unsugar]
async fn leaves_an_operand(early: Option<i32>, late: Option<i32>) -> Option<i32> {
    let moved = noisy("moved");
    let _after = noisy("after");
    let (a, b, c) = tokio::join!(pause_with(noisy("first")), pause_with(early?), pause_with(moved));
    let chosen = tokio::select! {
        biased;
        n = pause_with(late?) => pause_with(n).await,
        value = pause_with(c), if b > 0 => value.consume(),
    };
    Some(a.consume() + chosen)
}

fn case_exit_from_an_operand(d: &Driver) {
    d.run(leaves_an_operand(None, None));
    d.run(leaves_an_operand(Some(1), None));
    d.run(leaves_an_operand(Some(1), Some(2)));
}

// `try_join!` drops the others at the first error.
#[unsugar]
async fn try_joins(fail: bool) -> Result<i32, Noisy> {
    let first = fails(noisy("first"), false);
    let (a, b) = tokio::try_join!(first, fails(noisy("second"), fail))?;
    Ok(a + pause_with(b).await)
}

fn case_try_join(d: &Driver) {
    d.run(try_joins(false));
    d.run(try_joins(true));
}

// Handlers await and jump, patterns filter, conditions disable, and a pinned future lasts.
#[unsugar]
async fn selects(mut items: Vec<Option<Noisy>>, is_limited: bool) -> Result<i32, Noisy> {
    let deadline = async { noisy("deadline").wait().await + noisy("overtime").wait().await };
    tokio::pin!(deadline);
    let mut total = 0;
    loop {
        tokio::select! {
            biased;
            n = &mut deadline, if is_limited => return Ok(total + n),
            Some(Some(mut item)) = pause_with(items.pop()) => {
                if item.name == "skipped" {
                    continue;
                }
                total += item.bump() + fails(item, total > 0).await?;
            }
            else => break,
        }
    }
    Ok(pause_with(total).await)
}

fn case_select(d: &Driver) {
    let items = |names: &[&'static str]| names.iter().map(|name| Some(noisy(name))).collect();
    d.run(selects(items(&["a", "skipped"]), false));
    d.run(selects(items(&["a", "b"]), false));
    d.run(selects(items(&["skipped", "skipped", "skipped"]), true));
}

// The losers drop before the handler runs, and the winner's value after it.
#[unsugar]
async fn select_drops(loser: Noisy) -> i32 {
    tokio::select! {
        biased;
        _ = pause_with(noisy("unbound")) => pause_with(1).await,
        (bound, _) = pause_with((loser, noisy("rest"))) => bound.wait().await,
    }
}

fn case_select_drops(d: &Driver) {
    d.run(select_drops(noisy("loser")));
}

// A server's loop, with a real channel.
#[unsugar]
async fn serves(mut requests: mpsc::UnboundedReceiver<Noisy>) -> i32 {
    let mut total = 0;
    tokio::pin! {
        let stop = std::future::pending::<()>();
    }
    while total < 10 {
        let request = tokio::select! {
            biased;
            () = stop.as_mut() => unreachable!(),
            request = requests.recv() => match request {
                Some(request) => request,
                None => break,
            },
        };
        total += request.wait().await;
    }
    total
}

fn case_channel(d: &Driver) {
    let (sender, requests) = mpsc::unbounded_channel();
    ["a", "b"].into_iter().for_each(|name| sender.send(noisy(name)).unwrap());
    drop(sender);
    d.run(serves(requests));
}

cases![case_exit_from_an_operand, case_join, case_try_join, case_select, case_select_drops, case_channel];
