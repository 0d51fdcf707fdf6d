use super::Liveness;
use crate::hir::{Access, UseId, body_of};

/// Whether each use of `x`, other than an assignment, is the last of its place.
fn last_uses(block: &str) -> Vec<bool> {
    let body = body_of(&format!("async fn f(mut x: T) {{ {block} }}"));
    let liveness = Liveness::of(&body);
    let uses = body.uses.iter().enumerate();
    let uses = uses.filter(|(_, it)| it.ident == "x" && it.access != Access::Assign);
    uses.map(|(at, _)| liveness.is_last(UseId(at))).collect()
}

#[test]
fn each_branch_has_its_own_last_use() {
    assert_eq!(last_uses("g(x); if c() { g(x) } else { g(x) }"), [false, true, true]);
    assert_eq!(last_uses("if c() { return g(x) } g(x)"), [true, true]);
    assert_eq!(last_uses("if c() { g(x) } g(x)"), [false, true]);
}

#[test]
fn a_loop_needs_what_it_does_not_put_back() {
    assert_eq!(last_uses("loop { g(x) }"), [false]);
    assert_eq!(last_uses("loop { g(x); x = g() }"), [true]);
    assert_eq!(last_uses("loop { g(x); if c() { continue } x = g() }"), [false]);
    assert_eq!(last_uses("'outer: loop { loop { g(x); break 'outer } }"), [true]);
}

#[test]
fn fields_live_apart() {
    assert_eq!(last_uses("g(x.a); g(x.b)"), [true, true]);
    assert_eq!(last_uses("g(x.a); g((*x).a)"), [false, true]);
    assert_eq!(last_uses("g(x.a); g(x)"), [false, true]);
}

#[test]
fn a_field_is_dead_only_if_every_way_assigns_it() {
    assert_eq!(last_uses("g(x.a); x.a = g(); g(x)"), [true, true]);
    assert_eq!(last_uses("g(x.a); if c() { x.a = g() } g(x)"), [false, true]);
    assert_eq!(last_uses("g(x.a.b); if c() { x.a = g() } else { x.a.b = g() } g(x)"), [true, true]);
}

#[test]
fn assigning_a_part_needs_what_is_around_it() {
    assert_eq!(last_uses("g(x); x.a = g()"), [false]);
    assert_eq!(last_uses("g(x); *x = g()"), [false]);
    assert_eq!(last_uses("g(*x); *x = g(); g(x)"), [true, true]);
}
