//! Gives each variable a name that means only it, for the arms have no scopes in common.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, LineColumn, Literal, Span, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Lit, LitStr, Member, Token};

use super::facts::{Facts, position};
use crate::front::tokens::{idents, named, rewrite, text};
use crate::hir::name_ranges;
use crate::stages::Compiled;

pub struct Names {
    /// By where the name stands, or the format string that has it, and by how it is spelled there.
    renamed: HashMap<(LineColumn, String), String>,
    taken: HashSet<String>,
}

impl Names {
    /// A stored variable is called as its field is, and no other variable is called so.
    pub fn of(compiled: &Compiled<'_>, facts: &Facts) -> Self {
        let (body, function) = (&compiled.body, compiled.function);
        let (inputs, block, mut fields) =
            (&function.signature.inputs, function.block, facts.field_names());
        fields.insert("fut".into());
        let written = idents(quote!(#inputs #block)).map(|it| text(&it));
        let taken = written.chain(fields.iter().cloned()).collect();
        let mut names = Self { renamed: HashMap::new(), taken };

        let mut shown = Vec::new();
        for name in body.variables.iter().map(|it| &it.name) {
            shown.push(match facts.stored(name.span()) {
                _ if name == "self" => text(name),
                Some(stored) => text(&stored.field),
                None if fields.contains(&text(name)) => text(&names.fresh(&text(name))),
                None => text(name),
            });
        }
        let declarations = body.variables.iter().map(|it| &it.name).zip(&shown);
        let uses = body.uses.iter().map(|it| (&it.ident, &shown[it.variable.0]));
        for (name, shown) in declarations.chain(uses).filter(|(name, shown)| text(name) != **shown)
        {
            names.renamed.extend(position(name.span()).map(|at| ((at, text(name)), shown.clone())));
        }
        names
    }

    /// `name`, or else `name_2` and so on: the first that nothing has yet.
    pub fn fresh(&mut self, name: &str) -> Ident {
        self.claim(std::iter::once(name.into()).chain((2..).map(|n| format!("{name}_{n}"))))
    }

    /// `stem1`, or else `stem2` and so on.
    pub fn numbered(&mut self, stem: &str) -> Ident {
        self.claim((1..).map(|n| format!("{stem}{n}")))
    }

    fn claim(&mut self, mut names: impl Iterator<Item = String>) -> Ident {
        let name = names.find(|it| self.taken.insert(it.clone())).expect("there is no last name");
        named(&name, Span::call_site())
    }

    fn new_name(&self, name: &str, span: Span) -> Option<&String> {
        self.renamed.get(&(position(span)?, name.to_owned()))
    }

    fn renames(&self, member: &Member) -> bool {
        matches!(member, Member::Named(it) if self.new_name(&text(it), it.span()).is_some())
    }
}

impl VisitMut for Names {
    fn visit_ident_mut(&mut self, ident: &mut Ident) {
        if let Some(name) = self.new_name(&text(ident), ident.span()) {
            *ident = named(name, ident.span());
        }
    }

    /// In `Point { x }` the field has the variable's span.
    fn visit_member_mut(&mut self, _: &mut Member) {}

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token =
            field.colon_token.or(self.renames(&field.member).then(Default::default));
        visit_mut::visit_field_value_mut(self, field);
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
            let Some(name) = self.new_name(&text(known), known.span()).cloned() else { continue };
            let places = all.iter().filter(|it| *it == known).filter_map(|it| position(it.span()));
            self.renamed.extend(places.map(|at| ((at, text(known)), name.clone())));
        }
        visit_mut::visit_pat_or_mut(self, pattern);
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
                let name = named(self.new_name(&text(&written), written.span())?, written.span());
                Some(match shorthands.contains(&written.span().start()) {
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
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|it| self.visit_expr(it));
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        if let (Member::Named(name), None) = (&field.member, field.colon_token) {
            self.0.insert(name.span().start());
        }
        visit::visit_field_value(self, field);
    }
}
