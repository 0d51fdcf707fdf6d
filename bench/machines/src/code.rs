//! Finds a subject's machine code in this program's own disassembly.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::process::Command;

use anyhow::{Context, Result};
use shapes::{Shape, Subject};

use crate::tool;

/// A function whose name is known, and so gives the address at which the program was loaded.
const ANCHOR: &str = "shapes::ordinary";
/// Leaves that are not inlined are the same for every subject, and are not counted.
const LEAVES: &str = "shapes::support::";
const OUR_CRATES: [&str; 2] = ["shapes::", "layers::"];

struct Function {
    name: String,
    bytes: usize,
    listing: String,
    /// The addresses that it mentions.
    targets: Vec<usize>,
}

pub struct Program {
    functions: BTreeMap<usize, Function>,
    load_address: usize,
}

impl Program {
    pub fn of_this_process() -> Result<Self> {
        let program = env::current_exe()?;
        let objdump = |arguments: &[&str]| {
            tool::run(Command::new("objdump").arg("--demangle").args(arguments).arg(&program))
        };
        let mut functions: BTreeMap<_, _> =
            objdump(&["--syms"])?.lines().filter_map(parse_symbol).collect();
        let anchor = functions.iter().find(|(_, function)| function.name == ANCHOR);
        let anchor = *anchor.context("the program has no symbols")?.0;

        // Calls to another crate's compiled code, such as `std`'s, go through the offset table, and
        // are not followed. Some of our own do too.
        let is_ours = |to: &usize| {
            functions.get(to).is_some_and(|f| OUR_CRATES.iter().any(|name| f.name.contains(name)))
        };
        let offset_table: BTreeMap<_, _> = objdump(&["--dynamic-reloc"])?
            .lines()
            .filter_map(parse_relocation)
            .filter(|(_, to)| is_ours(to))
            .collect();

        let listing = objdump(&["--disassemble", "--no-show-raw-insn", "-Mintel"])?;
        for block in listing.split("\n\n") {
            let address = block.split(' ').next().and_then(hexadecimal);
            if let Some(function) = address.and_then(|address| functions.get_mut(&address)) {
                function.targets = (block.lines().filter_map(parse_target))
                    .map(|target| offset_table.get(&target).copied().unwrap_or(target))
                    .collect();
                function.listing = block.to_owned();
            }
        }
        Ok(Self { functions, load_address: shapes::ordinary as *const () as usize - anchor })
    }

    /// The bytes of the subject's three entries and of all that they call.
    pub fn bytes(&self, subject: &Subject) -> usize {
        self.reachable(subject).map(|function| function.bytes).sum()
    }

    pub fn print(&self, shapes: &[&Shape]) {
        for function in shapes.iter().flat_map(|s| s.subjects()).flat_map(|s| self.reachable(s)) {
            let lines = function.listing.lines().filter(|line| !line.ends_with("int3"));
            println!("; {} bytes\n{}\n", function.bytes, lines.collect::<Vec<_>>().join("\n"));
        }
    }

    fn reachable(&self, subject: &Subject) -> impl Iterator<Item = &Function> {
        let mut found = BTreeSet::new();
        let mut queue = subject.entries.map(|entry| entry - self.load_address).to_vec();
        while let Some(address) = queue.pop() {
            if let Some(function) = self.functions.get(&address)
                && !function.name.starts_with(LEAVES)
                && found.insert(address)
            {
                queue.extend(&function.targets);
            }
        }
        found.into_iter().map(|address| &self.functions[&address])
    }
}

/// `0000000000012340 l     F .text\t000000000000002a              name`
fn parse_symbol(line: &str) -> Option<(usize, Function)> {
    let (head, tail) = line.split_once(" F .text\t")?;
    let (bytes, name) = tail.split_once(' ')?;
    let name = name.trim().trim_start_matches(".hidden ").to_owned();
    let function =
        Function { name, bytes: hexadecimal(bytes)?, listing: String::new(), targets: Vec::new() };
    Some((hexadecimal(head.split(' ').next()?)?, function))
}

/// `00000000001ebb10 R_X86_64_RELATIVE  *ABS*+0x0000000000012340`
fn parse_relocation(line: &str) -> Option<(usize, usize)> {
    let (head, to) = line.split_once("*ABS*+0x")?;
    Some((hexadecimal(head.split(' ').next()?)?, hexadecimal(to)?))
}

/// `   12345:\tcall   12340 <name>`
fn parse_target(line: &str) -> Option<usize> {
    let (instruction, _) = line.split_once('\t')?.1.split_once(" <")?;
    hexadecimal(instruction.rsplit(' ').next()?)
}

fn hexadecimal(digits: &str) -> Option<usize> {
    usize::from_str_radix(digits, 16).ok()
}
