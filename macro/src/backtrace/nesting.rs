//! Recovers which frame awaits which.
//!
//! A future reports only as it returns, so a frame's descendants are some run of the frames just
//! before it. Addresses tell where that run begins if the futures are stored inside one another.
//! For a boxed one, [`awaits_boxed`] weighs the evidence.

use core::cmp::Reverse;

use super::{Frame, Home, encloses};

/// Words in an awaited expression that suggest that it waits for several things.
const COMBINATORS: [&str; 4] = ["join", "race", "select", "timeout"];

/// Puts the frames of one [`trace`](super::trace) outermost first, and sets their
/// [`depth`](Frame::depth). The branches of a `join` or `select` get the same depth.
///
/// This is exact for a future that is stored inside the one that awaits it, whatever native async
/// functions and combinators lie between. The parent of a boxed future is inferred, and beside
/// another branch it can be wrong. The [module](super) has an example.
pub fn nest(frames: &mut [Frame]) {
    frames.sort_unstable_by_key(|frame| frame.order);
    // The caller may have kept only some.
    for (order, frame) in frames.iter_mut().enumerate() {
        (frame.order, frame.first) = (order, order);
    }
    claim_inline_frames(frames);
    for parent in 0..frames.len() {
        frames[parent].first = first_descendant(frames, parent);
    }
    set_depths(frames);
    frames.sort_unstable_by_key(|frame| (frame.first, frame.depth));
}

/// Extends each frame's run back to the first frame that is stored inside it.
fn claim_inline_frames(frames: &mut [Frame]) {
    frames.sort_unstable_by_key(|frame| (frame.bytes.start, Reverse(frame.bytes.end)));
    for outer in 0..frames.len() {
        let (outer, rest) = frames[outer..].split_first_mut().expect("the index is in range");
        // An equal range is the same future, polled twice.
        let inside = rest.iter_mut().take_while(|it| encloses(&outer.bytes, &it.bytes));
        for inner in inside.filter(|it| it.bytes != outer.bytes) {
            inner.home = Home::Inline;
            outer.first = outer.first.min(inner.order);
        }
    }
    frames.sort_unstable_by_key(|frame| frame.order);
}

/// Adopts whole subtrees, from the latest back, for as long as they belong to `parent`.
fn first_descendant(frames: &[Frame], parent: usize) -> usize {
    let (mut first, parent) = (parent, &frames[parent]);
    let mut next_child = None;
    while let Some(candidate) = frames[..first].last() {
        let is_certain = parent.home == Home::Root || candidate.order >= parent.first;
        let is_likely =
            candidate.home == Home::Boxed && awaits_boxed(parent, candidate, next_child);
        if candidate.home == Home::Root || !(is_certain || is_likely) {
            break;
        }
        (first, next_child) = (candidate.first, Some(candidate));
    }
    first
}

/// Whether `parent` polled `boxed`, which otherwise is an earlier branch of some `join` further out.
/// `next_child` is the child of `parent` that came after it.
fn awaits_boxed(parent: &Frame, boxed: &Frame, next_child: Option<&Frame>) -> bool {
    let awaited = parent.state.awaiting;
    let mut words = awaited.split(|it: char| !it.is_alphanumeric() && it != '_');
    if next_child.is_none() && !parent.follows_a_leaf {
        // Something made it suspend, and of the leaves only `pending()` ignores its waker. Equal
        // depths of stack mean an inlined poll, unless the two are calls of one function.
        let is_twin = boxed.stack == parent.stack && boxed.state == parent.state;
        let is_leaf = words.any(|word| word.eq_ignore_ascii_case("pending"));
        return boxed.stack >= parent.stack && !is_twin && !is_leaf;
    }
    let is_deeper = boxed.stack > parent.stack;
    let name = boxed.state.function.rsplit("::").next();
    let is_named = boxed.state.function != parent.state.function
        && words.clone().any(|word| Some(word) == name);
    let is_combined = words.any(|word| COMBINATORS.iter().any(|it| word.contains(it)));
    let is_level_with_child = next_child.is_some_and(|child| child.stack == boxed.stack);
    (is_named && boxed.stack >= parent.stack) || (is_deeper && (is_combined || is_level_with_child))
}

fn set_depths(frames: &mut [Frame]) {
    for frame in frames.iter_mut() {
        frame.depth = 0;
    }
    for parent in (0..frames.len()).rev() {
        let Frame { first, depth, .. } = frames[parent];
        let mut end = parent;
        while end > first {
            frames[end - 1].depth = depth + 1;
            end = frames[end - 1].first;
        }
    }
}
