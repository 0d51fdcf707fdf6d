//! Variables, and what syntax alone tells about each use of one.

use proc_macro2::{Ident, TokenStream};
use syn::{Expr, GenericArgument, Lit, Member, Pat, PathArguments, Type};

use super::Location;
use super::pattern::{Need, bound_names, has_slice, leaves_a_rest, tests_a_variant};
use crate::front::spelling::{is_a_test, is_pointer, is_primitive};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(pub usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UseId(pub usize);

pub struct Variable {
    pub name: Ident,
    pub mutable: bool,
    pub class: Class,
    /// Whether it is an argument whose written type fits beside the tag.
    pub is_narrow: bool,
    /// Whether its value is spelled like a length or a test.
    pub seems_a_number: bool,
    /// Whether its value is spelled like a `&mut`, though its type is not written.
    pub seems_unique: bool,
    /// Whether neither a written type nor its value seems to settle its type.
    pub seems_open: bool,
    /// Whether its pattern may name a constant in lower case instead.
    pub may_be_constant: bool,
    /// Whether it has a value from its declaration on.
    pub initialised: bool,
    /// Whether something may point at the variable itself after the expression that uses it.
    pub borrowed: bool,
    /// How many closures and `async` blocks are around its declaration.
    pub closure_depth: usize,
    /// Whether a closure uses it.
    pub is_captured: bool,
    /// Whether a `pin!` or the like has declared it.
    pub is_pinned: bool,
}

/// What the source says about a variable's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A number, a `bool` or a `char`, or an array, tuple or `Option` of such.
    Scalar,
    SharedRef,
    UniqueRef,
    /// An `Arc`, an `Rc` or a `Pin`. Nothing can be moved out of one.
    Pointer,
    Unknown,
}

/// The field names by which a place starts: `a.b` in `x.a.b[i].c`.
pub type FieldPath = Vec<String>;

#[derive(Clone)]
pub struct Use {
    pub variable: VarId,
    pub ident: Ident,
    pub path: FieldPath,
    /// The place, up to its first index.
    pub location: Location,
    /// Whether the place goes on after `path`, with `*` or an index.
    pub indirect: bool,
    pub indexed: bool,
    pub access: Access,
    pub extent: Extent,
    /// Whether a `move` closure is around the use, but not around the variable.
    pub in_move_closure: bool,
    /// Uses in different statements have different numbers, in source order.
    pub statement: usize,
    /// Whether rustc may meet it and the others of its `statement` in another order.
    pub is_reordered: bool,
    /// How many closures and `async` blocks are around it.
    pub closure_depth: usize,
}

/// How much of its place a use touches. A closure captures no more than that.
#[derive(Clone)]
pub enum Extent {
    All,
    /// Those of a `match` or a `let`-`else`.
    Patterns(Vec<Pat>),
    /// That of a plain `let`, by which older versions of rustc capture less than by a `match`.
    Let(Box<Pat>),
    /// That of an `if let` or a `while let`, which some versions of rustc treat differently.
    Test(Box<Pat>),
    /// The base of a struct literal with this path, which gives these fields itself.
    Base(TokenStream, Vec<Member>),
}

impl Extent {
    fn patterns(&self) -> Option<&[Pat]> {
        match self {
            Self::Patterns(all) => Some(all),
            Self::Let(only) | Self::Test(only) => Some(std::slice::from_ref(only)),
            Self::All | Self::Base(..) => None,
        }
    }
}

/// Whether syntax leaves it open that matching these patterns touches the scrutinee at all.
fn reads_nothing(patterns: &[Pat]) -> bool {
    !Need::of(patterns).is_all() && patterns.iter().all(|it| bound_names(it).is_empty())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A move, a copy or an implicit reborrow.
    Value,
    Receiver,
    /// The receiver of `clone`.
    Cloned,
    /// Matched against patterns, or the base of a struct literal.
    Pattern,
    Shared,
    Unique,
    /// A shared borrow that ends with the expression.
    Inspect,
    /// `+=` and the like.
    Modify,
    Assign,
    Macro,
}

impl Class {
    pub fn of_type(ty: &Type) -> Self {
        let scalar_if = |scalar| if scalar { Self::Scalar } else { Self::Unknown };
        match ty {
            Type::Reference(reference) if reference.mutability.is_some() => Self::UniqueRef,
            Type::Reference(_) => Self::SharedRef,
            Type::Paren(inner) => Self::of_type(&inner.elem),
            Type::Group(inner) => Self::of_type(&inner.elem),
            Type::Array(array) => scalar_if(Self::of_type(&array.elem) == Self::Scalar),
            Type::Tuple(tuple) => {
                scalar_if(tuple.elems.iter().all(|ty| Self::of_type(ty) == Self::Scalar))
            }
            Type::Path(path) if path.qself.is_none() => {
                let Some(last) = path.path.segments.last() else { return Self::Unknown };
                match (last.ident.to_string().as_str(), &last.arguments) {
                    (name, _) if is_pointer(name) => Self::Pointer,
                    ("Option", PathArguments::AngleBracketed(list)) => {
                        scalar_if(matches!(list.args.first(), Some(GenericArgument::Type(ty))
                            if Self::of_type(ty) == Self::Scalar))
                    }
                    (name, _) => scalar_if(path.path.segments.len() == 1 && is_primitive(name)),
                }
            }
            _ => Self::Unknown,
        }
    }

    pub fn of_value(value: &Expr) -> Self {
        match value {
            Expr::Lit(literal) => match literal.lit {
                Lit::Str(_) | Lit::ByteStr(_) | Lit::CStr(_) => Self::SharedRef,
                _ => Self::Scalar,
            },
            Expr::Reference(reference) if reference.mutability.is_some() => Self::UniqueRef,
            Expr::Reference(_) => Self::SharedRef,
            Expr::Cast(cast) => Self::of_type(&cast.ty),
            Expr::Repeat(repeat) if Self::of_value(&repeat.expr) == Self::Scalar => Self::Scalar,
            _ => Self::Unknown,
        }
    }

    /// Whether the variable has nothing to drop.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Scalar | Self::SharedRef | Self::UniqueRef)
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Self::SharedRef | Self::UniqueRef)
    }
}

pub fn seems_a_number(value: &Expr) -> bool {
    match value {
        Expr::MethodCall(call) => {
            call.args.is_empty() && (is_a_test(&call.method) || call.method == "len")
        }
        Expr::Binary(it) => seems_a_number(&it.left) || seems_a_number(&it.right),
        Expr::Unary(syn::ExprUnary { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => {
            seems_a_number(expr)
        }
        _ => false,
    }
}

impl Variable {
    /// Whether a copy of the variable is as good as the variable, wherever no borrow is written.
    pub fn is_constant_ref(&self) -> bool {
        self.class == Class::SharedRef && !self.mutable
    }

    /// Whether its type or its value is spelled like a `&mut`.
    pub fn is_like_a_unique_ref(&self) -> bool {
        self.class == Class::UniqueRef || self.seems_unique
    }

    /// Whether a macro may need it as a place that can be changed.
    pub fn may_be_changed(&self) -> bool {
        self.mutable || self.seems_unique
    }

    /// Whether its type could let a field be moved out.
    pub fn may_lose_a_part(&self) -> bool {
        self.class == Class::Unknown && !(self.seems_unique || self.is_pinned)
    }

    /// Whether the variable can only be read.
    pub fn is_read_only(&self) -> bool {
        matches!(self.class, Class::SharedRef | Class::Scalar) && !self.mutable
    }
}

impl Use {
    /// A use of all of a variable.
    pub fn new(variable: VarId, ident: Ident, access: Access) -> Self {
        Self {
            variable,
            ident,
            path: FieldPath::new(),
            location: Location::default(),
            indirect: false,
            indexed: false,
            access,
            extent: Extent::All,
            in_move_closure: false,
            statement: 0,
            is_reordered: false,
            closure_depth: 0,
        }
    }

    /// A use of all of the first field that another one names.
    pub fn of_field(other: &Self, access: Access) -> Self {
        let path = other.path[..1].to_vec();
        let location = Location::default().join(&path);
        Self { path, location, ..Self::new(other.variable, other.ident.clone(), access) }
    }

    /// Whether a closure may capture fields of the place at `path`, instead of that place.
    pub fn takes_apart(&self) -> bool {
        match &self.extent {
            Extent::All => false,
            _ if self.indirect => self.extent.patterns().is_some_and(reads_nothing),
            _ if !self.tested_variants().is_empty() => false,
            extent => !extent.patterns().is_some_and(|it| Need::of(it).is_all()),
        }
    }

    /// As `takes_apart`, where rustc is not asked about a single variant.
    pub fn may_take_apart(&self) -> bool {
        self.takes_apart() || self.tested_variants().len() == 1
    }

    /// The patterns for which a closure is taken to capture all of the place. rustc must confirm that.
    pub fn tested_variants(&self) -> Vec<TokenStream> {
        let Some(Need::Variants(tests)) = self.extent.patterns().map(Need::of) else {
            return Vec::new();
        };
        let may_fail = match &self.extent {
            Extent::Patterns(all) => all.len() > 1 || tests_a_variant(&all[0], all),
            extent => matches!(extent, Extent::Test(_)),
        };
        // A bare name is as likely that of a unit struct.
        let has_a_path = tests.values().any(|it| it.clone().into_iter().count() > 1);
        let is_telling =
            (tests.len() > 1 || may_fail && has_a_path) && !(self.indirect || self.indexed);
        tests.into_values().filter(|_| is_telling).collect()
    }

    /// Whether a guard or an arm may run before any pattern has looked at the place.
    pub fn may_come_late(&self) -> bool {
        let Some(all @ [first, ..]) = self.extent.patterns() else { return false };
        reads_nothing(std::slice::from_ref(first)) && !tests_a_variant(first, all)
    }

    /// Whether a closure may take some of the place at `path`, and leave the rest.
    pub fn may_leave_a_rest(&self) -> bool {
        self.takes_apart()
            && match &self.extent {
                Extent::Patterns(all) => all.iter().all(leaves_a_rest),
                Extent::Let(pattern) => leaves_a_rest(pattern),
                _ => true,
            }
    }

    pub fn is_whole(&self) -> bool {
        self.path.is_empty() && !self.indirect
    }

    /// Whether it takes all of the variable by value: a move, a copy or a reborrow.
    pub fn is_passed_whole(&self) -> bool {
        self.access == Access::Value && self.is_whole() && !self.in_move_closure
    }

    /// Whether the use could move out of the variable, if it were the last.
    pub fn could_move(&self, variable: &Variable) -> bool {
        let by_value = matches!(self.access, Access::Value | Access::Receiver | Access::Pattern);
        match variable.class {
            _ if !by_value || self.indexed => false,
            Class::Scalar | Class::SharedRef => false,
            Class::UniqueRef => self.is_whole() && self.access == Access::Value,
            Class::Pointer => self.is_whole(),
            Class::Unknown => true,
        }
    }

    /// Whether a pattern could move elements out of an array here.
    pub fn may_open_array(&self) -> bool {
        self.extent.patterns().is_some_and(|it| it.iter().any(has_slice))
    }

    pub fn only_reads(&self) -> bool {
        matches!(self.access, Access::Inspect | Access::Shared | Access::Cloned)
            && !self.in_move_closure
    }

    /// Whether only the borrow checker keeps this use from leaving a pointer to the variable behind.
    pub fn is_taken_to_be_brief(&self, variable: &Variable) -> bool {
        let may_borrow = match variable.class.is_reference() {
            true if self.indexed => self.location.is_whole(),
            true => self.is_whole() && matches!(self.access, Access::Receiver | Access::Cloned),
            false => self.access == Access::Cloned,
        };
        may_borrow && !self.could_borrow(variable)
    }

    /// Whether the use could leave a pointer to the variable itself behind.
    pub fn could_borrow(&self, variable: &Variable) -> bool {
        match self.access {
            // It may take its tokens apart, and the address of anything.
            Access::Macro => true,
            // The reference itself may have an `Index`. A constant one is indexed as a copy.
            _ if variable.class.is_reference() && self.indexed && self.location.is_whole() => {
                variable.mutable || !variable.initialised
            }
            _ if variable.class.is_reference() && !self.is_whole() => false,
            // The receiver is a copy on the stack, which the borrow checker keeps from being stored.
            Access::Receiver | Access::Cloned if variable.is_constant_ref() => false,
            Access::Receiver | Access::Shared | Access::Unique => true,
            _ => false,
        }
    }
}
