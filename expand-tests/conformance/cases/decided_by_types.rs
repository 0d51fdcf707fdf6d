use crate::harness::*;
use std::ops::AddAssign;
use std::task::{Poll, ready};

// A hidden `return Poll::Pending` completes the function with that value; it does not suspend.
#[unsugar]
async fn returns_pending(step: Poll<i32>) -> Poll<i32> {
    let _local = noisy("local");
    pause("p").await;
    Poll::Ready(ready!(step) + 1)
}

fn case_returns_pending(d: &Driver) {
    d.run(returns_pending(Poll::Pending));
    d.run(returns_pending(Poll::Ready(1)));
}

#[derive(Debug)]
struct Total(i32);

impl AddAssign<i32> for Total {
    fn add_assign(&mut self, n: i32) {
        tick("add_assign");
        self.0 += n;
    }
}

// `+=` evaluates the right side first for primitives, and the left side first otherwise.
#[unsugar]
async fn compound_assignment() -> (i32, Total) {
    let mut plain = 1;
    *note("plain place", &mut plain) += pause_with(2).await;
    let mut total = Total(1);
    *note("overloaded place", &mut total) += pause_with(3).await;
    (plain, total)
}

fn case_compound_assignment(d: &Driver) {
    d.run(compound_assignment());
}

#[derive(Debug)]
struct Setting(u64);

async fn pick<'a>(setting: &'a Setting) -> &'a Setting {
    pause("pick").await;
    setting
}

// `&Setting(7)` is promoted to a static, so it outlives its statement and the future.
#[unsugar]
async fn promoted() -> &'static Setting {
    let setting = pick(&Setting(7)).await;
    let filler = [9u64; 4];
    pause("p").await;
    log(filler.len() as u64 + setting.0);
    setting
}

fn case_promoted(d: &Driver) {
    d.run(promoted());
}

// The right side is evaluated before the await or after it, in each round.
#[unsugar]
async fn adds_in_each_round(mut counts: [i32; 2]) -> i32 {
    for round in 0..2 {
        counts[pause_with(round).await] += noisy("right").peek();
        pause("between").await;
    }
    counts[0] + counts[1]
}

fn case_compound_assignment_in_a_loop(d: &Driver) {
    d.run(adds_in_each_round([1, 2]));
}

cases![case_compound_assignment_in_a_loop,case_returns_pending, case_compound_assignment, case_promoted];
