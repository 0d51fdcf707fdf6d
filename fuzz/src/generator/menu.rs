//! What a run lets the generator write.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use clap::ValueEnum;
use fastrand::Rng;

/// A family of constructs that is mixed into the plain ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Topic {
    /// Macros that the attribute does not know.
    Macros,
    /// Macros, functions and types that are named like others.
    Namesakes,
    /// Imports and items in the body that change what a name means.
    Shadows,
    /// Smart pointers whose `Deref` logs.
    Deref,
    /// Patterns that move elements out of arrays.
    Arrays,
    /// Panics and calls that show their line and column.
    Locations,
    /// `join!`, with any expressions as its operands.
    Joins,
    /// The option `blocks`, and `async move` blocks that it makes machines of.
    Blocks,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Pinning {
    Pinned,
    /// Functions are free and not generic. Those that `#[unsugar(Unpin)]` accepts move before each poll.
    Movable,
}

#[derive(Clone)]
pub struct Menu {
    /// The most bytes of source in a function's statements, before pruning.
    pub size: usize,
    pub topics: BTreeSet<Topic>,
    /// How many functions in a thousand have a form that the macro may refuse.
    pub refusable: u32,
    pub pinning: Pinning,
}

impl Default for Menu {
    fn default() -> Self {
        Self {
            size: 300,
            topics: Topic::value_variants().iter().copied().collect(),
            refusable: 5,
            pinning: Pinning::Pinned,
        }
    }
}

impl Menu {
    /// The topics of one function. It has room for only a few, and those should meet often.
    pub(super) fn choose_topics(&self, rng: &mut Rng) -> BTreeSet<Topic> {
        let count = rng.choice([0, 1, 1, 2, 2, 2, 2, 3, 3, 8]).expect("there are counts");
        let mut topics = Vec::from_iter(self.topics.iter().copied());
        // A movable function has no option but `Unpin`.
        topics.retain(|&it| it != Topic::Blocks || self.pinning == Pinning::Pinned);
        rng.shuffle(&mut topics);
        topics.into_iter().take(count).collect()
    }
}

/// The options that choose this menu.
impl Display for Menu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, topics, refusable, pinning } = self;
        write!(f, "--size {size} --refusable {refusable}")?;
        if *pinning == Pinning::Movable {
            write!(f, " --pinning movable")?;
        }
        if *topics != Self::default().topics {
            let names: Vec<_> = topics.iter().map(|it| format!("{it:?}").to_lowercase()).collect();
            write!(f, " --topics {}", names.join(","))?;
        }
        Ok(())
    }
}
