//! Keeps a `Deref` of the user's before the await that follows it.
//!
//! `smart.method(f().await)` dereferences `smart` first. Only rustc knows how often, so the call
//! begins in a native block, and gets its arguments when they are there. Where the probe finds that
//! no `Deref` can run, the block takes no room, and the call is made as it is written.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::call::Reservation;
use super::place::{Base, Resolved, Step};
use crate::front::tokens::{local, parens, postfix, respanned};
use crate::hir::{Access, Class, Expr, Kind, Place, Root, UseId};
use crate::mir::build::{Keeps, Lowerer, Retention, Role, ScopeId, Sizing};
use crate::mir::{Action, SlotId};

/// Makes the call from its receiver and its arguments.
pub type Invocation<'i> = &'i dyn Fn(TokenStream, &[TokenStream]) -> TokenStream;

/// Whether what is done to a place may dereference it further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Place,
    Beyond,
}

/// What may have a call held, besides a `Deref` on its receiver.
pub struct Doubts {
    /// The waypoints that are passed already. A `Deref` at one of them does.
    pub aliases: Vec<TokenStream>,
    /// The verdict on whether something on the way is read at once, and may not stay as it is.
    pub verdict: Option<TokenStream>,
    /// Whether an argument must stand in the call itself, so that it cannot be held.
    pub must_be_direct: bool,
}

pub struct HeldCall {
    slot: SlotId,
    /// It moves if the call is not held after all.
    mode: TokenStream,
    /// In the machine, the tokens for the types of the block, its arguments and its result.
    types: Option<[Ident; 3]>,
}

impl Lowerer<'_> {
    /// The places on the way to this one whose types decide whether a `Deref` runs.
    pub fn waypoints(&self, place: &Resolved, reach: Reach) -> Vec<TokenStream> {
        let end = place.steps.len() + usize::from(reach == Reach::Beyond);
        let waypoint = |length| {
            let steps = place.steps[..length].to_vec();
            let waypoint = self.unrecorded(&Resolved { steps, ..place.clone() });
            if place.slot().is_some() { quote!(&raw const #waypoint) } else { quote!(&#waypoint) }
        };
        let is_repeated = |at: &usize| matches!(place.steps.get(*at), Some(Step::Parens(_)));
        let start = usize::from(self.begins_with_a_built_in_deref(place));
        (start..end).filter(|at| !is_repeated(at)).map(waypoint).collect()
    }

    /// Whether the place begins with a variable that is written as a reference.
    pub fn begins_at_a_reference(&self, place: &Resolved) -> bool {
        matches!(place.base, Base::Variable(_, id) if self.body.variable_of(id).class.is_reference())
    }

    pub fn begins_with_a_built_in_deref(&self, place: &Resolved) -> bool {
        self.begins_at_a_reference(place) && matches!(place.steps.first(), Some(Step::Deref(_)))
    }

    pub fn verdict(&self, way: TokenStream, earlier: TokenStream) -> TokenStream {
        quote! {
            #way.__behind().__behind().__behind()
                .but_for(<[_]>::into_vec, <::core::primitive::str>::into_string)
                .__after(#earlier)
        }
    }

    /// Asks whether none of these pointers leads to a type with a `Deref` of the user's.
    fn ask_route(&mut self, waypoints: &[TokenStream], earlier: Option<TokenStream>) -> Ident {
        let (route, support, frame) = (self.names.numbered("route"), self.support, local("frame"));
        self.out.questions.push(route.clone());
        let verdict = waypoints
            .iter()
            .fold(earlier.unwrap_or(quote!(#support::DIRECT)), |earlier, waypoint| {
                self.verdict(quote!(#frame.way(#waypoint)), earlier)
            });
        let asking =
            self.check(quote!({ use #support::WithoutAlloc as _; #route.is_like(#verdict); }));
        self.emit(asking);
        route
    }

    /// Whether the place must be evaluated before the await. If it need not, or the enum could not
    /// keep it, rustc confirms that evaluating it runs no `Deref`.
    pub fn must_be_early(&mut self, place: &Resolved, reach: Reach, source: &Place) -> bool {
        let is_literal = matches!(&source.root, Root::Value(root) if root.is_all_literals());
        let waypoints = if is_literal { Vec::new() } else { self.waypoints(place, reach) };
        if waypoints.is_empty() {
            return false;
        }
        if self.can_keep(source) {
            return true;
        }
        self.require_direct(&waypoints, None, source);
        false
    }

    /// Whether an operand that could be read after the await is a reference that may be coerced.
    /// The operands end at `end`.
    pub fn must_coerce_early(&mut self, operand: &Expr, end: Option<UseId>) -> bool {
        let Kind::Read(source) = &operand.kind else { return false };
        let reference =
            source.variable().filter(|&it| self.body.variable_of(it).class.is_reference());
        let Some(place) = reference.map(|it| self.variable(it)) else { return false };
        let is_early = self.must_be_early(&place, Reach::Beyond, source);
        if !is_early {
            let later = operand.next_use.0..end.map_or(self.body.uses.len(), |it| it.0);
            self.require_no_load((source, &place), later);
        }
        is_early
    }

    /// What is called is named only after the await in its arguments. rustc confirms that it is not
    /// called through `Deref`, and that a bare path is a function and no static.
    pub fn confirm_callee(&mut self, call: TokenStream) -> TokenStream {
        let mut callee: Vec<_> = call.clone().into_iter().collect();
        let (arguments, span) = (callee.pop(), callee[0].span());
        let (support, it, answer) =
            (self.support, local("it"), respanned(local("verdict").to_token_stream(), span));
        let frame = local("frame");
        let verdict = self.verdict(quote!(#frame.way(&raw const #it)), quote!(#support::DIRECT));
        let mut check = quote!(#support::runs_no_deref(#answer););
        if !matches!(callee[..], [TokenTree::Group(_)]) {
            check.extend(quote!(let () = ::core::mem::transmute(#it);));
        }
        let check = respanned(check, span);
        let inspected = parens(
            span,
            quote! {
                #support::inspected(#(#callee)*, |#it| { use #support::WithoutAlloc as _; let #answer = #verdict; #check })
            },
        );
        let checked = self.check(quote!(#inspected #arguments));
        if self.is_probe() { checked } else { call }
    }

    fn can_keep(&self, source: &Place) -> bool {
        let class = source.variable().map(|id| self.body.variable_of(id).class);
        self.context.keeps == Keeps::Anything && class != Some(Class::Scalar)
    }

    pub fn require_direct(
        &mut self,
        waypoints: &[TokenStream],
        earlier: Option<TokenStream>,
        source: &Place,
    ) {
        let (route, support) = (self.ask_route(waypoints, earlier), self.support);
        if !self.is_probe() {
            let route = respanned(quote!(#route), source.span);
            self.out.shared.push(quote!(#support::require_direct(#route);));
        }
    }

    /// Begins a call on a reserved receiver, whose use has this mode if it is in doubt.
    pub fn begin_call(
        &mut self,
        (reservation, source, reach): (&Reservation, &Place, Reach),
        (mode, Doubts { aliases, verdict, must_be_direct }): (Option<&Ident>, Doubts),
        (invocation, arity): (Invocation<'_>, usize),
        scope: ScopeId,
    ) -> Option<HeldCall> {
        let (support, it) = (self.support, local("it"));
        let (waypoints, pointer, receiver) = match reservation {
            Reservation::Late(place) if must_be_direct => {
                self.require_direct(&self.waypoints(place, reach), verdict, source);
                return None;
            }
            Reservation::Late(place) => {
                let is_doubtful = verdict.is_some() && self.can_keep(source);
                if !(self.must_be_early(place, reach, source) || is_doubtful) {
                    verdict.into_iter().for_each(|it| self.require_direct(&[], Some(it), source));
                    return None;
                }
                let pointer = place.slot().map(|slot| self.act(slot, Action::Use));
                let receiver = match pointer {
                    Some(_) => place.through_pointer(),
                    None => self.unrecorded(place),
                };
                (self.waypoints(place, reach), pointer.map(|slot| quote!(#slot.place())), receiver)
            }
            Reservation::ByMode(slot, _)
            | Reservation::Pointer(slot, ..)
            | Reservation::Reference(slot) => {
                let (receiver, name) = (self.unredeemed(reservation), self.act(*slot, Action::Use));
                let waypoints = [vec![quote!(&raw const #receiver)], aliases].concat();
                if must_be_direct || !self.can_keep(source) {
                    self.require_direct(&waypoints, verdict, source);
                    return None;
                }
                let pointer = match reservation {
                    Reservation::ByMode(..) => quote!(#support::Reserved::pointer(#name.place())),
                    _ => quote!(*#name.place()),
                };
                (waypoints, Some(pointer), quote!(*#it))
            }
        };
        let (route, modes) = (self.ask_route(&waypoints, verdict), mode.into_iter());
        let mode = quote!(#route #(.or(#modes))*);
        let slot = self.add_held_slot(scope, Role::Operand);
        (self.slot(slot).sizing, self.slot(slot).plain) = (Sizing::Remains(mode.clone()), true);
        let name = self.act(slot, Action::Set);
        if self.is_probe() {
            self.emit(quote!(#name.set(#support::any::<#support::HeldCall>());));
            return Some(HeldCall { slot, mode, types: None });
        }

        let types = [self.shared_tie(), self.shared_tie(), self.shared_tie()];
        let ([block, parameters, result], arguments) = (&types, local("arguments"));
        let fields = (0..arity).map(syn::Index::from).map(|at| quote!(#arguments.#at));
        let mut fields: Vec<_> = fields.collect();
        let first = &fields[0];
        fields[0] = quote!({ #arguments = #support::arguments(#parameters).await; #first });
        let (call, blanks, pointer) =
            (invocation(receiver, &fields), vec![quote!(_); arity], pointer.into_iter());
        self.emit(quote! {
            #name.begin_call(#mode, #block, {
                #(let #it = #pointer;)*
                async move { #mode.unless_moved(); let #arguments: (#(#blanks,)*); #result.tie(#call) }
            });
        });
        Some(HeldCall { slot, mode, types: Some(types) })
    }

    /// The call, with its arguments. `receiver` is as [`Self::redeem`] has given it.
    pub fn finish_call(
        &mut self,
        held: &HeldCall,
        (reservation, receiver): (&Reservation, TokenStream),
        invocation: Invocation<'_>,
        arguments: &[TokenStream],
    ) -> TokenStream {
        let (slot, mode, support) = (self.act(held.slot, Action::Take), &held.mode, self.support);
        let Some([block, parameters, result]) = &held.types else {
            return invocation(receiver, arguments);
        };
        let names: Vec<_> =
            (0..arguments.len()).map(|at| local(&format!("argument{at}"))).collect();
        let names: Vec<_> = names.iter().map(|name| quote!(#name)).collect();
        // A receiver that has been moved waits among the arguments.
        let (reserved, receiver) = match reservation {
            Reservation::ByMode(operand, _) => {
                let (operand, it) = (self.name(*operand), local("it"));
                (quote!(#operand.take()), self.redeemed(reservation, &quote!(#it)))
            }
            _ => (quote!(()), receiver),
        };
        let (direct, it) = (invocation(receiver, &names), local("it"));
        let whole = quote! {
            match (#reserved, #support::like(|| { loop {} #parameters }).tie((#(#arguments,)*))) {
                (#it, (#(#names,)*)) => if #mode.moves() {
                    #direct
                } else {
                    #slot.finish_call(#block, (#(#names,)*))
                },
            }
        };
        self.as_foretold(&whole, result)
    }

    /// Dereferences a place as far as the index that awaits will need. Gives a token for the type
    /// of that index.
    pub fn reach_indexed(
        &mut self,
        place: &mut Resolved,
        (source, start): (&Place, Span),
        (index, scope): (&Expr, ScopeId),
    ) -> Option<Ident> {
        let method = match source.access {
            Access::Unique | Access::Modify | Access::Assign => Ident::new("__indexed_mut", start),
            Access::Shared | Access::Value | Access::Pattern => Ident::new("__indexed", start),
            // Either may be needed, or the element may be read before a later await changes it.
            _ => {
                let is_literal =
                    matches!(&source.root, Root::Value(root) if root.is_all_literals());
                let waypoints = self.waypoints(place, Reach::Beyond);
                if !is_literal {
                    self.require_direct(&waypoints, None, source);
                    self.require_no_load((source, place), index.uses());
                }
                return None;
            }
        };
        if !self.must_be_early(place, Reach::Beyond, source) {
            self.require_no_load((source, place), index.uses());
            return None;
        }
        if let Some(root) = place.slot() {
            self.slot(root).retention = self.slot(root).retention.max(Retention::Scope);
        }
        let (base, tie, support) = (postfix(self.in_place(place)), self.shared_tie(), self.support);
        let base = crate::front::tokens::located(base, start);
        let slot = self.add_slot(scope, Role::Temporary);
        self.slot(slot).plain = true;
        let name = self.act(slot, Action::Set);
        let indexed = quote::quote_spanned!(start=> #base.#method(#tie));
        self.emit(quote!({ use #support::Indexed as _; #name.set(#indexed); }));
        *place = Resolved::behind(Base::Temporary(slot, None), source.start);
        Some(tie)
    }
}
