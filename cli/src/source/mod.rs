//! Finds the async functions of a target, by following its modules as rustc does.

mod branches;
mod cfg;
mod file;
mod scan;

use std::path::Path;
use std::rc::Rc;

use proc_macro2::LineColumn;
use unsugar_compiler::outline::{AsyncFn, Inclusion};

use crate::compile::Target;
pub use cfg::Cfg;
pub use file::{Files, SourceFile};
pub use scan::{Paths, Scan, scan};

/// An `async fn` or an `async` block, and where it is.
pub struct Function {
    pub target: Rc<Target>,
    pub file: Rc<SourceFile>,
    /// The modules and functions around it, from the crate's root.
    pub scope: Vec<String>,
    /// What `module_path!()` gives there.
    pub module: String,
    pub inclusion: Inclusion,
    pub item: AsyncFn,
    /// The end of the function, or of its `impl` block. Another item can stand there.
    pub item_end: LineColumn,
}

impl Function {
    pub fn line(&self) -> usize {
        self.place().1.line
    }

    /// Where its name, or an inner block, is written. Several modules and targets may share that text.
    pub fn place(&self) -> (&Path, LineColumn) {
        (&self.file.path, self.item.start())
    }

    /// `file:line`
    pub fn location(&self) -> String {
        format!("{}:{}", self.file.name, self.line())
    }

    /// Its path from the crate's root.
    pub fn path(&self) -> String {
        self.scope.iter().map(|name| format!("{name}::")).chain([self.item.name()]).collect()
    }

    /// Whether `other` is this, or a block in it.
    pub fn encloses(&self, other: &Self) -> bool {
        let (outer, inner) = (self.item.span(), other.item.span());
        (&self.file.path, &self.scope) == (&other.file.path, &other.scope)
            && outer.start() <= inner.start()
            && inner.end() <= outer.end()
    }

    /// Whether `query` is the end of its path, or `file:line` for one of its lines.
    pub fn answers_to(&self, query: &str) -> bool {
        let place =
            query.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
        if let Some((file, line)) = place {
            let span = self.item.span();
            let is_file = Path::new(&self.file.name).ends_with(file)
                || self.file.path.ends_with(file)
                || Path::new(file).canonicalize().is_ok_and(|it| it == self.file.path);
            return is_file && (span.start().line..=span.end().line).contains(&line);
        }
        let (query, path) = (format!("::{}", query.replace("r#", "")), self.path());
        let name = self.item.name();
        let name = name.split_once("::").map_or(&*name, |(_, method)| method);
        let by_trait = self.item.trait_name().map(|owner| format!("::{owner}::{name}"));
        let from = |root: &str| format!("::{root}::{path}").ends_with(&query);
        from("crate") || from(&self.target.crate_name()) || by_trait.is_some_and(|it| it == query)
    }
}
