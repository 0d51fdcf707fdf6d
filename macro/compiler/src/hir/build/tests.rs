use crate::hir::{Access, Body, body_of};

/// For each use, in source order, the number of the declaration that it resolves to.
fn resolved(body: &Body) -> Vec<usize> {
    body.uses.iter().map(|it| it.variable.0).collect()
}

#[test]
fn a_name_means_its_latest_declaration_in_scope() {
    let body = body_of("async fn f(x: u8) { let x = x; { let x = x; g(x); } g(x); }");
    assert_eq!(resolved(&body), [0, 1, 2, 1]);
}

#[test]
fn bindings_end_with_their_arm_or_branch() {
    let body = body_of(
        "async fn f(x: u8) {
            if let Some(x) = g() { g(x) } else { g(x) }
            match g() { A(x) | B(x) if g(x) => g(x), _ => g(x) }
            let Some(x) = g() else { return g(x) };
        }",
    );
    assert_eq!(resolved(&body), [1, 0, 2, 2, 0, 0]);
}

#[test]
fn an_item_hides_a_variable_but_a_module_does_not() {
    let body = body_of(
        "async fn f(x: u8, io: u8) {
            { x(); fn x() {} }
            { use a::x; x(); }
            { use std::io; g(io); }
        }",
    );
    assert_eq!(resolved(&body), [1]);
}

#[test]
fn a_constant_in_a_pattern_binds_nothing() {
    let body =
        body_of("async fn f() { const low: u8 = 0; match g() { low | HIGH => {} other => {} } }");
    assert_eq!(body.variables.iter().map(|it| it.name.to_string()).collect::<Vec<_>>(), ["other"]);
}

#[test]
fn a_use_knows_its_place_and_its_access() {
    let body = body_of("async fn f(x: T) { x.a.b[0].c = 1; (*x).a.g(); println!(\"{x}\"); }");
    let uses: Vec<_> =
        body.uses.iter().map(|it| (it.path.join("."), it.indexed, it.access)).collect();
    let expected = [
        ("a.b", true, Access::Assign),
        ("", false, Access::Receiver),
        ("", false, Access::Inspect),
    ];
    assert_eq!(uses, expected.map(|(path, indexed, access)| (path.to_string(), indexed, access)));
    assert!(body.uses[1].location.surrounds(&body.uses[0].location));
}

#[test]
fn awaits_inside_closures_are_not_states() {
    let body =
        body_of("async fn f() { g(async { a().await }, async || b().await).await; c().await }");
    assert_eq!(body.awaits.len(), 2);
}

#[test]
fn only_the_standard_librarys_macro_is_opened_up() {
    let access = |call: &str| body_of(&format!("async fn f(x: T) {{ {call} }}")).uses[0].access;
    assert_eq!(access("std::vec![x]"), Access::Value);
    assert_eq!(access("other::vec![x]"), Access::Macro);
    assert_eq!(access("use other::vec; vec![x]"), Access::Macro);
}
