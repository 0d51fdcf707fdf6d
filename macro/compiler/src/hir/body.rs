//! A function's tree, with its tables of variables, uses and awaits, and what is known of it as a whole.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use proc_macro2::{Ident, Span, TokenStream};

use super::{Access, Block, ExprId, Stmt, Use, UseId, VarId, Variable};

pub struct Body {
    /// Whether a slice pattern binds by value, and so may move elements out of an array.
    pub has_slice_pattern: bool,
    pub has_block_before_2024: bool,
    pub parameters: Vec<Parameter>,
    pub block: Block,
    pub variables: Vec<Variable>,
    /// For each variable, the earlier ones in which a borrow of it seems to be put.
    pub earlier_holders: Vec<Vec<VarId>>,
    pub uses: Vec<Use>,
    /// The expressions that stand where a place is wanted. A macro among them may be one.
    pub roots: HashSet<ExprId>,
    /// The variables that are taken to hold no borrow, for they seem to be numbers.
    pub numbers: BTreeSet<VarId>,
    /// In source order. The one at index `n` suspends in `State{n + 1}`.
    pub awaits: Vec<AwaitSite>,
    /// Whether it only wraps a block, whose progress it keeps in the first byte of its flags.
    pub wraps_a_block: bool,
    /// The uses by which each `async` block captures.
    pub async_blocks: HashMap<*const syn::ExprAsync, Vec<UseId>>,
    /// The items of blocks that are split into states. Every state must see them.
    pub shared_items: Vec<TokenStream>,
    /// The macros of the body that the machine knows by another name, so that no other macro calls them.
    pub renamed_macros: Vec<Ident>,
    /// Those that the machine has in a wider scope, in which a call could mean another macro.
    pub exposed_macros: Vec<Ident>,
    /// The variables that a macro is taken not to mean, though it has their names, and that share those
    /// with no item that the body uses.
    pub unmeant: Vec<VarId>,
    /// Statements that fail to compile if one of those items hides another from a macro, or a tool's
    /// attribute is a macro. They must stand where the items are not in scope.
    pub outer_confirmations: TokenStream,
    /// What those of them import that come from inner blocks, and so gain a wider scope.
    pub inner_imports: Vec<InnerImport>,
    /// The names of the body's items.
    pub item_names: HashSet<String>,
    /// Every name in the parameters and the body, those in format strings too.
    pub(super) names: HashSet<String>,
    /// The functions that are called by their bare names.
    pub called_items: HashSet<String>,
    /// The mentions by macros that do not look like logs.
    pub changing_mentions: BTreeSet<UseId>,
    pub has_question_mark: bool,
    pub has_closure: bool,
    /// Whether an `async` block is in a closure, or in another.
    pub has_nested_block: bool,
    /// Whether a macro could hide a `return`, a `break` or a `continue`.
    pub has_unknown_macro: bool,
    /// Whether the name of such a macro tells nothing of how it may leave.
    pub has_unhinted_macro: bool,
    /// Whether a macro makes items, whose names and code are unknown.
    pub has_item_macro: bool,
    /// Whether a macro's value, or that of its jump, may come out of a block or a closure of ours with free lifetimes.
    /// The machine's borrow check then does not show where a borrow ends up.
    pub frees_lifetimes: bool,
    pub gives_a_macro_a_label: bool,
    /// Whether an inner block is so short that rustc may find its braces unnecessary, once we have moved it.
    pub has_block_on_one_line: bool,
    /// Whether the rules of a macro of the body name a variable or a label.
    pub has_bound_macro: bool,
    /// Whether an item or a macro of the body is not among the shared ones.
    pub has_confined_item: bool,
    /// The macros that only have the names of known ones.
    pub own_macros: Vec<Ident>,
    /// Whether the expansion of a statement macro may end in a semicolon.
    pub has_statement_macro: bool,
    /// Whether any macro names a variable.
    pub has_mentions: bool,
    /// Whether the call of an unknown macro names `self`, which no `let` can declare for it.
    pub shows_self: bool,
    pub pointer_signs: crate::front::spelling::PointerSigns,
}

pub enum InnerImport {
    /// With the name that it gets.
    One(syn::Path, Ident),
    /// With the span of its star.
    Glob(syn::Path, Span),
}

pub struct AwaitSite {
    pub span: Span,
    pub awaited: String,
    pub standing: Standing,
}

/// Where an await stands in its statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Statement,
    /// All of the value of a `let` that binds it with no type.
    Bound,
    /// As `Bound`, for a borrow of a macro or of a part of one.
    Borrowed,
    /// What stands before `?`, `.` or `[`, of which no type is expected.
    Examined,
    /// Anywhere else, its output may be coerced before its future drops.
    Within,
}

pub struct Parameter {
    /// Holds the argument. With a pattern, it is a variable of ours.
    pub variable: VarId,
    /// Takes the argument apart.
    pub destructure: Option<Stmt>,
}

impl Body {
    pub fn variable(&self, id: VarId) -> &Variable {
        &self.variables[id.0]
    }

    /// A variable of ours that stands at `span`. For that location it needs the user's hygiene, and
    /// so a name that they do not use.
    pub fn guest(&self, stem: &str, span: Span) -> Ident {
        // Such a macro may name an item of the user's, so no import of ours can hide that.
        let stem = &if self.has_unhinted_macro { format!("__{stem}") } else { stem.into() };
        let mut names = std::iter::once(stem.clone()).chain((1..).map(|n| format!("{stem}_{n}")));
        Ident::new(&names.find(|it| !self.names.contains(it)).expect("there is no last name"), span)
    }

    pub fn may_open_array(&self) -> bool {
        self.uses.iter().any(Use::may_open_array)
    }

    /// Whether a `move` closure takes the real `self`. No closure of ours can be around that.
    pub fn moves_real_self(&self) -> bool {
        self.uses
            .iter()
            .any(|it| it.ident == "self" && it.access == Access::Macro && it.in_move_closure)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn use_(&self, id: UseId) -> &Use {
        &self.uses[id.0]
    }

    /// These uses, for each of their variables.
    pub fn by_variable(&self, uses: &[UseId]) -> BTreeMap<VarId, Vec<UseId>> {
        let mut variables = BTreeMap::<_, Vec<_>>::new();
        for &id in uses {
            variables.entry(self.use_(id).variable).or_default().push(id);
        }
        variables
    }

    pub fn variable_of(&self, id: UseId) -> &Variable {
        self.variable(self.use_(id).variable)
    }
}
