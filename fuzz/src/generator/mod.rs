//! Writes random async functions that native Rust accepts.
//!
//! Code is written in the order in which it runs, and [`ownership`] says what each step may use.
//! Every statement and expression draws from a random stream of its own. So one of them can be
//! pruned while the rest stay much as they were, and the result is still valid.
//!
//! Left out are most forms that the macro is documented to refuse, and `grid[i][j.await]`, which
//! rustc miscompiles.

mod arrays;
mod blocks;
mod borrow;
mod branch;
mod closure;
mod deref;
mod expr;
mod function;
mod impl_trait;
mod joins;
mod jump;
mod locations;
mod macro_moves;
mod macros;
mod menu;
mod namesakes;
mod ownership;
mod pattern;
mod refusable;
mod shadows;
mod stmt;
mod syntax;
mod types;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;

use crate::Edition;
use function::Output;
use jump::Target;
use macros::{TWIN, Twin};
use ownership::{Access, Kind, Mutability, Ownership, Place, Variable, VariableId};
use refusable::Refusable;
use types::Type;

pub use menu::{Menu, Pinning, Topic};

/// A statement, an expression or a parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(u64);

/// All that decides a function.
#[derive(Clone)]
pub struct Recipe {
    pub seed: u64,
    pub edition: Edition,
    pub menu: Menu,
    pub pruned: BTreeSet<NodeId>,
}

/// Source text with no line breaks.
#[derive(Clone)]
pub struct Function {
    /// `async fn f(..) { .. }`, or an `impl` block that holds it.
    pub definition: String,
    /// Other items of its module: imports, and the trait that a method belongs to.
    pub declaration: String,
    /// Statements that call `f` and hand its future to `driver`.
    pub call: String,
    /// What could be pruned.
    pub nodes: Vec<NodeId>,
    pub outlook: Outlook,
    pub pinning: Pinning,
    /// Whether the attribute has the option `blocks`.
    pub converts_blocks: bool,
    /// If a `macro_rules!` writes the function, the name that it is given for `$twin`.
    pub twin: Option<String>,
}

impl Function {
    /// The definition, starting on the line after `attribute`.
    pub fn annotated(&self, attribute: &str) -> String {
        let item = format!("{attribute}\n{}", self.definition);
        let Some(name) = &self.twin else { return item };
        format!("macro_rules! written {{ ({TWIN}:tt) => {{ {item} }} }} written!({name});")
    }
}

/// What the macro is expected to make of a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    Accepted,
    MayBeRefused,
}

impl Recipe {
    pub fn function(&self) -> Function {
        let (mut seeds, nothing) = (Rng::with_seed(self.seed), BTreeSet::new());
        // These are chosen once, or the attempts that fit would favour short constructs.
        let topics = self.menu.choose_topics(&mut seeds);
        let refusable = match seeds.u32(..1000) < self.menu.refusable {
            true => Refusable::choose(&self.menu, &mut seeds),
            false => Refusable::Barred,
        };
        let sizes = self.menu.size / 2..=self.menu.size + refusable.allowance();
        loop {
            let seed = seeds.u64(..);
            let start = |pruned| Generator::new(seed, self.edition, &topics, refusable, pruned);
            let mut generator = start(&nothing);
            let whole = generator.function(self.menu.pinning);
            let fits = sizes.contains(&generator.size);
            let is_complete = !generator.refusable.is_wanted();
            if fits && is_complete && whole.definition.contains(".await") && !generator.is_refused {
                return if self.pruned.is_empty() {
                    whole
                } else {
                    start(&self.pruned).function(self.menu.pinning)
                };
            }
        }
    }
}

/// One way to write something. It gives `None`, having changed nothing, if it does not apply.
type Production<'a, In> = (u32, fn(&mut Generator<'a>, In) -> Option<String>);

/// What the innermost function, closure or `async` block lets its body do.
#[derive(Clone, Copy)]
struct Body {
    can_await: bool,
    /// Whether it is a closure or a block, whose output no signature gives.
    is_inner: bool,
    output: Output,
}

struct Generator<'a> {
    rng: Rng,
    edition: Edition,
    topics: &'a BTreeSet<Topic>,
    pruned: &'a BTreeSet<NodeId>,
    nodes: Vec<NodeId>,
    /// How many more levels may be nested here.
    depth: u32,
    own: Ownership,
    ids: u32,
    targets: Vec<Target>,
    body: Body,
    is_generic: bool,
    has_impl_trait: bool,
    /// The types of variables. Repetition is weight.
    storable: Vec<Type>,
    /// What stands at the top of the body.
    items: Vec<String>,
    /// The names that items have taken from variables. A `let` could not bind a constant's.
    item_names: Vec<String>,
    module_import: &'static str,
    /// The bytes of the body, without its items.
    size: usize,
    refusable: Refusable,
    twin: Twin,
    /// Whether the function has come to have a form that the macro is documented to refuse.
    is_refused: bool,
}

impl<'a> Generator<'a> {
    fn new(
        seed: u64,
        edition: Edition,
        topics: &'a BTreeSet<Topic>,
        refusable: Refusable,
        pruned: &'a BTreeSet<NodeId>,
    ) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            edition,
            topics,
            pruned,
            nodes: Vec::new(),
            depth: 0,
            own: Ownership::default(),
            ids: 0,
            targets: Vec::new(),
            body: Body { can_await: true, is_inner: false, output: Output::Int },
            is_generic: false,
            has_impl_trait: false,
            storable: Type::storable(topics),
            items: Vec::new(),
            item_names: Vec::new(),
            module_import: "",
            size: 0,
            twin: Twin::Barred,
            refusable,
            is_refused: false,
        }
    }

    /// Writes a node one or two levels down, unless it has been pruned.
    fn node<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let id = NodeId(self.rng.u64(..));
        if self.pruned.contains(&id) {
            return None;
        }
        self.nodes.push(id);
        let outer = (std::mem::replace(&mut self.rng, Rng::with_seed(id.0)), self.depth);
        self.depth = self.depth.saturating_sub(self.rng.u32(1..=2));
        let written = write(self);
        (self.rng, self.depth) = outer;
        Some(written)
    }

    fn one_of<In: Copy>(&mut self, input: In, productions: &[Production<'a, In>]) -> String {
        loop {
            if let Some(text) = self.try_one_of(input, productions) {
                return text;
            }
        }
    }

    fn try_one_of<In>(&mut self, input: In, productions: &[Production<'a, In>]) -> Option<String> {
        let mut ticket = self.rng.u32(..productions.iter().map(|it| it.0).sum::<u32>());
        for (weight, production) in productions {
            match ticket.checked_sub(*weight) {
                Some(rest) => ticket = rest,
                None => return production(self, input),
            }
        }
        unreachable!("the ticket is below the total weight")
    }

    /// The weight of a production that belongs to a topic.
    fn about(&self, topic: Topic, weight: u32) -> u32 {
        if self.topics.contains(&topic) { weight } else { 0 }
    }

    fn chance(&mut self, topic: Topic, percent: u32) -> bool {
        self.percent(self.about(topic, percent))
    }

    /// The weight of a production that has nodes inside it.
    fn nesting(&self, weight: u32) -> u32 {
        if self.depth == 0 { 0 } else { weight }
    }

    fn percent(&mut self, chance: u32) -> bool {
        self.rng.u32(..100) < chance
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// Picks by rank rather than by position, so that pruning another variable changes nothing.
    fn place(&mut self, suits: impl Fn(&Ownership, &Place) -> bool) -> Option<Place> {
        let (salt, prefers_whole) = (self.rng.u64(..), self.percent(35));
        let rank = |text: &str| {
            let mut hasher = DefaultHasher::new();
            (salt, text).hash(&mut hasher);
            hasher.finish()
        };
        let suitable = self.own.places().into_iter().filter(|it| suits(&self.own, it));
        suitable.min_by_key(|it| {
            let name = &self.own.variables[it.path.variable].name;
            (rank(name), if prefers_whole { it.text.len() } else { 0 }, rank(&it.text))
        })
    }

    /// A place of one of the [`Type`]s.
    fn data_place(&mut self, access: Access) -> Option<Place> {
        self.place(|own, it| it.ty().is_some() && own.allows(it, access))
    }

    fn any_type(&mut self) -> Type {
        if self.is_generic && self.percent(20) { Type::Generic } else { self.storable_type() }
    }

    fn storable_type(&mut self) -> Type {
        self.storable[self.rng.usize(..self.storable.len())]
    }

    fn label(&mut self) -> String {
        format!("{}{}", self.rng.lowercase(), self.rng.u8(..100))
    }

    fn fresh(&mut self, ty: Type) -> String {
        ty.fresh(&self.label())
    }

    fn new_id(&mut self) -> VariableId {
        self.ids += 1;
        VariableId(self.ids)
    }

    /// A variable that is not in scope yet.
    fn variable(&mut self, kind: Kind, mutability: Mutability) -> Variable {
        let (mut name, id) = (self.label(), self.new_id());
        let is_primitive = |name: &str| name.starts_with(['f', 'i', 'u']);
        while is_primitive(&name)
            || self.item_names.contains(&name)
            || self.own.variables.iter().any(|it| it.name == name)
        {
            name = self.label();
        }
        let name = self.twin_name().unwrap_or(name);
        Variable { name, kind, mutability, id, is_retired: false }
    }

    fn any_mutability(&mut self) -> Mutability {
        if self.percent(65) { Mutability::Mutable } else { Mutability::Immutable }
    }

    /// Writes something whose variables end with it.
    fn scope<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.own.variables.len();
        let written = write(self);
        self.own.leave(first);
        written
    }

    /// Writes something during which `place` is borrowed.
    fn holding<T>(&mut self, place: &Place, how: Access, write: impl FnOnce(&mut Self) -> T) -> T {
        let holder = self.new_id();
        self.own.lend(&place.path, how, Some(holder));
        let written = write(self);
        self.own.release(holder);
        written
    }

    /// Uses `place`, and keeps every other use away from it meanwhile. The macro refuses another
    /// use of an array between an element and an await.
    fn reserving<T>(
        &mut self,
        place: &Place,
        how: Access,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let holder = self.new_id();
        self.own.access(&place.path, how);
        self.own.reserve(&place.path, holder);
        let written = write(self);
        self.own.release(holder);
        written
    }
}

impl Variable {
    fn binding(&self) -> String {
        let prefix = if self.mutability == Mutability::Mutable { "mut " } else { "" };
        format!("{prefix}{}", self.name)
    }
}
