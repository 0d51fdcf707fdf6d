// What the operands of `join!` and `select!` move, and what is left of their results.

use crate::harness::*;
use futures::FutureExt;

struct Pair {
    left: Noisy,
    middle: Noisy,
    right: Noisy,
}

trait IntoCount {
    async fn into_count(self) -> i32;
}

impl IntoCount for Noisy {
    async fn into_count(self) -> i32 {
        self.wait().await
    }
}

fn pair() -> Pair {
    Pair { left: noisy("left"), middle: noisy("middle"), right: noisy("right") }
}

// Until its use is reached, a variable drops in its own turn: also in a panic, or when cancelled.
#[unsugar]
async fn moves_late(receiver: Noisy, argument: Noisy) -> i32 {
    let (captured, taken) = (noisy("captured"), noisy("taken"));
    let _after = noisy("after");
    let (a, b, c, d, e) = tokio::join!(
        pause_with(note("first", argument.peek())),
        receiver.into_count(),
        pause_with((pause_with(1).await, argument)),
        async { captured.consume() },
        note("last", async move { taken.wait().await }),
    );
    pause("after").await;
    a + b + c.0 + d + e
}

fn case_panic_or_cancellation_before_a_move(d: &Driver) {
    d.run(moves_late(noisy("receiver"), noisy("argument")));
}

// A field that has not been moved yet drops among the others.
#[unsugar]
async fn moves_fields(pair: Pair, other: Pair) -> i32 {
    let (a, b, c, d) = futures::join!(
        note("first", pair.middle.wait()),
        pair.right.into_count(),
        note("third", pause_with(pair.left)),
        async { other.left.peek() + other.middle.consume() },
    );
    a + b + c.peek() + d
}

fn case_fields(d: &Driver) {
    d.run(moves_fields(pair(), pair()));
}

#[unsugar]
async fn moves_on_some_path(take: bool, [a, b, c, d]: [Noisy; 4]) {
    tokio::join!(
        pause_with(take && a.consume() == 0),
        pause_with(if take { b.consume() } else { b.peek() }),
        pause_with(while take {
            c.consume();
            break;
        }),
    );
    tokio::select! {
        biased;
        () = pause("never"), if take && d.consume() != 0 => {}
        else => {}
    }
    pause("after").await;
}

fn case_some_path(d: &Driver) {
    for take in [false, true] {
        d.run(moves_on_some_path(take, ["a", "b", "c", "d"].map(noisy)));
    }
}

// tokio tests the condition before it makes the future.
#[unsugar]
async fn tests_then_moves(value: Noisy) -> i32 {
    tokio::select! {
        count = value.into_count(), if value.peek() == 0 => count,
    }
}

fn case_condition_comes_first(d: &Driver) {
    d.run(tests_then_moves(noisy("value")));
}

// What is only copied or borrowed can be used again and again.
#[unsugar]
async fn copies(number: impl Copy + Into<i32>, mut changed: Noisy) -> i32 {
    let (a, b) = tokio::join!(
        {
            let mut all = Vec::new();
            for _ in 0..2 {
                all.push(async move { number.into() });
            }
            futures::future::join_all(all)
        },
        pause_with(changed.bump()),
    );
    a.iter().sum::<i32>() + b
}

fn case_copies(d: &Driver) {
    d.run(copies(3_u8, noisy("changed")));
}

// The result is a temporary, and what `select!` leaves unbound drops with the macro.
#[unsugar]
async fn leaves_parts_of_results() -> i32 {
    let (_bound, _) = tokio::join!(pause_with(noisy("bound")), pause_with(noisy("unbound")));
    tick("between");
    let _ = futures::join!(pause_with(noisy("ignored")));
    tokio::select! { _ = pause_with(noisy("statement")) => {} }
    let both = (tokio::select! { _ = pause_with(noisy("operand")) => 1 }, note("next", 2));
    let in_a_block = async {
        (futures::select_biased! { _ = pause_with(noisy("inner")).fuse() => 3 }, note("later", 4))
    };
    in_a_block.await.0 + both.0
}

fn case_parts_of_results(d: &Driver) {
    d.run(leaves_parts_of_results());
}

// A name that has come as an expression is moved, and so drops before the handler.
macro_rules! selecting {
    ($name:ident, $future:expr) => {
        #[unsugar]
        async fn selects_a_fragment() -> i32 {
            let mut $name = Box::pin(pause_with(noisy("loser")).fuse());
            let _ = &mut $name;
            futures::select_biased! { _ = $future => 0, () = futures::future::ready(()) => note("handler", 1) }
        }
    };
}

selecting!(future, future);

fn case_fragment(d: &Driver) {
    d.run(selects_a_fragment());
}

// With no future, the macro is no temporary scope.
#[unsugar]
async fn selects_nothing() -> i32 {
    let both = (tokio::select! { else => size_of_val(&noisy("temporary")) }, note("next", 2));
    pause_with(both.1).await
}

fn case_only_else(d: &Driver) {
    d.run(selects_nothing());
}

// Each copy of the block gives a closure of its own.
#[unsugar]
async fn joins_an_adapter(numbers: Vec<i32>) -> i32 {
    let (doubled, ()) = tokio::join!(async { numbers.iter().map(|it| it * 2) }, pause("other"));
    doubled.sum()
}

fn case_adapter(d: &Driver) {
    d.run(joins_an_adapter(vec![1, 2]));
}

cases![
    case_adapter,
    case_panic_or_cancellation_before_a_move,
    case_fields,
    case_some_path,
    case_condition_comes_first,
    case_copies,
    case_parts_of_results,
    case_fragment,
    case_only_else,
];
