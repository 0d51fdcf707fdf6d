//! Where the temporaries of an expression go.

use super::ScopeId;

/// What becomes of an expression's temporaries.
#[derive(Clone, Copy)]
pub(super) struct Temps {
    pub usual: TempScope,
    /// Where `let` extends those that the expression borrows.
    pub extended: Option<TempScope>,
    /// Whether the expression is all of its temporary scope, as a condition is.
    ///
    /// If such an expression is left early, its operands drop among its temporaries, in reverse
    /// order of creation. The operands of any other drop first.
    pub is_terminal: bool,
    /// Whether `let` extends only the root of a place, of which it borrows a part.
    pub is_projected: bool,
}

#[derive(Clone, Copy)]
pub(super) struct TempScope {
    pub scope: ScopeId,
    /// Whether the scope outlasts the statement being made, so that its temporaries need slots.
    pub outlasts: bool,
}

impl Temps {
    /// For an expression with no await that is a temporary scope of its own.
    pub const NATIVE: Self = Self::new(ScopeId::OUTERMOST);

    pub const fn new(scope: ScopeId) -> Self {
        Self {
            usual: TempScope { scope, outlasts: false },
            extended: None,
            is_terminal: false,
            is_projected: false,
        }
    }

    pub fn terminal(self) -> Self {
        Self { is_terminal: true, ..self }
    }

    pub fn nested(self) -> Self {
        Self { is_terminal: false, ..self }
    }

    /// With the temporaries that `let` does not extend in another scope.
    pub fn within(self, scope: ScopeId) -> Self {
        Self { usual: TempScope { scope, ..self.usual }, ..self }
    }

    /// For an operand that `let` does not look into.
    pub fn inner(self) -> Self {
        Self { extended: None, is_projected: false, ..self.nested() }
    }

    /// For an expression that is evaluated before an await or a jump to another arm.
    pub fn held(self) -> Self {
        let held = |it: TempScope| TempScope { outlasts: true, ..it };
        Self { usual: held(self.usual), extended: self.extended.map(held), ..self }
    }

    pub fn held_if(self, held: bool) -> Self {
        if held { self.held() } else { self }
    }

    pub fn extending(self, outer: Self) -> Self {
        Self { extended: outer.extended, ..self }
    }

    /// The scope of the slot for a temporary, if it needs one.
    pub fn slot_scope(self) -> Option<ScopeId> {
        let home = self.extended.unwrap_or(self.usual);
        home.outlasts.then_some(home.scope)
    }
}
