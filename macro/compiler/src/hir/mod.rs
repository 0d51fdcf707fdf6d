//! The function's body as a tree that keeps only what the later stages must know.
//!
//! Names are resolved, places are told from values, and macros of known grammar are opened up. All
//! other syntax is a [`Template`] that puts the user's own tokens back around rewritten operands.

mod assertion;
mod body;
mod build;
mod constant;
mod format_string;
mod location;
mod macro_call;
mod pattern;
mod queries;
mod temporaries;
mod variable;

use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use syn::{Lifetime, Member, Type};

use crate::front::edition::Edition;
use crate::front::spelling::allocates;
use crate::front::tokens::idents;
pub use body::{AwaitSite, Body, InnerImport, Parameter, Standing};
#[cfg(feature = "outline")]
pub use build::{awaiting_macros as select, start_and_mark};
pub use build::{build, could_name_variable, is_key, is_statement_at};
pub use constant::Promotion;
#[cfg(feature = "outline")]
pub use format_string::name_ranges;
pub use format_string::names_in_strings;
pub use location::Location;
pub use macro_call::{
    Awaited, Borrowers, LocalMacro, MacroHint, MacroPosition, Neighbours, Passing, UnknownMacro,
};
pub use pattern::{
    Binding, Pattern, Refutability, bound_names, has_slice, member_name, variants_of,
};
pub use variable::{Access, Class, Extent, FieldPath, Use, UseId, VarId, Variable};

pub struct Block {
    pub span: Span,
    /// Its closing brace.
    pub end: Span,
    pub edition: Edition,
    pub stmts: Vec<Stmt>,
    pub tail: Option<Box<Expr>>,
    pub awaits: bool,
    /// Statements for the probe. They fail to compile if a name here was misunderstood.
    pub confirmations: TokenStream,
}

pub struct Stmt {
    pub kind: StmtKind,
    pub awaits: bool,
}

#[expect(clippy::large_enum_variant, reason = "the large one is the common one")]
pub enum StmtKind {
    /// `let [mut] x [: ty] [= init];`
    Bind {
        variable: VarId,
        pattern: TokenStream,
        ty: Option<Type>,
        init: Option<Expr>,
    },
    Destructure(Box<Destructure>),
    /// An expression and a semicolon.
    Semi(Expr),
    /// An expression of type `()` that needs no semicolon.
    Unit(Expr),
    Item(TokenStream),
    LocalMacro(LocalMacro),
}

/// `let pattern [: ty] [= init] [else otherwise];`
pub struct Destructure {
    pub pattern: Pattern,
    pub ty: Option<Type>,
    pub init: Option<Place>,
    pub otherwise: Option<Expr>,
}

/// The same in each tree that is built from one body.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExprId(usize);

pub struct Expr {
    /// Its first token, for errors.
    pub start: Span,
    /// See [`build::start_and_mark`].
    pub mark: Span,
    /// Its address in the syntax tree, which only tells it from others. One of ours has none.
    pub syntax: Option<*const syn::Expr>,
    /// The outermost parentheses around it.
    pub parens: Option<Span>,
    pub kind: Kind,
    pub id: ExprId,
    /// Whether the function can suspend inside this expression. A barrier counts too, and so does
    /// a pattern that may move out of an array.
    pub awaits: bool,
    /// Whether all that is evaluated before it must be in slots, as before an await, though nothing
    /// inside it suspends.
    pub is_barrier: bool,
    /// Whether it has a `break` or a `continue` in it.
    pub jumps: bool,
    pub has_closure: bool,
    /// The variables from this one on are declared in it, or later.
    pub first_variable: VarId,
    /// Uses are numbered in source order. These are the first in the expression, and after it.
    pub first_use: UseId,
    pub next_use: UseId,
}

pub enum Kind {
    /// A literal, or the path of an item.
    Constant(TokenStream),
    /// Moves or copies out of a place.
    Read(Place),
    Borrow {
        operator: TokenStream,
        mutable: bool,
        place: Place,
    },
    /// `pin!(value)`, and the macro's path.
    Pin(TokenStream, Box<Expr>),
    Compose(Compose),
    Call(Box<Call>),
    Update(Box<Update>),
    Assign(Box<Assign>),
    /// `&&` or `||`.
    Lazy {
        left: Box<Expr>,
        operator: syn::BinOp,
        right: Box<Expr>,
    },
    /// `let pattern = place`, in a condition.
    Let(Box<Pattern>, Place),
    If(Box<If>),
    Match(Box<Match>),
    Loop(Box<Loop>),
    Block(Box<BlockExpr>),
    Break(Jump, Option<Box<Expr>>),
    Continue(Jump),
    Return(Option<Box<Expr>>),
    /// The index is into [`Body::awaits`].
    Await(Box<Expr>, usize),
    Closure(Box<Closure>),
    Macro(Box<UnknownMacro>),
}

/// Puts the user's syntax back around the tokens of its operands.
pub type Template = Rc<dyn Fn(&[TokenStream]) -> TokenStream>;

/// An expression that evaluates its operands from left to right, and then does something.
pub struct Compose {
    pub form: Form,
    pub operands: Vec<Operand>,
    pub template: Template,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Paren,
    /// A tuple, an array or `a..b`. `let` extends the temporaries that it borrows.
    Aggregate,
    /// `as`, through which `let` extends too.
    Cast,
    /// A struct literal.
    Struct,
    /// A call of a tuple struct or variant, as far as its name tells.
    Constructor {
        is_prelude: bool,
    },
    Function,
    Operator,
    /// `[x; n]`. With no element, nothing of `x` is in it.
    Repeat {
        may_be_empty: bool,
    },
    /// `a..=b`, which is a call.
    InclusiveRange,
    /// `?`.
    Try,
    /// `format_args!`, whose value borrows temporaries of its own.
    Arguments,
    /// `vec!` with a list of elements.
    Vec,
    /// Any other syntax that makes no constant.
    Other,
    /// A macro that drops its temporaries before it ends.
    Scoped,
    /// As `Scoped`, but it gives no value.
    Diverging(Failure),
    /// A call of a function that does not return, as far as its name tells.
    Exit,
    /// A macro that evaluates the operands from this one on only to panic or to return.
    FailsWith {
        first: usize,
        failure: Failure,
    },
}

/// How a known macro leaves the function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Panics,
    Returns,
}

impl Form {
    /// Whether it is a temporary scope.
    pub fn is_scope(self) -> bool {
        matches!(
            self,
            Self::Scoped | Self::Diverging(_) | Self::FailsWith { failure: Failure::Returns, .. }
        )
    }
}

pub enum Operand {
    Value(Expr),
    /// A place that is borrowed implicitly, as by `==` or `format!`.
    Inspected(Place),
}

/// A method call, or a call of something that is not an item. Types decide whether the receiver
/// is moved or borrowed.
pub struct Call {
    pub receiver: Place,
    /// `.name::<T>`, or nothing.
    pub method: TokenStream,
    pub parens: Span,
    pub arguments: Vec<Expr>,
}

/// `Path { fields, ..base }`. The base is the template's last operand.
pub struct Update {
    pub members: Vec<Member>,
    pub values: Vec<Expr>,
    pub base: Place,
    pub path: TokenStream,
    pub template: Template,
}

pub struct Assign {
    /// The first in its place.
    pub first_use: UseId,
    pub place: Place,
    /// `=`, or `+=` and the like.
    pub operator: TokenStream,
    pub compound: bool,
    pub value: Expr,
    /// Where the value begins.
    pub value_start: Span,
}

pub struct Place {
    pub root: Root,
    pub projections: Vec<Projection>,
    pub access: Access,
    pub span: Span,
    /// That of its first token.
    pub start: Span,
    /// See [`build::start_and_mark`].
    pub mark: Span,
    /// Those around the root, if a field of it is taken. A `Deref` is located there.
    pub root_parens: Option<Span>,
    pub awaits: bool,
    pub next_use: UseId,
}

/// Where an index and what it applies to stand. A failed index reports where they begin.
#[derive(Clone, Copy)]
pub struct IndexSpans {
    pub brackets: Span,
    pub start: Span,
    /// The parentheses around what is indexed.
    pub base_parens: Option<Span>,
}

pub enum Root {
    Variable(UseId),
    /// A temporary, a constant or a static.
    Value(Box<Expr>),
}

pub enum Projection {
    Field(Member),
    Deref(Span),
    Index(IndexSpans, Box<Expr>),
    /// Around the projection before it. Its `Deref` or index is called from where they begin.
    Parens(Span),
}

pub struct If {
    pub keyword: Span,
    pub edition: Edition,
    pub condition: Expr,
    pub then: Expr,
    pub otherwise: Option<Expr>,
}

pub struct Match {
    pub keyword: Span,
    pub scrutinee: Place,
    pub arms: Vec<Arm>,
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

/// A loop or a labelled block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TargetId(pub usize);

#[derive(Clone)]
pub struct Jump {
    pub keyword: Span,
    pub label: Option<Lifetime>,
    pub target: TargetId,
}

pub struct Loop {
    pub keyword: Span,
    pub target: TargetId,
    pub label: Option<Lifetime>,
    pub kind: LoopKind,
    pub ty: LoopType,
    pub body: Expr,
}

/// What the visible ways out of a loop tell of its type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoopType {
    Never,
    Other,
    Unit,
}

pub enum LoopKind {
    Forever,
    While(Expr),
    /// `next` is `let Some(pattern) = iterator.next()`, for a loop that is split into states.
    For {
        pattern: TokenStream,
        iterable: Box<Expr>,
        /// Where the loop begins, with its label.
        start: Span,
        iterator: VarId,
        next: Expr,
    },
}

pub struct BlockExpr {
    /// `unsafe`, or nothing.
    pub prefix: TokenStream,
    pub label: Option<(Lifetime, TargetId)>,
    pub block: Block,
}

/// A closure or an `async` block.
pub struct Closure {
    pub span: Span,
    /// Everything before the body.
    pub head: TokenStream,
    /// All of it but its attributes, if the user has written it without `move`.
    pub borrowing_source: Option<TokenStream>,
    /// How many closures are around its body.
    pub depth: usize,
    pub kind: ClosureKind,
    pub is_move: bool,
    pub body: Expr,
    /// Whether its result looks as if its type had a closure in it, and so differs in each copy.
    pub may_yield_closure: bool,
    /// The uses, inside it, of variables from outside.
    pub captures: Vec<UseId>,
    /// Whether one of those is sure to capture something.
    pub surely_captures: bool,
    /// If it is only our block around `join!` or `select!`, the `captures` of each closure in it.
    pub inner_closures: Option<Vec<Vec<UseId>>>,
}

impl Compose {
    /// Whether its callee is spelled like `Box::new`.
    pub fn seems_to_allocate(&self) -> bool {
        allocates(idents((self.template)(&[])))
    }
}

impl Closure {
    pub fn needs_a_signature(&self) -> bool {
        matches!(self.kind, ClosureKind::Function { needs_a_signature: true, .. })
    }
}

#[derive(Clone, Copy)]
pub enum ClosureKind {
    Function {
        arity: usize,
        /// Whether it compiles only where its caller gives its parameters their types.
        needs_a_signature: bool,
    },
    AsyncFunction {
        arity: usize,
    },
    AsyncBlock,
    /// A macro, or the machine of a block, that captures as an `async move` block does.
    Macro,
}

/// The tree of a function's source.
#[cfg(test)]
pub fn body_of(function: &str) -> Body {
    body_in(Edition::Since2024, function)
}

#[cfg(test)]
pub fn body_in(edition: Edition, function: &str) -> Body {
    let editions = crate::front::edition::Editions::only(edition);
    let options = crate::front::options::Options { editions, ..Default::default() };
    let item = syn::parse_str(function).unwrap();
    let function = crate::front::function::Function::free(&item, &options);
    let arguments = crate::front::signature::arguments(function.signature);
    build(&function, &arguments, &quote::quote!(support), Default::default()).unwrap()
}
