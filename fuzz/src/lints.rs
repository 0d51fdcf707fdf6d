//! Compares what rustc or clippy says about each function, with and without the attribute.
//!
//! Every lint warns. Those that the native copy passes are denied on the machine, since the copies
//! of a body silence only what is a warning.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use tempfile::TempDir;

use crate::source::{self, Crate};
use crate::{Edition, Function, Profile, Toolchain, Verdict};

/// These are among the known differences.
const KNOWN_TO_BE_LOST: [&str; 2] = ["tail_expr_drop_order", "clippy::manual_async_fn"];

pub struct Linter<'a> {
    toolchain: &'a Toolchain,
    edition: Edition,
    profile: Profile,
    lints: Vec<String>,
    directory: TempDir,
}

struct Remark {
    level: DiagnosticLevel,
    /// A lint's name, an error's number, or nothing.
    code: String,
    /// With its location.
    text: String,
}

/// By the position of their function.
type Remarks = BTreeMap<usize, Vec<Remark>>;

impl<'a> Linter<'a> {
    pub fn new(toolchain: &'a Toolchain, edition: Edition, profile: Profile) -> Result<Self> {
        let directory = TempDir::with_prefix("unsugar-fuzz-lints-")?;
        let mut linter = Self { toolchain, edition, profile, lints: Vec::new(), directory };
        linter.lints = match profile {
            Profile::Clippy => vec!["clippy::all".into(), "clippy::pedantic".into()],
            _ => linter.settable_on_a_module(toolchain.lints()?)?,
        };
        Ok(linter)
    }

    /// Leaves out the lints that are unstable, or only for a whole crate.
    fn settable_on_a_module(&self, lints: Vec<String>) -> Result<Vec<String>> {
        let modules = lints.iter().map(|it| format!("#[deny({it})] mod {it} {{}}\n"));
        let complaints = self.diagnostics(&modules.collect::<String>())?;
        let is_fine = |line| complaints.iter().all(|(span, _)| span.line_start != line);
        Ok((1..).zip(lints).filter(|it| is_fine(it.0)).map(|it| it.1).collect())
    }

    /// The verdicts on the positions that are kept.
    pub fn compare(
        &self,
        (natives, functions): (&[Function], &[Function]),
        mut kept: Vec<usize>,
    ) -> Result<BTreeMap<usize, Verdict>> {
        let native = source::modules(Crate::Natives, natives, &kept, |_| String::new());
        let mut expected = self.check(&native, natives)?;
        let mut verdicts = BTreeMap::new();
        // After an error, rustc skips the later lints.
        loop {
            let denials = |at| self.denials(expected.get(&at).map_or(&[], Vec::as_slice));
            let source = source::modules(Crate::Machines(self.profile), functions, &kept, denials);
            let mut found = self.check(&source, functions)?;
            let failures = found.iter().filter_map(|(&at, it)| Some((at, self.failure(it)?)));
            verdicts.extend(failures);
            if kept.iter().all(|at| !verdicts.contains_key(at)) {
                let mut of = |at| difference(expected.remove(&at), found.remove(&at));
                verdicts.extend(kept.into_iter().map(|at| (at, of(at))));
                return Ok(verdicts);
            }
            kept.retain(|at| !verdicts.contains_key(at));
        }
    }

    fn denials(&self, native: &[Remark]) -> String {
        let compared = self.lints.iter().filter(|it| !KNOWN_TO_BE_LOST.contains(&it.as_str()));
        let passed = compared.filter(|&lint| native.iter().all(|it| it.code != *lint));
        match self.profile {
            // Its lints are named only by their groups.
            Profile::Clippy => String::new(),
            _ => format!("#[deny({})]", passed.cloned().collect::<Vec<_>>().join(", ")),
        }
    }

    fn failure(&self, remarks: &[Remark]) -> Option<Verdict> {
        let errors = remarks.iter().filter(|it| it.level == DiagnosticLevel::Error);
        let error = errors.min_by_key(|it| self.lints.contains(&it.code))?;
        Some(match self.lints.contains(&error.code) {
            true => Verdict::Different(format!("extra: {}", error.text)),
            false => Verdict::Refused(error.text.clone()),
        })
    }

    fn check(&self, source: &str, functions: &[Function]) -> Result<Remarks> {
        let mut remarks = Remarks::new();
        for (span, Diagnostic { level, code, message, .. }) in self.diagnostics(source)? {
            let (at, code) = (source::position(span.line_start), code.map(|it| it.code));
            let excerpt = source::excerpt(&functions[at], span.line_start, span.column_start);
            let code = code.unwrap_or_default();
            if KNOWN_TO_BE_LOST.contains(&code.as_str()) {
                continue;
            }
            let text = format!("{code}: {message} ({excerpt})");
            remarks.entry(at).or_default().push(Remark { level, code, text });
        }
        Ok(remarks)
    }

    /// Those that have a place in the source.
    fn diagnostics(&self, source: &str) -> Result<Vec<(DiagnosticSpan, Diagnostic)>> {
        // No function is to blame for a crate without docs.
        fs::write(self.directory.path().join(source::FILE), format!("#![doc = \".\"] {source}"))?;
        let mut linter = self.toolchain.linter(self.edition, self.profile);
        linter.args(self.lints.iter().map(|it| format!("--warn={it}")));
        linter.args(["--extern=unsugar", "--extern=support", source::FILE]);
        let output = linter.current_dir(&self.directory).output()?;
        let report = String::from_utf8(output.stderr)?;

        let mut located = Vec::new();
        for line in report.lines() {
            let diagnostic: Diagnostic = serde_json::from_str(line)?;
            let span = diagnostic.spans.iter().find(|it| it.is_primary).and_then(in_the_batch);
            located.extend(span.cloned().map(|span| (span, diagnostic)));
        }
        let is_blamed = located.iter().any(|it| it.1.level == DiagnosticLevel::Error);
        ensure!(output.status.success() || is_blamed, "no function is at fault:\n{report}");
        Ok(located)
    }
}

/// The span, or the call of the macro that it is in.
fn in_the_batch(span: &DiagnosticSpan) -> Option<&DiagnosticSpan> {
    match span.file_name == source::FILE {
        true => Some(span),
        false => in_the_batch(&span.expansion.as_ref()?.span),
    }
}

fn difference(native: Option<Vec<Remark>>, machine: Option<Vec<Remark>>) -> Verdict {
    let (mut lost, mut lines) = (native.unwrap_or_default(), Vec::new());
    for remark in machine.unwrap_or_default() {
        match lost.iter().position(|it| it.text == remark.text) {
            Some(at) => drop(lost.remove(at)),
            None => lines.push(format!("extra: {}", remark.text)),
        }
    }
    lines.extend(lost.iter().map(|it| format!("lost: {}", it.text)));
    if lines.is_empty() { Verdict::Same } else { Verdict::Different(lines.join("\n")) }
}
