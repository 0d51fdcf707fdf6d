use quote::{format_ident, quote};

use super::{Context, Copy, Graph, PollFn, build};
use crate::analysis::Liveness;
use crate::front::edition::Edition;
use crate::front::options::Dispatch;
use crate::hir::body_in;

fn graph_in(edition: Edition, function: &str) -> Graph {
    let body = body_in(edition, function);
    let context = Context {
        body: &body,
        liveness: &Liveness::of(&body),
        support: &quote!(support),
        state: &format_ident!("State"),
        poll_fn: PollFn::FullPath,
        dispatch: Dispatch::Match,
        keeps: super::Keeps::Anything,
        returns: super::Returns::Step,
        output: super::OutputType::Written,
    };
    let probe = build(&context, Copy::Probe).unwrap();
    let machine = build(&context, Copy::Machine(&probe)).unwrap();
    machine.validate().and_then(|()| machine.agrees_with(&probe)).unwrap();
    machine
}

pub fn graph_of(function: &str) -> Graph {
    graph_in(Edition::Since2024, function)
}

/// The slots, in the order in which unwinding drops them.
fn drop_order(graph: &Graph) -> Vec<String> {
    let mut slots: Vec<_> = graph.slots.iter().collect();
    slots.sort_by_key(|slot| slot.scope);
    slots.iter().rev().map(|slot| slot.name.to_string()).collect()
}

#[test]
fn only_variables_declared_before_an_await_get_slots() {
    let graph = graph_of("async fn f() { let a = g(); let b = g().await; let c = g(); }");
    assert_eq!(drop_order(&graph), ["fut1", "a"]);
}

#[test]
fn an_operand_waits_in_a_slot_unless_it_is_inert() {
    let graph = graph_of("async fn f() { g(1, None, g(), Unit, g().await, g()); }");
    assert_eq!(drop_order(&graph), ["fut1", "operand2", "operand1"]);
}

#[test]
fn the_edition_decides_how_a_tail_unwinds() {
    let function = "async fn f() { let a = g(); g(g(), g(&g()).await) }";
    let order = |edition| drop_order(&graph_in(edition, function));
    assert_eq!(order(Edition::Before2024), ["fut1", "operand1", "a", "temp1"]);
    assert_eq!(order(Edition::Since2024), ["fut1", "operand2", "temp1", "operand1", "a"]);
}

#[test]
fn rustc_is_asked_only_about_a_last_use_of_unknown_type() {
    let graph = graph_of("async fn f(a: T, b: &T) { a.g(); b.g(); a.g(); g().await }");
    assert_eq!(graph.questions, ["a_use"]);
}

#[test]
fn a_pattern_has_a_flag_for_each_field_only_if_one_is_assigned_again() {
    let flags = |rest: &str| {
        let function =
            format!("async fn f(mut x: T) {{ let T {{ a, b }} = x; g().await; {rest} }}");
        graph_of(&function).slots[0].parts.len()
    };
    assert_eq!(flags(""), 1);
    assert_eq!(flags("x.a = g();"), 2);
}
