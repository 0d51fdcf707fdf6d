//! Closures and `async` blocks.

use super::function::Output;
use super::ownership::{Access, Floors, Kind, Mutability, Path, VariableId};
use super::types::Type;
use super::{Body, Generator, Topic};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Closure,
    AsyncClosure,
    AsyncBlock,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Capture {
    Inferred,
    Move,
}

impl Generator<'_> {
    pub(super) fn let_closure(&mut self, (): ()) -> Option<String> {
        let forms = [Form::Closure, Form::Closure, Form::AsyncBlock, Form::AsyncClosure];
        let form = self.pick(&forms);
        let mut variable = self.variable(Kind::Future, Mutability::Mutable);
        let (mut text, call) = self.closure(form, variable.id);
        match form {
            Form::Closure => variable.kind = Kind::Closure(call),
            Form::AsyncClosure => variable.kind = Kind::AsyncClosure(call),
            Form::AsyncBlock if self.percent(30) => text = format!("pin!({text})"),
            Form::AsyncBlock => {}
        }
        Some(format!("let {} = {text};", self.declare(variable)))
    }

    pub(super) fn applied_closure(&mut self, (): ()) -> Option<String> {
        let (first, holder) = (self.int(), self.new_id());
        let ((closure, _), last) = (self.closure(Form::Closure, holder), self.int());
        self.own.release(holder);
        Some(format!("apply({first}, {closure}, {last})"))
    }

    /// The closure takes all of the variable, though its pattern binds only a part.
    pub(super) fn closure_on_a_variant(&mut self, (): ()) -> Option<String> {
        let (id, keyword) = (self.new_id().0, self.pick(&["", "move "]));
        let [first, second] = [(); 2].map(|()| self.fresh(Type::Noisy));
        let (before, after) = self.scope(|it| (it.interlude(), it.interlude()));
        let value = format!("if flip() {{ Some(({first}, {second})) }} else {{ None }}");
        let body = format!("if let Some((it, _)) = held{id} {{ it.look(n) }} else {{ n }}");
        Some(format!(
            "{{ let held{id} = {value}; {before}let job{id} = {keyword}|n: i32| {body}; \
             {after}if flip() {{ job{id}(1); }} }};"
        ))
    }

    pub(super) fn awaited_future(&mut self) -> String {
        let holder = self.new_id();
        let block = self.async_block(holder);
        self.own.release(holder);
        format!("{block}.await")
    }

    /// `holder` has its loans.
    pub(super) fn async_block(&mut self, holder: VariableId) -> String {
        self.closure(Form::AsyncBlock, holder).0
    }

    /// `holder` has the loans of the references that it takes.
    pub(super) fn async_move_block(&mut self, holder: VariableId) -> String {
        self.capturing(Form::AsyncBlock, Capture::Move, holder).0
    }

    fn closure(&mut self, form: Form, holder: VariableId) -> (String, Access) {
        let capture = if self.percent(35) { Capture::Move } else { Capture::Inferred };
        self.capturing(form, capture, holder)
    }

    /// Gives the text, and the access that a call needs.
    fn capturing(&mut self, form: Form, capture: Capture, holder: VariableId) -> (String, Access) {
        let has_option = self.topics.contains(&Topic::Blocks);
        self.is_refused |=
            has_option && form == Form::AsyncBlock && self.body.is_inner && self.has_impl_trait;
        let first = self.own.variables.len();
        let out_of_reach: Vec<_> =
            (0..first).filter(|&at| capture == Capture::Move && !self.can_take(at)).collect();
        let was_retired: Vec<_> = self.own.variables.iter().map(|it| it.is_retired).collect();
        for at in out_of_reach {
            self.own.variables[at].is_retired = true;
        }

        let (moved, loans) = (self.own.moved.clone(), self.own.loans.clone());
        let (history, apart) = (std::mem::take(&mut self.own.history), self.own.taken_apart.len());
        let outer = (self.body, self.own.floors, std::mem::take(&mut self.targets));
        self.body = Body { can_await: form != Form::Closure, is_inner: true, output: Output::Int };
        self.own.floors = Floors { of_closure: first, of_statement: 0, ..self.own.floors };
        let text = match (form, capture) {
            (Form::AsyncBlock, Capture::Move) if has_option => self.machine_text(),
            _ => self.scope(|it| it.closure_text(form, capture)),
        };
        (self.body, self.own.floors, self.targets) = outer;
        (self.own.moved, self.own.loans) = (moved, loans);
        for (variable, was_retired) in self.own.variables.iter_mut().zip(was_retired) {
            variable.is_retired = was_retired;
        }

        let uses = std::mem::replace(&mut self.own.history, history);
        self.is_refused |= self.is_refused_capture(capture, &uses, apart);
        for (path, access) in &uses {
            if *access == Access::Move || capture == Capture::Move && !self.is_copy(path.variable) {
                self.own.access(path, Access::Move);
            }
            // Even what is moved in may be a reference, whose own loans must then last.
            let is_data = matches!(self.own.variables[path.variable].kind, Kind::Owned(_));
            if !is_data || capture == Capture::Inferred && *access != Access::Move {
                self.own.lend(path, (*access).min(Access::Unique), Some(holder));
            } else {
                self.own.access(path, (*access).min(Access::Unique));
            }
        }
        (text, uses.iter().map(|it| it.1).max().unwrap_or(Access::Shared))
    }

    /// Whether the macro is documented to refuse these captures. `apart` is how many variables had
    /// been taken apart before the closure.
    fn is_refused_capture(&self, capture: Capture, uses: &[(Path, Access)], apart: usize) -> bool {
        let moves = || uses.iter().filter(|it| it.1 == Access::Move).map(|it| &it.0);
        match capture {
            // Inside another closure, it must plainly take all of each variable.
            Capture::Move => uses.iter().any(|(path, _)| {
                path.variable < self.own.floors.of_closure
                    && !self.own.variables[path.variable].is_indivisible()
            }),
            Capture::Inferred => moves().any(|path| {
                self.own.taken_apart[apart..].contains(&path.variable)
                    || moves().any(|other| other.variable == path.variable && !other.overlaps(path))
            }),
        }
    }

    fn closure_text(&mut self, form: Form, capture: Capture) -> String {
        let keyword = if capture == Capture::Move { "move " } else { "" };
        if form == Form::AsyncBlock {
            return format!("async {keyword}{}", self.block(Type::Int));
        }
        let parameter = self.variable(Kind::Owned(Type::Int), Mutability::Immutable);
        let parameter = self.declare(parameter);
        let body = if self.percent(50) { self.block(Type::Int) } else { self.int() };
        let prefix = if form == Form::AsyncClosure { "async " } else { "" };
        format!("{prefix}{keyword}|{parameter}: i32| {body}")
    }

    fn is_copy(&self, at: usize) -> bool {
        match self.own.variables[at].kind {
            Kind::Owned(ty) => ty.is_copy(),
            Kind::Reference(_, access) => access == Access::Shared,
            _ => false,
        }
    }

    fn can_take(&self, at: usize) -> bool {
        let access = if self.is_copy(at) { Access::Shared } else { Access::Move };
        self.own.allows_path(&Path::whole(at), access)
    }
}
