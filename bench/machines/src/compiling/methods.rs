//! `cargo check` of a crate that has only ordinary async methods.

use std::fs;

use anyhow::Result;

use super::package::{Package, macro_dependency};
use crate::table::{self, Headline};
use crate::timing::median;

const COUNT: usize = 100;

pub struct Kind {
    pub name: &'static str,
    /// Those of the `impl`.
    parameters: &'static str,
    field: &'static str,
}

pub const KINDS: [Kind; 2] = [
    Kind { name: "methods", parameters: "", field: "String" },
    Kind { name: "generic methods", parameters: "<Name: AsRef<str>>", field: "Name" },
];

fn method(number: usize) -> String {
    format!(
        "pub async fn method{number}(&mut self, key: &str) -> io::Result<usize> {{
            let value = fetch(key).await?;
            self.hits += {number};
            let written = save(self.name.as_ref(), value.as_bytes()).await?;
            Ok(written + value.len())
        }}\n"
    )
}

fn library(attribute: &str, Kind { parameters, field, .. }: &Kind) -> String {
    let methods: String = (0..COUNT).map(method).collect();
    format!(
        "use std::io;
        pub struct Store<Name> {{ name: Name, hits: usize }}
        async fn fetch(key: &str) -> io::Result<String> {{ Ok(key.to_owned()) }}
        async fn save(key: &str, value: &[u8]) -> io::Result<usize> {{ Ok(key.len() + value.len()) }}
        {attribute}
        impl{parameters} Store<{field}> {{ {methods} }}"
    )
}

pub fn print(kinds: &[Kind], rounds: usize) -> Result<()> {
    let package = Package::create("methods", &macro_dependency())?;
    let (mut rows, mut headlines) = (Vec::new(), Vec::new());
    for kind @ Kind { name, .. } in kinds {
        // This one builds the macro.
        package.time(&["check"], &package.library())?;
        let time = |attribute| {
            fs::write(package.library(), library(attribute, kind))?;
            let times = (0..rounds).map(|_| package.time(&["check"], &package.library()));
            times.collect::<Result<_>>().map(median)
        };
        let (ours, native) = (time("#[unsugar::unsugar]")?, time("")?);
        rows.push(vec![format!("{COUNT} {name}"), format!("{ours:.2}"), format!("{native:.2}")]);
        let what = format!("`cargo check` of {COUNT} {name}");
        headlines.push(Headline { what, figure: ours / native, decimals: 2 });
    }
    table::print("Seconds of CPU time for `cargo check`", &["Crate", "unsugar", "native"], &rows);
    table::print_headlines("Against native", &headlines);
    Ok(())
}
