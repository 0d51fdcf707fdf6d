//! The annotations that a named future needs.

use crate::fixture::{Fixture, Outcome, assert_contains, manifest};

const NAMED: &str = "\
use std::pin::{Pin, pin};
pub trait Service<R> { type Future: std::future::Future<Output = u8>; fn call(&self, _: R) -> Self::Future; }
pub struct Holder<S: Service<u8>>(pub ForwardFuture<S, u8>);
#[unsugar::unsugar(named)]
pub async fn forward<S: Service<R>, R: Clone>(inner: S, request: R) -> usize {
    let mut spares = vec![request.clone()];
    let call = inner.call(request);
    let first = call.await;
    let pinned = pin!(inner.call(spares.remove(0)));
    let second = pinned.await;
    usize::from(first + second) + spares.len()
}
";

#[test]
fn the_annotations_make_a_named_function_compile() {
    let manifest = manifest("solo", "[dependencies]\nunsugar = { path = \"UNSUGAR\" }");
    let fixture = Fixture::of(&[("Cargo.toml", &manifest), ("src/lib.rs", NAMED)]).with_unsugar();
    assert_contains(&fixture.error("show forward"), &["a named future needs"]);

    let mut lines: Vec<_> = NAMED.lines().map(String::from).collect();
    for row in fixture.output("types forward").lines().skip(1) {
        let (annotation, number) = row.split_once("// line ").unwrap();
        let line = &mut lines[number.parse::<usize>().unwrap() - 1];
        let (declaration, value) = line.split_once(" = ").unwrap();
        assert!(annotation.starts_with(&format!("{}: ", declaration.trim())), "{row}");
        *line = format!("{annotation} = {value}");
    }
    fixture.write("src/lib.rs", &lines.join("\n"));
    Outcome::of(&mut fixture.cargo("check")).output();
    assert_eq!(fixture.output("types forward").matches("already written").count(), 4);
}

#[test]
fn what_has_no_let_comes_with_advice() {
    let source = "\
        pub async fn none<F: std::future::Future>(future: F) { future.await; }
        pub async fn all<T: Clone>(list: Vec<T>) {
            for item in list.iter() {
                std::future::ready(String::new().len()).await;
                none(async {}).await;
                drop(item.clone());
                match list.len() { n if std::future::ready(n > 1).await => {} _ => {} }
            }
        }";
    let fixture = Fixture::package(&[("src/lib.rs", source)]);
    assert_contains(&fixture.output("types none"), &["It needs no annotation."]);
    let printed = fixture.output("types all").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_contains(
        &printed,
        &[
            "let mut items: std::slice::Iter<'_, T> // line 3: loop with",
            "let item: &T // line 3: move it",
            "let value: String // line 4: a temporary",
            "Ready<usize> // line 4: bind `std::future::ready(String::new().len())`",
            "// line 5: cannot be written",
            "// n: Alias<'_, usize> // line 7: cannot be written",
        ],
    );
}

#[test]
fn a_function_that_is_itself_wrong_gives_no_types() {
    let source = "pub async fn wrong() { let kept = missing(); async {}.await; drop(kept) }";
    let fixture = Fixture::package(&[("src/lib.rs", source)]);
    assert_contains(&fixture.error("types wrong"), &["cannot show `wrong`", "`missing`"]);
}
