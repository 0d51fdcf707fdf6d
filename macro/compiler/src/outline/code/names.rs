//! Gives each variable a name that means only it, for the arms have no scopes in common.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, LineColumn, Literal, Span, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Lit, LitStr, Member, Pat, Stmt, parse_quote};

use super::SUPPORT;
use super::bindings::Rebinder;
use super::words::{has_temporaries, ident_of, our_name};
use crate::front::spelling::is_capitalised;
use crate::front::spelling::macros::{Known, name_of};
use crate::front::tokens::{idents, named, rewrite, text};
use crate::hir::{Body, UseId, VarId, name_ranges};
use crate::mir::{Graph, Role, SlotId};
use crate::outline::Probe;
use crate::outline::source::{self, Source, position};

pub struct Names {
    /// By where the name stands, or the format string that has it, and by how it is spelled there.
    renamed: HashMap<(LineColumn, String), String>,
    /// The places at which a guard uses a binding, through a pointer.
    aliased: HashSet<LineColumn>,
    /// What holds the argument of a pattern, once that is on the stack. It is spelled as its slot is.
    holders: HashMap<String, String>,
    /// What the slots and the other variables of the plumbing are shown as.
    ours: HashMap<String, Ident>,
    /// The slots and the carries, in the order of their declarations, each with its `let`'s pattern.
    pub stored: Vec<(Ident, Pat)>,
    pub arguments: HashSet<String>,
    carries: Vec<Ident>,
    pub state: Ident,
    /// The value of an await.
    pub value: Ident,
    /// The value of a condition.
    pub test: Ident,
}

impl Names {
    /// A stored variable is called as its field is, and no other variable is called so.
    pub fn of(body: &Body, graph: &Graph, source: &Source, guards: &[SlotId]) -> Self {
        let of_slot = |slot: SlotId| match &graph.slots[slot.0] {
            slot if slot.variable.as_deref() == Some("self") => "self".to_owned(),
            // One name must not mean both a variable and an item.
            slot if body.item_names.contains(&slot.field) => format!("{}_", slot.field),
            slot => slot.field.clone(),
        };
        let mut slots: Vec<_> = (0..graph.slots.len()).map(SlotId).collect();
        let fields: HashSet<_> = slots.iter().map(|&it| of_slot(it)).collect();
        let mut taken = fields.clone();
        taken.extend(body.variables.iter().map(|it| text(&it.name)));
        let mut fresh = |name: &str| {
            let mut all = std::iter::once(name.into()).chain((2..).map(|n| format!("{name}_{n}")));
            all.find(|it| !body.item_names.contains(it) && taken.insert(it.clone()))
                .expect("there is no last name")
        };
        let ident = |name: &str| named(name, Span::call_site());

        // With no await, an argument moves to the stack, which matters beside a pattern's bindings.
        let moves_arguments =
            !body.block.awaits && body.parameters.iter().any(|it| it.destructure.is_some());
        let aliases = source.aliases.borrow();
        let homes = slots.iter().filter(|&&it| {
            let has_moved = moves_arguments && matches!(graph.slots[it.0].role, Role::Argument(_));
            !has_moved && !guards.contains(&it)
        });
        let homes: HashMap<_, _> =
            homes.filter_map(|&it| Some((graph.slots[it.0].variable_id?, it))).collect();
        let mut shown: Vec<String> = Vec::new();
        for (at, variable) in body.variables.iter().enumerate() {
            // `pin_mut!(x)` declares variables with the token that names the one before.
            let earlier = body
                .uses
                .iter()
                .filter(|it| it.variable.0 < at && !homes.contains_key(&it.variable));
            let namesake = position(variable.name.span()).and_then(|place| {
                earlier.into_iter().find(|it| position(it.ident.span()) == Some(place))
            });
            shown.push(match (homes.get(&VarId(at)), namesake, text(&variable.name)) {
                (Some(&slot), ..) => of_slot(slot),
                (None, Some(namesake), _) => shown[namesake.variable.0].clone(),
                (None, None, name) if name != "self" && fields.contains(&name) => fresh(&name),
                (None, None, name) => name,
            });
        }
        let declarations =
            body.variables.iter().enumerate().map(|(at, it)| (&it.name, VarId(at), None));
        let uses = body
            .uses
            .iter()
            .enumerate()
            .map(|(at, it)| (&it.ident, it.variable, aliases.get(&UseId(at))));
        let mut tokens: Vec<_> = declarations.chain(uses).collect();
        // Where they share a token, it is spelled out only for a variable that has no slot.
        tokens.sort_by_key(|it| !homes.contains_key(&it.1));
        let renamed = tokens.into_iter().filter_map(|(name, variable, alias)| {
            let spelled =
                if name == "self" { body.guest("this", name.span()) } else { name.clone() };
            let shown = alias.map_or(shown[variable.0].clone(), |&it| of_slot(it));
            Some(((position(name.span())?, text(&spelled)), shown))
        });
        let mut renamed: HashMap<_, _> = renamed.collect();
        renamed.retain(|(_, spelled), shown| spelled != shown);

        let [state, cx, value, test] = ["state", "cx", "value", "test"].map(|it| ident(&fresh(it)));
        let mut ours = HashMap::from([("cx".into(), cx), ("value".into(), value.clone())]);
        ours.extend(
            slots.iter().map(|&it| (graph.slots[it.0].name.to_string(), ident(&of_slot(it)))),
        );
        let holders =
            body.parameters.iter().filter(|it| moves_arguments && it.destructure.is_some());
        let holders = holders
            .map(|it| (text(&body.variable(it.variable).name), shown[it.variable.0].clone()));
        let holders = holders.collect();
        let is_argument = |it: &&SlotId| matches!(graph.slots[it.0].role, Role::Argument(_));
        let arguments = slots.iter().filter(is_argument).map(|&it| ident(&of_slot(it)).to_string());
        let arguments = arguments.collect();
        slots.retain(|it| !matches!(graph.slots[it.0].role, Role::Future(_)));
        slots.sort_by_key(|&it| graph.rank(it));
        let stored = slots.iter().map(|&id| {
            let (slot, name) = (&graph.slots[id.0], ident(&of_slot(id)));
            let mutable =
                slot.variable_id.filter(|&it| body.variable(it).mutable).map(|_| quote!(mut));
            let pattern = match &slot.ty {
                Some(ty) => Pat::Type(parse_quote!(#mutable #name: #ty)),
                None => parse_quote!(#mutable #name),
            };
            (name, pattern)
        });
        let carries = graph.carries.clone();
        Self {
            renamed,
            aliased: aliases
                .keys()
                .filter_map(|&it| position(body.use_(it).ident.span()))
                .collect(),
            holders,
            ours,
            stored: stored
                .chain(carries.iter().map(|it| (it.clone(), parse_quote!(#it))))
                .collect(),
            arguments,
            carries,
            state,
            value,
            test,
        }
    }

    pub fn ours(&self, name: &str) -> Option<&Ident> {
        self.ours.get(name)
    }

    pub fn is_carry(&self, expr: &Expr) -> bool {
        our_name(expr).is_some_and(|name| self.carries.iter().any(|it| *it == name))
    }

    /// The value of an await or a carry is no variable, and must not last as one does.
    pub fn make_temporary(&self, place: &mut Expr) {
        if self.is_carry(place) || ident_of(place) == Some(&self.value) {
            *place = parse_quote!({ #place });
        }
    }

    /// Whether it is the value of an await or of a held macro.
    pub fn is_value(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Block(it) => {
                matches!(&it.block.stmts[..], [Stmt::Expr(only, None)] if self.is_value(only))
            }
            _ => ident_of(expr) == Some(&self.value),
        }
    }

    /// The pattern of the `let` that fills this slot.
    pub fn declaration(&self, slot: &Expr) -> Pat {
        let stored = self.stored.iter().find(|it| Some(&it.0) == ident_of(slot));
        stored.map_or_else(|| parse_quote!(#slot), |it| it.1.clone())
    }

    /// Whether the pattern has a variable that is not stored, and may have something to drop.
    pub fn binds(&self, pattern: &Pat) -> bool {
        struct Search<'a>(&'a Names, bool);

        impl Visit<'_> for Search<'_> {
            fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
                let (names, name) = (self.0, &pattern.ident);
                let is_stored = names.stored.iter().any(|it| it.0 == *name);
                self.1 |= !(is_stored
                    || is_capitalised(name)
                    || [&names.value, &names.test].contains(&name));
                visit::visit_pat_ident(self, pattern);
            }
        }

        let mut search = Search(self, false);
        search.visit_pat(pattern);
        search.1
    }

    /// Whether the statement may leave a name or a value behind, to the end of its block.
    pub fn declares(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Local(syn::Local { pat, init, .. }) => {
                // What a pattern with stored names extends is stored too.
                let is_stored = |name: Ident| self.stored.iter().any(|it| it.0 == name);
                let is_simple =
                    matches!(pat, Pat::Ident(_)) || idents(pat.to_token_stream()).any(is_stored);
                self.binds(pat) || !is_simple && init.iter().any(|it| has_temporaries(&it.expr))
            }
            Stmt::Expr(Expr::Macro(it), _) => Known::named(&text(name_of(&it.mac))).is_none(),
            Stmt::Expr(..) => false,
            Stmt::Item(_) | Stmt::Macro(_) => true,
        }
    }

    pub fn rename(&self, block: &mut syn::Block, source: &Source) {
        Renamer(self, source).visit_block_mut(block);
    }
}

struct Renamer<'a>(&'a Names, &'a Source);

impl Renamer<'_> {
    fn is_aliased(&self, name: &Ident) -> bool {
        position(name.span()).is_some_and(|it| self.0.aliased.contains(&it))
    }

    fn new_name(&self, name: &str, span: Span) -> Option<&String> {
        self.0.renamed.get(&(position(span)?, name.to_owned()))
    }

    fn renames(&self, member: &Member) -> bool {
        matches!(member, Member::Named(it) if self.new_name(&text(it), it.span()).is_some())
    }
}

impl VisitMut for Renamer<'_> {
    /// The support library has one name.
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        if path.segments[0].ident == Probe::SUPPORT_CRATE {
            let (support, rest) = (format_ident!("{SUPPORT}"), path.segments.iter().skip(2));
            *path = parse_quote!(#support #(::#rest)*);
        }
        visit_mut::visit_path_mut(self, path);
    }

    /// A macro that the body defines gets its own rules back.
    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        let written = item.ident.as_ref().and_then(|it| self.1.definition_at(it.span()));
        *item = written.unwrap_or(item).clone();
        self.visit_macro_mut(&mut item.mac);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if ident_of(expr).is_some_and(|it| self.is_aliased(it)) {
            *expr = parse_quote!(*#expr);
        }
    }

    /// A holder is no receiver, so this is its slot.
    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        if !our_name(&call.receiver).is_some_and(|it| self.0.holders.contains_key(&it)) {
            visit_mut::visit_expr_method_call_mut(self, call);
        }
    }

    fn visit_ident_mut(&mut self, ident: &mut Ident) {
        let holder = self.0.holders.get(&text(ident)).filter(|_| source::is_ours(ident.span()));
        if let Some(name) = self.new_name(&text(ident), ident.span()).or(holder) {
            *ident = named(name, ident.span());
        }
    }

    /// In `Point { x }` the field has the variable's span.
    fn visit_member_mut(&mut self, _: &mut Member) {}

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        visit_mut::visit_field_value_mut(self, field);
        let is_short =
            matches!(&field.member, Member::Named(it) if Some(it) == ident_of(&field.expr));
        field.colon_token = field.colon_token.or((!is_short).then(Default::default));
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token =
            field.colon_token.or(self.renames(&field.member).then(Default::default));
        visit_mut::visit_field_pat_mut(self, field);
    }

    /// Only one of the alternatives is known as the declaration.
    fn visit_pat_or_mut(&mut self, pattern: &mut syn::PatOr) {
        let all: Vec<_> = idents(pattern.to_token_stream()).collect();
        for known in &all {
            let Some(name) = self.new_name(&text(known), known.span()) else { continue };
            Rebinder(known, &named(name, known.span())).visit_pat_or_mut(pattern);
        }
    }

    fn visit_lit_str_mut(&mut self, literal: &mut LitStr) {
        let mut format = literal.value();
        for range in name_ranges(&literal.value()).into_iter().rev() {
            if let Some(name) = self.new_name(&format[range.clone()], literal.span()) {
                format.replace_range(range, name);
            }
        }
        if format != literal.value() {
            *literal = LitStr::new(&format, literal.span());
        }
    }

    /// A literal goes on one line, where no indentation can get into it.
    fn visit_lit_mut(&mut self, literal: &mut Lit) {
        visit_mut::visit_lit_mut(self, literal);
        let mut escaped = match &*literal {
            _ if !literal.to_token_stream().to_string().contains('\n') => return,
            Lit::Str(it) => Literal::string(&it.value()),
            Lit::ByteStr(it) => Literal::byte_string(&it.value()),
            Lit::CStr(it) => Literal::c_string(&it.value()),
            _ => return,
        };
        escaped.set_span(literal.span());
        *literal = Lit::new(escaped);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let shorthands = Shorthands::of(call);
        call.tokens = rewrite(call.tokens.clone(), &mut |tokens, at| match tokens[at].clone() {
            TokenTree::Ident(written) => {
                let name = self.new_name(&text(&written), written.span());
                let name = name.map_or(written.clone(), |it| named(it, written.span()));
                Some(match shorthands.contains(&written.span().start()) {
                    _ if self.is_aliased(&written) => quote_spanned!(written.span()=> (*#name)),
                    _ if name == written => return None,
                    true => quote_spanned!(written.span()=> #written: #name),
                    false => name.into_token_stream(),
                })
            }
            TokenTree::Literal(literal) => {
                let mut literal = Lit::new(literal);
                self.visit_lit_mut(&mut literal);
                Some(literal.into_token_stream())
            }
            _ => None,
        });
    }
}

/// Where a macro's arguments, if they are expressions, have a field such as that of `Point { x }`.
#[derive(Default)]
struct Shorthands(HashSet<LineColumn>);

impl Shorthands {
    fn of(call: &syn::Macro) -> HashSet<LineColumn> {
        let mut found = Self::default();
        found.visit_macro(call);
        found.0
    }
}

impl Visit<'_> for Shorthands {
    fn visit_macro(&mut self, call: &syn::Macro) {
        source::arguments(call).iter().for_each(|it| self.visit_expr(it));
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        if let (Member::Named(name), None) = (&field.member, field.colon_token) {
            self.0.insert(name.span().start());
        }
        visit::visit_field_value(self, field);
    }
}
