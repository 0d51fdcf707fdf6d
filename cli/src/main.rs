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

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io, thread};

use anyhow::{Context, Result};

use arguments::{Command, Unsugar};
use compile::{Project, wrapper};
use lookup::Wanted;

/// Parsing recurses as deeply as the source nests, so this has to be well above rustc's own.
const STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let outcome = if wrapper::is_wrapping() {
        wrapper::wrap()
    } else {
        let arguments = Unsugar::from_command_line();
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
        Command::Types { function } => {
            terminal::print_code(&view::types(&lookup::named_machine(&project, &function)?))
        }
        Command::Sizes { json, unannotated } => {
            let wanted = Wanted::all(unannotated);
            let survey = lookup::machines(&project, &wanted)?;
            // A reader sees the error under a table. A script could take part of a list for all.
            if !json {
                terminal::print(&view::sizes(&survey.machines))?;
            }
            let machines = survey.complete()?;
            if machines.is_empty() {
                terminal::warn(wanted.none_found());
            }
            if json { terminal::print(&view::sizes_json(&machines)?) } else { Ok(()) }
        }
        Command::Report { functions, unannotated, output } => {
            let wanted = if functions.is_empty() {
                Wanted::all(unannotated)
            } else {
                Wanted::Named(&functions)
            };
            let survey = lookup::machines(&project, &wanted)?;
            if !survey.machines.is_empty() {
                write_report(&project, output, &view::report(&survey.machines))?;
            }
            anyhow::ensure!(!survey.complete()?.is_empty(), wanted.none_found());
            Ok(())
        }
    }
}

fn write_report(project: &Project, output: Option<PathBuf>, page: &str) -> Result<()> {
    let path = output.unwrap_or_else(|| project.target_directory().join("unsugar/report.html"));
    let directory = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = directory.and_then(|()| fs::write(&path, page));
    written.with_context(|| format!("cannot write `{}`", path.display()))?;
    project.status("Wrote", &path.display().to_string());
    Ok(())
}
