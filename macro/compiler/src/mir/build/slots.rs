//! Makes slots, names them, and ends their scopes.

use std::collections::{BTreeSet, HashMap, HashSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::moves::arrays::Way;
use super::{Home, Lowerer};
use crate::front::spelling::is_capitalised;
use crate::front::tokens::{hygienic, is_reserved, local, text};
use crate::hir::{Body, Class, Expr, VarId};
use crate::mir::{Action, NodeId, Operand, Origin, Retention, Role, ScopeId, Sizing, Slot, SlotId};

/// Hygiene alone would keep our names apart, but the printed expansion must read true as well.
pub(super) struct Names {
    taken: HashSet<String>,
    /// How many of the user's variables have each name.
    variables: HashMap<String, usize>,
    counters: HashMap<String, usize>,
    fields: HashSet<String>,
}

impl Names {
    pub fn new(body: &Body) -> Self {
        let mut variables = HashMap::new();
        for variable in &body.variables {
            *variables.entry(text(&variable.name)).or_default() += 1;
        }
        // An item of that name would be in scope, and a constant cannot be bound.
        variables.extend(body.item_names.iter().map(|name| (name.clone(), usize::MAX)));
        variables.insert(text(&body.guest("value", Span::call_site())), usize::MAX);
        let fields = ["fut", "flags", "code", "seal", "room"].map(String::from).into();
        Self { taken: HashSet::new(), variables, counters: HashMap::new(), fields }
    }

    /// `stem1`, `stem2` and so on.
    pub fn numbered(&mut self, stem: &str) -> Ident {
        loop {
            let counter = self.counters.entry(stem.to_string()).or_default();
            *counter += 1;
            let name = format!("{stem}{counter}");
            if !self.variables.contains_key(&name) && self.taken.insert(name.clone()) {
                return hygienic(&name);
            }
        }
    }

    /// `name`, if nothing else is called that.
    pub fn preferring(&mut self, name: &str) -> Ident {
        if !is_reserved(name)
            && self.variables.get(name).is_none_or(|&count| count == 1)
            && self.taken.insert(name.into())
        {
            hygienic(name)
        } else {
            self.numbered(&format!("{name}_"))
        }
    }

    fn field(&mut self, name: &str) -> String {
        let later = (2..).map(|n| format!("{name}_{n}"));
        let mut candidates = std::iter::once(name.to_string()).chain(later);
        candidates.find(|it| self.fields.insert(it.clone())).expect("there is no last candidate")
    }
}

impl Lowerer<'_> {
    pub(super) fn open_scope(&mut self) -> ScopeId {
        self.scopes.push(Vec::new());
        ScopeId(self.scopes.len() - 1)
    }

    /// The slots of `scope` and of those inside it, in the order in which they drop.
    pub(super) fn slots_from(&self, scope: ScopeId) -> Vec<SlotId> {
        self.scopes[scope.0..].iter().flatten().rev().copied().collect()
    }

    /// As `slots_from`, without those of `scope` itself.
    pub(super) fn slots_inside(&self, scope: ScopeId) -> Vec<SlotId> {
        self.slots_from(ScopeId(scope.0 + 1))
    }

    /// Notes that these slots go out of scope here. Gives those that may have something to drop.
    pub(super) fn end(&mut self, slots: &[SlotId]) -> Vec<(SlotId, NodeId)> {
        if self.out.flow.cursor.is_none() {
            return Vec::new();
        }
        let mut ends: Vec<_> =
            slots.iter().map(|&slot| (slot, self.out.flow.record(slot, Action::Drop))).collect();
        ends.retain(|(slot, _)| !self.out.slots[slot.0].plain);
        ends
    }

    /// Leaves a scope, and gives its slots.
    pub(super) fn leave_scope(&mut self, scope: ScopeId) -> Vec<SlotId> {
        let slots = self.slots_from(scope);
        self.scopes.truncate(scope.0);
        slots
    }

    /// Leaves a scope, with steps that drop its slots.
    pub(super) fn close_scope(&mut self, scope: ScopeId) {
        let slots = self.leave_scope(scope);
        self.emit_drops(&slots);
    }

    /// Statements that drop these slots.
    pub(super) fn drops(&mut self, slots: &[SlotId]) -> TokenStream {
        let drops = self.end(slots).into_iter().map(|(slot, at)| {
            let (order, name) = (self.order_array(slot, Way::Alone, Some(at)), self.name(slot));
            quote!(#order #name.drop();)
        });
        drops.collect()
    }

    /// Leaves a scope. Gives a statement that drops its slots at the end of the enclosing block.
    pub(super) fn scope_guard(&mut self, scope: ScopeId) -> Option<TokenStream> {
        let mut slots = self.leave_scope(scope);
        self.end(&slots);
        slots.retain(|slot| !self.out.slots[slot.0].plain);
        let future = self.coercing.filter(|_| !slots.is_empty());
        let names: Vec<_> = future.iter().chain(&slots).map(|&slot| self.name(slot)).collect();
        let guard = local("_scope");
        (!names.is_empty()).then(|| quote!(let #guard = (#(#names.scope(),)*);))
    }

    pub(super) fn name(&self, slot: SlotId) -> Ident {
        self.out.slots[slot.0].name.clone()
    }

    /// Notes what happens to a slot, and gives its name.
    pub(super) fn act(&mut self, slot: SlotId, action: Action) -> Ident {
        self.out.flow.record(slot, action);
        self.name(slot)
    }

    /// Notes a use that moves the slot's value if `mode` says so, and gives the slot's name.
    pub(super) fn maybe_take(&mut self, slot: SlotId, mode: &TokenStream) -> Ident {
        self.slot(slot).takers.push(mode.clone());
        self.act(slot, Action::MaybeTake)
    }

    pub(super) fn slot(&mut self, slot: SlotId) -> &mut Slot {
        &mut self.out.slots[slot.0]
    }

    /// A slot for something that has no name in the source.
    pub(super) fn add_slot(&mut self, scope: ScopeId, role: Role) -> SlotId {
        let (name, retention) = match role {
            Role::Future(site) => {
                (self.names.preferring(&format!("fut{}", site + 1)), Retention::Value)
            }
            Role::Operand => (self.names.numbered("operand"), Retention::Value),
            _ => (self.names.numbered("temp"), Retention::Scope),
        };
        let field = match role {
            Role::Future(_) => "fut".to_string(),
            _ => self.names.field(&text(&name)),
        };
        self.push_slot(scope, role, name, field, retention)
    }

    pub(super) fn add_operand_slot(&mut self, scope: ScopeId, value: &Expr) -> SlotId {
        let slot = self.add_slot(scope, Role::Operand);
        self.slot(slot).operand = Some(Operand::Value(value.mark));
        self.slot(slot).made_from = value.syntax;
        slot
    }

    /// A slot for a native block that keeps an expression across an await.
    pub(super) fn add_held_slot(&mut self, scope: ScopeId, role: Role) -> SlotId {
        let name = self.names.numbered("begun");
        let field = self.names.field(&text(&name));
        let retention = if role == Role::Operand { Retention::Value } else { Retention::Scope };
        let slot = self.push_slot(scope, role, name, field, retention);
        self.slot(slot).is_held = true;
        slot
    }

    /// A slot for a held block that drops in the turn of this variable.
    pub(super) fn add_heir(&mut self, variable: SlotId) -> SlotId {
        let scope = self.out.slots[variable.0].scope;
        let heir = self.add_held_slot(scope, Role::Temporary);
        self.slot(heir).heir_of = Some(variable);
        self.scopes[scope.0].sort_by_key(|&it| self.out.rank(it));
        heir
    }

    /// Gives a variable a slot.
    pub(super) fn store(&mut self, id: VarId, scope: ScopeId, origin: Origin) -> SlotId {
        let variable = self.body.variable(id);
        let stem = if variable.name == "self" { "this".to_string() } else { text(&variable.name) };
        // A name that could be a constant's cannot be bound.
        let name = if origin == Origin::Pattern || is_capitalised(&variable.name) {
            self.names.numbered(&format!("{stem}_"))
        } else {
            self.names.preferring(&stem)
        };
        let role = match origin {
            Origin::Argument(position) => Role::Argument(position),
            Origin::Let | Origin::Pattern | Origin::Loop => Role::Variable,
        };
        let retention = if variable.borrowed { Retention::Scope } else { Retention::Value };
        let field = self.names.field(&stem);
        let slot = self.push_slot(scope, role, name, field, retention);
        self.slot(slot).variable = Some(text(&variable.name));
        self.slot(slot).variable_id = Some(id);
        self.slot(slot).declared = Some((variable.name.span(), origin));
        self.slot(slot).is_deferred = !variable.initialised;
        self.slot(slot).plain = variable.class.is_plain();
        self.slot(slot).is_scalar = variable.class == Class::Scalar;
        self.slot(slot).is_narrow = variable.is_narrow;
        self.homes[id.0] = Home::Slot(slot);
        slot
    }

    fn push_slot(
        &mut self,
        scope: ScopeId,
        role: Role,
        name: Ident,
        field: String,
        retention: Retention,
    ) -> SlotId {
        let (id, sizing, parts) = (SlotId(self.out.slots.len()), Sizing::Same, Vec::new());
        let slot = Slot {
            name,
            field,
            variable: None,
            variable_id: None,
            declared: None,
            role,
            operand: None,
            made_from: None,
            source: None,
            is_held: false,
            is_parked: false,
            is_alias: false,
            is_deferred: false,
            is_scalar: false,
            is_narrow: false,
            pinned_at: None,
            scope,
            heir_of: None,
            retention,
            plain: false,
            ty: None,
            sizing,
            parts,
            turns: Vec::new(),
            demands: Vec::new(),
            lent: Vec::new(),
            reached: BTreeSet::new(),
            takers: Vec::new(),
        };
        self.out.slots.push(slot);
        self.scopes[scope.0].push(id);
        id
    }
}
