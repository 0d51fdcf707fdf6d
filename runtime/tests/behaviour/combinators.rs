//! The hand-written futures, polled one step at a time.

use std::pin::pin;
use std::task::{Poll, Waker};

use unsugar_runtime::future::*;
use unsugar_runtime::yield_now;

use crate::probes::{Counter, hold, poll_with};

fn step<F: Future + Unpin>(future: F) -> Poll<F::Output> {
    poll_with(Waker::noop(), future)
}

/// Gives `value` on poll number `needed`, and counts its polls. It is not `Unpin`.
async fn after<T>(needed: usize, polls: &Counter, value: T) -> T {
    polls.add();
    for _ in 1..needed {
        yield_now().await;
        polls.add();
    }
    value
}

#[test]
fn chain_starts_the_second_future_only_when_the_first_is_done() {
    let (first, second) = (Counter::default(), Counter::default());
    let mut both = pin!(chain(after(2, &first, 'a'), after(2, &second, 1)));
    assert!(step(&mut both).is_pending());
    assert_eq!((first.get(), second.get()), (1, 0));
    assert!(step(&mut both).is_pending());
    assert_eq!((first.get(), second.get()), (2, 1));
    assert_eq!(step(&mut both), Poll::Ready(('a', 1)));
}

#[test]
fn join_polls_both_and_leaves_a_finished_one_alone() {
    for (left_needs, right_needs) in [(1, 3), (3, 1), (3, 3)] {
        let (left, right) = (Counter::default(), Counter::default());
        let mut both = pin!(join(after(left_needs, &left, 'a'), after(right_needs, &right, 1)));
        assert!(step(&mut both).is_pending());
        assert_eq!((left.get(), right.get()), (1, 1));
        assert!(step(&mut both).is_pending());
        assert_eq!(step(&mut both), Poll::Ready(('a', 1)));
    }
}

#[test]
fn select_drops_the_loser_before_it_returns() {
    let (drops, polls) = (Counter::default(), Counter::default());
    let mut race = pin!(select(hold(drops.on_drop()), after(2, &polls, 1)));
    assert!(step(&mut race).is_pending());
    assert_eq!(drops.get(), 0);
    assert_eq!(step(&mut race), Poll::Ready(Either::Right(1)));
    assert_eq!(drops.get(), 1);
}

#[test]
fn select_does_not_poll_the_right_future_when_the_left_wins() {
    let polls = Counter::default();
    let race = pin!(select(ready('a'), after(1, &polls, 1)));
    assert_eq!(step(race), Poll::Ready(Either::Left('a')));
    assert_eq!(polls.get(), 0);
}

#[test]
fn fuse_is_pending_after_its_output_and_cached_repeats_it() {
    let polls = Counter::default();
    let (mut fused, mut kept) =
        (pin!(fuse(after(2, &polls, 1))), pin!(cached(after(2, &polls, 1))));
    let (pending, one) = (Poll::Pending, Poll::Ready(1));
    assert_eq!([(); 4].map(|()| step(&mut fused)), [pending, one, pending, pending]);
    assert_eq!([(); 4].map(|()| step(&mut kept)), [pending, one, one, one]);
}

#[test]
fn a_poll_after_completion_panics_with_the_combinator_s_name() {
    fn second_poll(mut future: impl Future + Unpin) -> &'static str {
        assert!(step(&mut future).is_ready());
        let again = std::panic::AssertUnwindSafe(|| step(&mut future).is_ready());
        std::panic::catch_unwind(again).unwrap_err().downcast_ref::<&str>().unwrap()
    }
    assert!(second_poll(ready(1)).starts_with("`ready`"));
    assert!(second_poll(chain(ready(1), ready(2))).starts_with("`chain`"));
    assert!(second_poll(join(ready(1), ready(2))).starts_with("`join`"));
    assert!(second_poll(select(ready(1), ready(2))).starts_with("`select`"));
}
