//! What the tree knows of a macro that it cannot open.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};

use super::{Jump, Use, UseId, VarId};

/// A macro whose grammar we do not know. It must see its tokens as they are.
pub struct UnknownMacro {
    pub name: Ident,
    pub tokens: TokenStream,
    /// One for each variable that its tokens could name.
    pub mentions: Vec<UseId>,
    /// One for each variable that it reaches through the rules of a macro of the body.
    pub reaches: Vec<UseId>,
    /// The variables whose names it has only as keys, as in `name = value`.
    pub keys: Vec<(VarId, Ident)>,
    /// Those whose names it has only as members, as in `.name` or `path::name`.
    pub members: Vec<VarId>,
    /// One for each label around it that it could jump to.
    pub jumps: Vec<Jump>,
    /// The mentions that are the only ones of their variable, and whose form tells how they are passed.
    pub passed: Vec<(UseId, Passing)>,
    /// The variables that are all of an argument, however often it names them.
    pub arguments: Vec<VarId>,
    /// Whether its arguments read as expressions, and the first as no format string.
    pub has_operands: bool,
    /// Whether one is a format string, as in a log, which may not evaluate the others.
    pub has_a_format: bool,
    /// Whether they seem to make a closure, of which each copy has a type of its own.
    pub has_a_closure: bool,
    /// Whether its name or an argument suggests that it moves a variable only on its way out.
    pub seems_to_leave: bool,
    /// Whether its name suggests a `return`, and no other jump.
    pub seems_only_to_return: bool,
    /// The variable that is its first argument, if its name suggests that it moves out a part.
    pub unwrapped: Option<VarId>,
    /// For one that awaits, the macros of the body that it calls, whose variables are among `mentions`.
    pub definitions: TokenStream,
    pub position: MacroPosition,
    pub hint: MacroHint,
    /// The variables among those that may have been borrowed before, also in an earlier round of a loop.
    pub borrowed: BTreeMap<VarId, Borrowers>,
    /// For a statement, what the probe has before it if it may expand to items.
    pub item_checks: TokenStream,
    /// Set if it is a statement that may stand in a block of ours, where it can expand to several.
    pub neighbours: Option<Neighbours>,
}

/// The other statements of a macro's block, which would see what it declares.
pub struct Neighbours {
    /// The items that the later ones name, and that a variable could hide.
    pub items: Vec<Ident>,
    /// The variables that the later ones name, and the macro does not.
    pub variables: Vec<Ident>,
    /// Those that the macro names too.
    pub shared: BTreeSet<VarId>,
    pub precede: bool,
    pub follow: bool,
}

/// What may hold a borrow of a variable.
pub struct Borrowers {
    pub variables: BTreeSet<VarId>,
    /// Whether a variable or a temporary among them may drop before it, and so run a destructor on it.
    pub may_be_guards: bool,
}

impl UnknownMacro {
    /// Whether one of these uses may reach a borrow of the variable, through another one.
    pub fn reaches_a_borrow<'u>(
        &self,
        variable: VarId,
        uses: impl IntoIterator<Item = &'u Use>,
    ) -> bool {
        let Some(borrowers) = self.borrowed.get(&variable) else { return false };
        uses.into_iter().any(|it| borrowers.variables.contains(&it.variable))
    }

    pub fn may_be_guarded(&self, variable: VarId) -> bool {
        self.borrowed.get(&variable).is_some_and(|it| it.may_be_guards)
    }

    pub fn awaited(&self) -> Option<Awaited> {
        match self.position {
            MacroPosition::Awaited(form) => Some(form),
            MacroPosition::Statement | MacroPosition::Expression => None,
        }
    }

    /// Whether it awaits, and its closure can be given the type that is expected of the call.
    pub fn is_coerced_inside(&self) -> bool {
        matches!(self.awaited(), Some(Awaited::Call | Awaited::Value)) && !self.has_a_closure
    }

    pub fn passing(&self, id: UseId) -> Option<Passing> {
        self.passed.iter().find(|it| it.0 == id).map(|it| it.1)
    }
}

/// What a macro's arguments would do with a variable, were they evaluated as they are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// It is all of an argument, and no other looks like a format string.
    Whole,
    Value,
    Receiver,
    /// As `Value`, in an argument that may be evaluated only on a way out.
    Later,
    /// An argument is, or assigns to, what it points to.
    Pointee,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacroPosition {
    Statement,
    Expression,
    /// It awaits, and so is the operand of an await of ours.
    Awaited(Awaited),
}

/// What the tokens of a macro that awaits stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaited {
    /// The call, which may expand to a place.
    Call,
    /// The call of a macro that the user has listed, and so said to be a value.
    Value,
    /// A borrow of the call.
    Borrow,
    /// A read of a field of the call, or a method call on it.
    Use,
}

/// What a macro's name suggests. Nothing relies on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacroHint {
    None,
    /// It only formats its arguments.
    Logs,
    /// It formats them, and does not return.
    Panics,
    /// It makes an error, and may return it.
    Fails,
}

impl MacroHint {
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Logs | Self::Panics)
    }
}

/// A `macro_rules!` of the body.
pub struct LocalMacro {
    pub definition: TokenStream,
    /// Whether its rules name a variable or a label.
    pub is_bound: bool,
    /// Whether each of its calls is a statement.
    pub is_statement: bool,
    /// One for each variable that its rules could name.
    pub mentions: Vec<UseId>,
}
