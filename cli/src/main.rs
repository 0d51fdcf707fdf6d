//! `cargo unsugar` shows the state machine of an `async fn`, with its real types and sizes.
//!
//! | Module | Job |
//! |---|---|
//! | `source` | Find the async functions of a target. |
//! | `compile` | Run Cargo, and then rustc on a copy of the source that has probes in it. |
//! | `lookup` | Get from a command's arguments to machines, by way of those two. |
//! | `view` | Print machines as text, diagrams, a table or a page. |

mod arguments;
mod compile;
mod lookup;
mod machine;
mod source;
mod terminal;
mod type_name;
mod view;

use std::process::ExitCode;
use std::{fs, io, thread};

use anyhow::{Context, Result};
use clap::Parser;

use arguments::{Cargo, Command, Unsugar};
use compile::{Project, wrapper};
use lookup::Wanted;

/// Parsing recurses as deeply as the source nests, so this has to be well above rustc's own.
const STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let outcome = if wrapper::is_wrapping() {
        wrapper::wrap()
    } else {
        let Cargo::Unsugar(arguments) = Cargo::parse();
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| run(arguments));
        let joined = worker.expect("a thread can be started").join();
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| ExitCode::SUCCESS)
    };
    outcome.unwrap_or_else(|error| match error.downcast_ref::<io::Error>() {
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        _ => {
            terminal::error(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    })
}

fn run(Unsugar { command, build }: Unsugar) -> Result<()> {
    terminal::set_color(build.color);
    let project = Project::load(build)?;
    match command {
        Command::Show { function } => {
            terminal::print_code(&view::show(&lookup::machine(&project, &function)?))
        }
        Command::Graph { function, format } => {
            terminal::print(&view::graph(&lookup::outline(&project, &function)?, format))
        }
        Command::Sizes { json, unannotated } => {
            let machines = lookup::machines(&project, &Wanted::all(unannotated))?;
            if machines.is_empty() {
                terminal::warn(Wanted::all(unannotated).none_found());
            }
            terminal::print(&if json {
                view::sizes_json(&machines)?
            } else {
                view::sizes(&machines)
            })
        }
        Command::Report { functions, unannotated, output } => {
            let wanted = if functions.is_empty() {
                Wanted::all(unannotated)
            } else {
                Wanted::Named(&functions)
            };
            let machines = lookup::machines(&project, &wanted)?;
            anyhow::ensure!(!machines.is_empty(), wanted.none_found());
            let path =
                output.unwrap_or_else(|| project.target_directory().join("unsugar/report.html"));
            let directory = path.parent().map_or(Ok(()), fs::create_dir_all);
            let written = directory.and_then(|()| fs::write(&path, view::report(&machines)));
            written.with_context(|| format!("cannot write `{}`", path.display()))?;
            if !project.is_quiet() {
                terminal::status("Wrote", &path.display().to_string());
            }
            Ok(())
        }
    }
}
