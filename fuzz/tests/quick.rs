//! A quick batch, and proof that the comparison can fail.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use unsugar_fuzz::{
    Batch, Campaign, Edition, Function, MacroBuild, Menu, Outlook, Pinning, Profile, Recipe,
    Sanitizer, Toolchain, Topic, Verdict,
};

fn toolchain(sanitizer: Sanitizer) -> Result<Toolchain> {
    Toolchain::build(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join(".."),
        MacroBuild::Quick,
        sanitizer,
    )
}

#[test]
fn random_functions_agree_with_their_machines() -> Result<()> {
    let toolchain = toolchain(Sanitizer::None)?;
    let campaign = Campaign::new(&toolchain, Menu { refusable: 0, ..Menu::default() });
    for (edition, seeds) in [(Edition::E2021, 0..20), (Edition::E2024, 20..40)] {
        let findings = campaign.run(
            edition,
            &[Profile::Debug, Profile::Release],
            &seeds.collect::<Vec<_>>(),
        )?;
        if let Some(finding) = findings.first() {
            panic!("{finding}");
        }
    }
    let summary = campaign.summary();
    assert_eq!(summary.tallies.values().map(|tally| tally.same).sum::<usize>(), 80);
    assert_eq!((summary.agreed, summary.seeds), (40, Some((0, 39))));
    Ok(())
}

fn function(body: &str) -> Function {
    Function {
        pinning: Pinning::Pinned,
        converts_blocks: false,
        definition: format!("async fn f() -> i32 {{ {body} 0 }}"),
        declaration: String::new(),
        call: "run_int(driver, Box::pin(f()));".into(),
        nodes: Vec::new(),
        outlook: Outlook::Accepted,
        twin: None,
    }
}

#[test]
fn each_kind_of_failure_is_reported_for_its_own_function() -> Result<()> {
    let pair = r#"let (a, b) = (noisy("a"), noisy("b"));"#;
    let swapped = r#"let (b, a) = { let a = noisy("a"); (noisy("b"), a) };"#;
    let wait = r#"pause("p").await;"#;
    let cases = [
        (format!("{pair} {wait}"), format!("{pair} {wait}"), "Same"),
        (format!("{pair} {wait}"), format!("{swapped} {wait}"), "Different(\"run to the end: "),
        (
            format!("{pair} {wait} drop((a, b));"),
            format!("{swapped} {wait} drop((a, b));"),
            "Different(\"dropped after poll 1: ",
        ),
        (
            format!("{pair} a.look(0); drop((a, b));"),
            format!("{swapped} a.look(0); drop((a, b));"),
            "Different(\"run to the end, panic at tick 3: ",
        ),
        (wait.into(), "std::process::exit(1);".into(), "Crashed"),
        (wait.into(), "dbg!(ready(0).await).look(ready(0).await);".into(), "Refused"),
        (
            "here(0);".into(),
            " here(0);".into(),
            "Different(\"run to the end: log line 3\\n  after:   -- poll 1\\n  native:  here 0 at ",
        ),
        ("[0][wild(0) + 1];".into(), " [0][wild(0) + 1];".into(), "Different"),
        ("here(0); [0][wild(0) + 1];".into(), "here(0); [0][wild(0) + 1];".into(), "Same"),
        ("missing();".into(), String::new(), "Invalid"),
        (wait.into(), wait.into(), "Same"),
    ];
    let natives: Vec<_> = cases.iter().map(|case| function(&case.0)).collect();
    let machines: Vec<_> = cases.iter().map(|case| function(&case.1)).collect();
    let toolchain = toolchain(Sanitizer::None)?;
    let batch = Batch::new(&toolchain, Edition::E2024, &natives)?;
    let verdicts: Vec<Verdict> = batch.compare(Profile::Debug, &machines)?;
    for (verdict, (.., expected)) in verdicts.iter().zip(cases) {
        assert!(format!("{verdict:?}").starts_with(expected), "{verdict:?} is not {expected}");
    }
    Ok(())
}

#[test]
fn machines_trip_no_lint_that_their_functions_pass() -> Result<()> {
    let toolchain = toolchain(Sanitizer::None)?;
    let topics = [Topic::Joins, Topic::Macros, Topic::Shadows].into();
    let campaign = Campaign::new(&toolchain, Menu { refusable: 0, topics, ..Menu::default() });
    let findings = campaign.run(Edition::E2024, &[Profile::Lints], &Vec::from_iter(0..30))?;
    for finding in findings {
        assert!(
            matches!(&finding.verdict, Verdict::Different(it) if !it.contains("extra: ")),
            "{finding}"
        );
    }
    assert_eq!(campaign.summary().tried, 30);
    Ok(())
}

#[test]
fn a_warning_that_only_one_copy_has_is_a_difference() -> Result<()> {
    let (quiet, noisy) = (function("let  _ = 1;"), function("let it = 1;"));
    let toolchain = toolchain(Sanitizer::None)?;
    let batch =
        Batch::new(&toolchain, Edition::E2024, &[noisy.clone(), noisy.clone(), quiet.clone()])?;
    let verdicts = batch.compare(Profile::Lints, &[noisy.clone(), quiet, noisy])?;
    let [Verdict::Same, Verdict::Different(lost), Verdict::Different(extra)] = &verdicts[..] else {
        panic!("{verdicts:?}");
    };
    assert!(lost.starts_with("lost: unused_variables"), "{lost}");
    assert!(extra.starts_with("extra: unused_variables"), "{extra}");
    Ok(())
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_sanitizer_reports_a_read_of_a_returned_frame_in_both_profiles() -> Result<()> {
    let sound = function("let x = 1; mark!(0, x); unsafe { read_mark(0) };");
    let dangling = function(
        "#[inline(never)] fn stale() { let x = 1; mark!(0, x); } stale(); unsafe { read_mark(0) };",
    );
    let toolchain = toolchain(Sanitizer::Address)?;
    let batch = Batch::new(&toolchain, Edition::E2024, &[sound.clone(), sound.clone()])?;
    for profile in [Profile::Debug, Profile::Release] {
        let verdicts = batch.compare(profile, &[dangling.clone(), sound.clone()])?;
        let [Verdict::Crashed(report), Verdict::Same] = &verdicts[..] else {
            panic!("{profile}: {verdicts:?}");
        };
        assert!(report.contains("stack-use-after-return"), "{report}");
    }
    Ok(())
}

/// LLVM 22 miscompiles its landing pads if slots keep the state in 16 bits.
#[test]
fn a_panic_unwinds_through_slots_that_are_spilled() -> Result<()> {
    let definition = r#"async fn f<T: Value>(number: i32) -> Result<Noisy, Noisy> {
        {
            let limit = flip();
            match amid!(pause_with((fragile("a"), noisy("b"))).await) {
                (kept, _) if limit => { pause("gap").await; kept.look(0); }
                (_, ref kept) => { pause("gap").await; kept.look(0); }
            }
        };
        show!(number);
        Ok(pause_with(noisy("it")).await)
    }"#;
    let functions = [Function {
        definition: definition.replace('\n', " "),
        call: r#"run_result(driver, Box::pin(f::<[Noisy; 2]>(i32::make("n"))));"#.into(),
        ..function("")
    }];
    let toolchain = toolchain(Sanitizer::None)?;
    let batch = Batch::new(&toolchain, Edition::E2024, &functions)?;
    let verdicts = batch.compare(Profile::Release, &functions)?;
    assert!(matches!(verdicts[..], [Verdict::Same]), "{verdicts:?}");
    Ok(())
}

#[test]
fn few_functions_may_be_refused() {
    let is_refusable = |seed: &u64| recipe(*seed).function().outlook == Outlook::MayBeRefused;
    let count = (0..1000).filter(is_refusable).count();
    assert!((1..10).contains(&count), "{count} in a thousand");
}

#[test]
fn macros_move_fields_and_self_and_assign_what_they_move() {
    let menu = Menu { topics: [Topic::Macros].into(), refusable: 1000, ..Menu::default() };
    let definition = |seed| Recipe { menu: menu.clone(), ..recipe(seed) }.function().definition;
    let all: String = (0..1000).map(definition).collect();
    for construct in ["some_or_leave!(", "or_report!(", "take!(self", " step!(", "try_step!("] {
        assert!(all.contains(construct), "no function has `{construct}`");
    }
}

fn recipe(seed: u64) -> Recipe {
    Recipe { seed, edition: Edition::E2024, menu: Menu::default(), pruned: BTreeSet::new() }
}

#[test]
fn the_generator_mixes_every_construct() {
    let all: String = (0..3000).map(|seed| recipe(seed).function().definition).collect();
    let constructs = [
        "<T: Value>",
        "loop {",
        "while ",
        "for ",
        "break",
        "continue",
        "return ",
        "?",
        "match ",
        "if let ",
        " else {",
        "ref mut ",
        "&mut ",
        ".guard()",
        ".eat(",
        ".a;",
        "move |",
        "async {",
        "join!(",
        "\"refill\"",
        ", ..",
        "&& let ",
        "mut self: Self",
        "self: &mut Self",
        "abandon(",
        "bump!(",
        "bump_twice!(",
        "set!(",
        "same!(",
        "field!(",
        "brief!(",
        "guarded!(",
        "spell!(",
        "mark_mut!(",
        "may_fail!(",
        "may_quit!(",
        "macro_rules!",
        "$twin",
        "own::assert!",
        "own::vec!",
        "own::pin!",
        "ensure!(",
        "info!(",
        "span!(",
        "Measure(&",
        "wrapper(",
        "exit(",
        "metric::*",
        "impostors::",
        "{LIMIT}",
        ".see(",
        ".nudge(",
        "quartet(",
        "risk(",
        "order(",
        "tracked(",
        "wild(",
        "column!()",
        "= async move {",
        "drop(async move {",
        ": impl Value",
        "impl FnOnce(",
        "= format_args!(",
        "or_return!(",
        "bump!(*item)",
        "field!(self, ",
        "inspect(&Smart(",
    ];
    for construct in constructs {
        assert!(all.contains(construct), "no function has `{construct}`");
    }
}
