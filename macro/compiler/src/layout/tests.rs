use quote::quote;

use super::{Filled, Layout, Phase, Room, Types};
use crate::front::tokens::text;
use crate::mir::graph_of;

/// Each variant's fields, with `_` before a hole and `?` after what may have been released; and how
/// a poll learns whether the first slot is full.
fn layout(function: proc_macro2::TokenStream) -> (Vec<String>, Option<Filled>) {
    let graph = graph_of(&function.to_string());
    let layout = Layout::of(&graph, Types::Inferred);
    layout.validate(&graph).unwrap();
    let variants = layout.variants.iter().map(|fields| {
        let fields = fields.iter().map(|field| {
            let hole = if field.is_hole { "_" } else { "" };
            let released = if field.phase == Phase::Remains { "?" } else { "" };
            format!("{hole}{}{released}", text(&graph.slots[field.slot.0].name))
        });
        fields.collect::<Vec<_>>().join(" ")
    });
    let filled = match &layout.placements[0].room {
        Room::Field { filled, .. } => Some(filled.clone()),
        Room::Stack => None,
    };
    (variants.collect(), filled)
}

#[test]
fn what_lives_longest_comes_first() {
    let (variants, _) = layout(quote!(
        async fn f(short: u8, long: u8) -> u8 {
            g(short).await;
            g(0).await;
            long
        }
    ));
    assert_eq!(variants, ["long short", "long fut1", "long fut2"]);
}

#[test]
fn an_argument_that_only_the_first_poll_reads_leaves_no_hole() {
    let (variants, _) = layout(quote!(
        async fn f(mut length: usize) -> usize {
            let buffer = g();
            length = g(&buffer, length).await;
            length
        }
    ));
    assert_eq!(variants, ["length", "buffer fut1"]);
}

#[test]
fn a_hole_keeps_a_later_field_in_place() {
    let (variants, _) = layout(quote!(
        async fn f(early: u8) -> u8 {
            let late: u8 = g(0).await;
            g(early).await;
            g(0).await;
            g(0).await;
            late
        }
    ));
    assert_eq!(variants[0], "_late early");
    assert_eq!(variants[4], "late fut4");
}

#[test]
fn the_arms_of_a_match_lie_side_by_side() {
    let (variants, _) = layout(quote!(
        async fn f(n: u8) {
            match n {
                0 => g(0).await,
                1 => g(n).await,
                _ => g(n).await,
            }
        }
    ));
    assert_eq!(variants, ["n", "fut1", "fut2", "fut3"]);
}

#[test]
fn one_doubtful_move_needs_no_flag() {
    let (variants, filled) = layout(quote!(
        async fn f(request: Request) {
            request.send().await
        }
    ));
    assert_eq!(variants, ["request", "request? fut1"]);
    assert_eq!(filled, Some(Filled::UnlessMoved(0..=1, 1)));
}

#[test]
fn a_move_on_one_path_needs_a_flag() {
    let (_, filled) = layout(quote!(
        async fn f(text: String) {
            if g() {
                drop(text);
            }
            h().await
        }
    ));
    assert_eq!(filled, Some(Filled::Flag(0)));
}
