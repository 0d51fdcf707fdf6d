//! `join!`, whose operands natively stand in the function and not in a block.

use super::Generator;
use super::types::Type;

impl Generator<'_> {
    pub(super) fn joined(&mut self, ty: Type) -> Option<String> {
        if !self.body.can_await {
            return None;
        }
        let (holder, apart) = (self.new_id(), self.own.taken_apart.len());
        let (position, other) = (self.rng.usize(..2), self.any_type());
        let operands = [0, 1].map(|at| match if at == position { ty } else { other } {
            Type::Int if self.percent(60) => self.async_block(holder),
            ty => format!("pause_with({})", self.value(ty)),
        });
        self.own.release(holder);
        let operands = operands.join(", ");
        let leaves = ["return", "break", "continue", "?"].iter().any(|it| operands.contains(it));
        self.is_refused |= leaves || self.own.taken_apart.len() > apart;
        Some(format!("join!({operands}).{position}"))
    }
}
