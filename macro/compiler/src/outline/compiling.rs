//! Compiles an [`AsyncFn`] twice: as the attribute does, and as a copy that has the probe.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::{Error, ExprAsync, Item, ItemFn, Result, Signature};

use super::probe::Setting;
use super::subject::Part;
use super::wrappers::{Wrapped, Wrappers};
use super::{AsyncFn, Form, Outline, Probe, Written, annotations};
use crate::analysis::Guessing;
use crate::front::edition::{Edition, Editions};
use crate::front::function::{Function, Origin};
use crate::front::options::{Naming, Options, StatedRoom};
use crate::front::signature::with_lifetimes_in_bounds;
use crate::front::{blocks, cfg, hygiene, limits};
use crate::item::blocks::{Blocks, body_around_blocks, signature_of_block};
use crate::print::{self, Pieces};
use crate::stages::Compiled;

/// Whether the outline has [annotations](super::Annotation).
#[derive(Clone, Copy)]
enum Annotations {
    Wanted,
    Unwanted,
}

struct Compiler<'a> {
    subject: &'a AsyncFn,
    /// With each `#[cfg]` decided.
    settled: ItemFn,
    options: Options,
    edition: Edition,
    annotations: Annotations,
}

/// A block, and its number among those that are machines.
type Numbered<'a> = (&'a ExprAsync, usize);

impl AsyncFn {
    /// The machine that the attribute makes of it, or the error that it gives.
    ///
    /// `holds` evaluates the condition of a `#[cfg]` in the function.
    pub fn outline(
        &self,
        edition: Edition,
        holds: &mut dyn FnMut(TokenStream) -> bool,
    ) -> Result<Outline> {
        let compiler = Compiler::new(self, edition, holds)?;
        match (self.part, self.wrappers()) {
            (Part::Body, None) => compiler.body(),
            (Part::Body, Some(wrappers)) => compiler.wrapped_body(wrappers).or_else(|obstacle| {
                Ok(Outline { form: Form::Native(obstacle.to_string()), ..compiler.body()? })
            }),
            (Part::Returned(block) | Part::Inner(block, _), wrappers) => {
                let wrapped = wrappers.map(|it| it.wrap(&compiler.settled).function);
                compiler.block(wrapped.as_ref().unwrap_or(&compiler.settled), block.keyword)
            }
        }
    }

    /// The machine that it has under `named` once its types are written, and the annotations for that.
    pub fn named_outline(
        &self,
        edition: Edition,
        holds: &mut dyn FnMut(TokenStream) -> bool,
    ) -> Result<Outline> {
        let span = self.function.sig.ident.span();
        if self.is_block() {
            let message = "the future of a block cannot be named; move its code to an `async fn`";
            return Err(Error::new(span, message));
        }
        let mut compiler = Compiler::new(self, edition, holds)?;
        // With a room, no missing type is an error.
        compiler.options.room = Some(StatedRoom { span, types: Vec::new() });
        compiler.options.naming = Naming::Demanded(span);
        Compiler { annotations: Annotations::Wanted, ..compiler }.body()
    }
}

impl<'a> Compiler<'a> {
    fn new(
        subject: &'a AsyncFn,
        edition: Edition,
        holds: &mut dyn FnMut(TokenStream) -> bool,
    ) -> Result<Self> {
        let mut item = Item::Fn(subject.function.clone());
        limits::check_brackets(item.to_token_stream())?;
        limits::check_expressions(&item)?;
        while let Some((condition, enabled, disabled)) = cfg::split(&item) {
            item = if holds(condition) { enabled } else { disabled };
        }
        let Item::Fn(settled) = item else { unreachable!("`cfg` leaves a function a function") };
        let mut editions = Editions::only(edition);
        if let Some(Wrappers::Instrument(_)) = subject.wrappers() {
            editions.replaced_braces = Some(settled.block.brace_token.span.join().start());
        }
        let (options, annotations) =
            (Options { editions, ..subject.options()? }, Annotations::Unwanted);
        Ok(Self { subject, settled, options, edition, annotations })
    }

    fn written<'b>(&self, body: &'b syn::Block) -> Written<'b> {
        Written { head: self.settled.sig.span(), body, edition: self.edition }
    }

    fn body(&self) -> Result<Outline> {
        self.outline(&self.settled, None, &self.written(&self.settled.block))
    }

    fn wrapped_body(&self, wrappers: Wrappers) -> Result<Outline> {
        let Wrapped { function, shown } = wrappers.wrap(&self.settled);
        let block = (all_blocks(&function)[wrappers.depth() - 1], wrappers.depth());
        let form = match wrappers {
            Wrappers::AsyncTrait => Form::Boxed,
            Wrappers::Instrument(_) | Wrappers::Both(_) => Form::Instrumented,
        };
        Ok(Outline { form, ..self.outline(&function, Some(block), &self.written(&shown))? })
    }

    fn block(&self, function: &ItemFn, keyword: Span) -> Result<Outline> {
        let mut chosen =
            blocks::chosen(&function.sig, &function.block, &self.options).into_iter().zip(1..);
        let found = chosen.find(|(it, _)| it.async_token.span.start() == keyword.start());
        let block = found.ok_or_else(|| Error::new(keyword, "a #[cfg] leaves this block out"))?;
        let written = Written { head: keyword, ..self.written(&block.0.block) };
        Ok(Outline { form: Form::Block, ..self.outline(function, Some(block), &written)? })
    }

    fn outline(
        &self,
        item: &ItemFn,
        block: Option<Numbered<'_>>,
        written: &Written<'_>,
    ) -> Result<Outline> {
        let function =
            Function { site: self.subject.site(), ..Function::free(item, &self.options) };
        // The copy stands beside the original and those for its blocks, whose hidden functions it must
        // not repeat.
        let number = block.map(|it| it.1.to_string()).unwrap_or_default();
        let ident = format_ident!("{}__viewed{number}", item.sig.ident);
        let signature = &Signature { ident, ..with_lifetimes_in_bounds(item.sig.clone()) };
        let options = &Options { name: None, ..self.options.clone() };
        let copy = Function { attributes: &[], signature, options, ..function };

        self.compile(&function, block, |compiled, _| {
            let (slots, annotations): (Vec<_>, _) = match self.annotations {
                Annotations::Wanted => annotations::of(&compiled).into_iter().unzip(),
                Annotations::Unwanted => Default::default(),
            };
            let (owner, future) = (self.subject.owner.as_ref(), function.future_name());
            let calls = self.subject.calls(&self.settled);
            let probe = hygiene::for_text(|| {
                self.compile(&copy, block, |copy, blocks| {
                    Ok(Probe::new(copy, &slots, Setting { owner, calls, future, blocks }))
                })
            })?;
            Ok(Outline { annotations, ..Outline::of(&compiled, written, probe)? })
        })
    }

    /// `then` gets the machine of the block or else of the function, and the probes of all blocks.
    fn compile<T>(
        &self,
        function: &Function<'_>,
        block: Option<Numbered<'_>>,
        then: impl FnOnce(Compiled<'_>, Pieces) -> Result<T>,
    ) -> Result<T> {
        let Blocks { replaced, mut probes, .. } = Blocks::of(function);
        let Some((block, number)) = block else {
            let function = Function { replaced: &replaced, ..*function };
            return then(Compiled::of(&function)?, probes);
        };
        let (outer, origin) = (body_around_blocks(function)?, Origin { function, block, number });
        let uses = outer.async_blocks.get(&std::ptr::from_ref(block));
        let uses =
            uses.ok_or_else(|| Error::new(block.async_token.span, "this block stays native"))?;
        let (signature, captures) = signature_of_block(&outer, uses, origin, Guessing::Never)?;
        let inner = origin.as_function(&signature, &replaced);
        let compiled = Compiled::of(&inner)?;
        if blocks::replacement(&replaced, block).is_none() {
            probes.extend(print::block::pieces(&compiled, origin, &captures).1);
        }
        then(compiled, probes)
    }
}

fn all_blocks(function: &ItemFn) -> Vec<&ExprAsync> {
    blocks::chosen(&function.sig, &function.block, &Options { blocks: true, ..Options::default() })
}
