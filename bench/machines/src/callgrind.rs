//! Counts instructions, for all shapes in one valgrind process.

use std::collections::HashMap;
use std::hint::black_box;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use shapes::{Ending, Shape, Subject};

use crate::tool;

/// Counts are exact, so a few are enough.
const TIMES: u32 = 4;

/// Instructions for one create, run and drop.
#[derive(Clone, Copy)]
pub struct Instructions {
    pub completed: f64,
    pub cancelled: f64,
}

/// Callgrind writes out its count and resets it each time that this is called.
#[unsafe(no_mangle)]
#[inline(never)]
fn callgrind_checkpoint() {
    black_box(());
}

fn subjects<'a>(shapes: &[&'a Shape]) -> impl Iterator<Item = &'a Subject> {
    shapes.iter().flat_map(|shape| shape.subjects())
}

/// Makes three counts for each ending: a warm-up, a run, and a run twice as long. The difference of
/// the last two leaves out the cost of setting up.
pub fn run_watched(shapes: &[&Shape]) {
    for subject in subjects(shapes) {
        for ending in [Ending::Completed, Ending::Cancelled] {
            for times in [TIMES, TIMES, 2 * TIMES] {
                (subject.repeat)(times, ending);
                callgrind_checkpoint();
            }
        }
    }
}

/// The counts of every subject of `shapes`, which are those that `names` selects.
pub struct Counts(HashMap<*const Subject, Instructions>);

impl Counts {
    pub fn take(shapes: &[&Shape], names: &[String]) -> Result<Self> {
        let program = env::current_exe()?;
        let profile = program.with_extension(format!("{}.callgrind", std::process::id()));
        tool::run(
            Command::new("valgrind")
                .args(["--tool=callgrind", "--combine-dumps=yes"])
                .arg("--dump-before=callgrind_checkpoint")
                .arg(format!("--callgrind-out-file={}", profile.display()))
                .args([program.as_os_str(), "--under-callgrind".as_ref(), "--".as_ref()])
                .args(names),
        )?;
        let text = fs::read_to_string(&profile)?;
        fs::remove_file(&profile)?;

        let totals = text.lines().filter_map(|line| line.strip_prefix("totals: "));
        let totals = totals.map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let (counts, at_exit) = totals.as_chunks::<6>();
        ensure!(
            counts.len() == subjects(shapes).count() && at_exit.len() == 1,
            "callgrind did not write one count for each checkpoint"
        );
        let each = |short: f64, long: f64| ((long - short) / f64::from(TIMES)).round();
        let counts = counts.iter().map(|&[_, a, b, _, c, d]| Instructions {
            completed: each(a, b),
            cancelled: each(c, d),
        });
        Ok(Self(subjects(shapes).map(std::ptr::from_ref).zip(counts).collect()))
    }

    pub fn of(&self, subject: &Subject) -> Instructions {
        self.0[&std::ptr::from_ref(subject)]
    }
}
