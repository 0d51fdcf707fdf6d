//! `async move` blocks that the option `blocks` makes machines of.

use std::collections::BTreeSet;

use super::Generator;
use super::ownership::{Access, Kind, Mutability, Path};
use super::types::Type;

impl Generator<'_> {
    /// A block that awaits. The history must be empty, so that its captures show there.
    pub(super) fn machine_text(&mut self) -> String {
        let block = self.block(Type::Int);
        let pause = match block.contains(".await") {
            true => String::new(),
            false => format!("pause({:?}).await; ", self.label()),
        };
        format!("async move {{ {}{pause}{}", self.whole_captures(), &block["{ ".len()..])
    }

    /// A statement for each variable that has been used. It takes all of that, in a plain order.
    fn whole_captures(&mut self) -> String {
        let used: BTreeSet<_> = self.own.history.iter().map(|it| it.0.variable).collect();
        let mut used = Vec::from_iter(used);
        self.rng.shuffle(&mut used);
        let capture = |at: usize| {
            self.own.access(&Path::whole(at), Access::Shared);
            let is_data = matches!(self.own.variables[at].kind, Kind::Owned(_));
            let form = self.pick(&["let _ = &NAME; ", "both(&NAME, 0); ", "NAME.look(0); "]);
            let form = if is_data { form } else { "let _ = &NAME; " };
            form.replace("NAME", &self.own.variables[at].name)
        };
        used.into_iter().map(capture).collect()
    }

    pub(super) fn awaited_machine(&mut self, (): ()) -> Option<String> {
        self.body.can_await.then(|| format!("{}.await", self.passing_machine()))
    }

    /// It drops what it has captured without ever being polled.
    pub(super) fn unpolled_machine(&mut self, (): ()) -> Option<String> {
        let form = self.pick(&["drop(BLOCK);", "let _ = BLOCK;"]);
        Some(form.replace("BLOCK", &self.passing_machine()))
    }

    fn passing_machine(&mut self) -> String {
        let holder = self.new_id();
        let block = self.async_move_block(holder);
        self.own.release(holder);
        block
    }

    /// It is mostly awaited soon after. Otherwise later code may await or drop it.
    pub(super) fn stored_machine(&mut self, (): ()) -> Option<String> {
        let (variable, at) =
            (self.variable(Kind::Future, Mutability::Immutable), self.own.variables.len());
        let block = self.async_move_block(variable.id);
        let text = format!("let {} = {block}; {}", self.declare(variable), self.interlude());
        let future = self.place(|own, it| it.path.variable == at && own.allows(it, Access::Move));
        let Some(future) = future.filter(|_| self.body.can_await && self.percent(70)) else {
            return Some(text);
        };
        self.own.access(&future.path, Access::Move);
        let form = self.pick(&["NAME.await;", "if flip() { NAME.await; };"]);
        Some(text + &form.replace("NAME", &future.text))
    }
}
