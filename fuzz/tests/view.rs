//! Runs what the viewer shows, and compares that with native code.

use std::path::Path;

use anyhow::Result;
use unsugar_fuzz::{
    Batch, Campaign, Edition, Function, MacroBuild, Menu, Outlook, Pinning, Profile, Sanitizer,
    Toolchain, Verdict,
};

fn toolchain() -> Result<Toolchain> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    Toolchain::build(&workspace, MacroBuild::Quick, Sanitizer::None)
}

#[test]
fn the_views_of_random_functions_do_what_those_do() -> Result<()> {
    let toolchain = toolchain()?;
    let campaign = Campaign::new(&toolchain, Menu { refusable: 0, ..Menu::default() });
    for (edition, seeds) in [(Edition::E2021, 0..30), (Edition::E2024, 30..60)] {
        for finding in campaign.run(edition, &[Profile::View], &seeds.collect::<Vec<_>>())? {
            let is_false = matches!(finding.verdict, Verdict::Different(_) | Verdict::Crashed(_));
            assert!(!is_false, "{finding}");
        }
    }
    // About one in ten is refused, or cannot be judged.
    let summary = campaign.summary();
    assert!(summary.agreed >= 48, "{summary}");
    Ok(())
}

fn function(body: &str) -> Function {
    Function {
        pinning: Pinning::Pinned,
        converts_blocks: false,
        definition: format!("async fn f() -> i32 {{ {body} }}"),
        declaration: "async fn bump(n: &mut i32) -> i32 { *n += 10; 1 }".into(),
        call: "run_int(driver, Box::pin(driven(f())));".into(),
        nodes: Vec::new(),
        outlook: Outlook::Accepted,
        twin: None,
    }
}

/// Each pair is a native function, and the function whose view is run in its place.
fn verdicts(pairs: &[(&str, &str)]) -> Result<Vec<Verdict>> {
    let (natives, shown): (Vec<_>, Vec<_>) =
        pairs.iter().map(|it| (function(it.0), function(it.1))).unzip();
    Batch::new(&toolchain()?, Edition::E2021, &natives)?.compare(Profile::View, &shown)
}

#[test]
fn with_no_await_the_argument_of_a_pattern_drops_in_its_turn() -> Result<()> {
    let functions = [Function {
        definition:
            "async fn f(first: Noisy, ref second: Noisy) -> i32 { first.look(second.look(0)) }"
                .into(),
        call: r#"run_int(driver, Box::pin(driven(f(noisy("first"), noisy("second")))));"#.into(),
        ..function("")
    }];
    let verdicts = Batch::new(&toolchain()?, Edition::E2021, &functions)?
        .compare(Profile::View, &functions)?;
    assert_eq!(verdicts, [Verdict::Same]);
    Ok(())
}

#[test]
fn forms_that_a_cut_could_change_keep_their_meaning() -> Result<()> {
    let bodies = [
        "let mut n = 1; n + bump(&mut n).await",
        r#"let x = noisy("outer"); { let x = noisy("inner"); pause("p").await; x.look(0); } x.look(1)"#,
        r#"let (fut, state, cx, value) = (1, 2, 3, 4); pause("p").await; fut + 2 * state + 4 * cx + value"#,
        r#"let a = noisy("a"); if pause_with(a.guard().read()).await > 2 { noisy("b"); } a.eat(0)"#,
        r#"if flip() && pause_with(flip()).await || pause_with(flip()).await { noisy("a"); } 0"#,
        r#"if flip() && pause_with(flip()).await { pause("p").await; } else { noisy("a"); } 0"#,
        r#"let a = noisy("a"); let n = { let b = noisy("b"); pause_with(b.look(0)).await }; a.look(n)"#,
        r#"let a = noisy("a"); pause_with(noisy("b")).await.look(0); a.look(0)"#,
        r#"let a = noisy("a"); let f = pin!(async { a.eat(0) }); pause("p").await; f.await"#,
        // It is last, for it takes a line more than the batch expects.
        "if flip() { pause(\"p\").await; both(&\"one\n  two\", 0); } 0",
    ];
    let bodies = bodies.map(|it| (it, it));
    for (verdict, (body, _)) in verdicts(&bodies)?.iter().zip(&bodies) {
        assert_eq!(*verdict, Verdict::Same, "{body}");
    }
    Ok(())
}

#[test]
fn a_view_that_means_something_else_is_reported() -> Result<()> {
    let pair = r#"let (a, b) = (noisy("a"), noisy("b")); pause("p").await; drop((a, b)); 0"#;
    let swapped = r#"let (b, a) = { let a = noisy("a"); (noisy("b"), a) }; pause("p").await; drop((a, b)); 0"#;
    let found = verdicts(&[
        ("let mut n = 1; n + bump(&mut n).await", "let mut n = 1; bump(&mut n).await + n"),
        (pair, swapped),
        (
            r#"pause_with(noisy("a").look(0)).await"#,
            r#"let n = noisy("a").look(0); pause_with(n).await"#,
        ),
    ])?;
    for (verdict, when) in
        found.iter().zip(["run to the end", "dropped after poll 1", "run to the end"])
    {
        assert!(matches!(verdict, Verdict::Different(it) if it.starts_with(when)), "{verdict:?}");
    }
    Ok(())
}
