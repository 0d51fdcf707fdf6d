//! Forms that the macro may refuse. If it accepts one, it must still agree with native.

use fastrand::Rng;

use super::{Generator, Menu, Pinning, Topic};

/// Whether a function has such a form. It has one at most, so that one does not hide another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusable {
    Barred,
    Wanted(&'static Form),
    WantedMove(Move),
    Written,
}

/// A form that works on the function's own variables, and so varies more than one of [`FORMS`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Fields,
    Receiver,
    Step,
    Awaited,
}

impl Move {
    /// Each is chosen as often as this many of [`FORMS`].
    const WEIGHT: usize = 6;
    /// About the bytes of source that one needs.
    const SIZE: usize = 200;

    fn all_on(menu: &Menu) -> &'static [Self] {
        match menu.pinning {
            _ if !menu.topics.contains(&Topic::Macros) => &[],
            Pinning::Pinned => &[Self::Fields, Self::Receiver, Self::Step, Self::Awaited],
            // No method is movable.
            Pinning::Movable => &[Self::Fields, Self::Step],
        }
    }
}

/// Stands in a form for an await, and perhaps another statement.
const GAP: &str = "GAP ";

/// The topic, an import for the function's module, and the statements.
pub type Form = (Topic, &'static str, &'static str);

static FORMS: [Form; 70] = [
    (
        Topic::Macros,
        "",
        "let all = [noisy(\"a\"), noisy(\"b\")]; let mut jobs = Vec::new(); for kept in &all { GAP jobs.push(|| show!(*kept)); } GAP for job in jobs { job(); }",
    ),
    (
        Topic::Macros,
        "",
        "let (a, b) = (noisy(\"a\"), fragile(\"b\")); let mut seen = &a; let job = async { take!(seen.look(0)) }; let other = noisy(\"other\"); seen = &other; GAP job.await; seen.look(b.look(0));",
    ),
    (
        Topic::Macros,
        "",
        "while again() { let kept = fragile(\"kept\"); let _late = noisy(\"late\"); GAP let n = or_continue!(attempt(kept.eat(pause_with(0).await))); GAP both(&n, 0); }",
    ),
    (
        Topic::Macros,
        "",
        "let kept = attempt(fragile(\"kept\")); let _late = noisy(\"late\"); both(&kept.is_ok(), 0); GAP let kept = or_report!(kept); GAP kept.look(0);",
    ),
    (
        Topic::Macros,
        "",
        "let kept = fragile(\"kept\"); let _late = noisy(\"late\"); GAP let job = take!(move || kept.look(0)); GAP if flip() { job(); }",
    ),
    (
        Topic::Macros,
        "",
        "let mut kept = Pair::make(\"kept\"); GAP (0..2).for_each(|_| { bump!(kept.a); }); GAP kept.look(0);",
    ),
    (
        Topic::Macros,
        "",
        "let mut kept = fragile(\"kept\"); let mut job = |n: i32| bump!(kept) + noisy(\"inner\").look(n); GAP job(0); GAP if flip() { job(1); } drop(kept);",
    ),
    (
        Topic::Macros,
        "",
        "let mut all = Vec::new(); while again() { GAP let n = flip().then(|| { may_push!(all, fragile(\"item\")); brief!(\"brief\") }); both(&n, 0); } GAP ",
    ),
    (
        Topic::Deref,
        "",
        "let mut all = (noisy(\"a\"), fragile(\"b\"), flip()); if let (kept, _, true) = all { all.2 = flip(); GAP kept.look(0); } GAP ",
    ),
    (
        Topic::Deref,
        "",
        "let mut all = (noisy(\"a\"), noisy(\"b\"), fragile(\"c\"), flip()); let ((kept, _, _, true) | (_, kept, _, false)) = all; all.3 = flip(); GAP kept.look(0);",
    ),
    (
        Topic::Deref,
        "",
        "let mut all = (flip().then_some(1), flip().then(|| noisy(\"a\")), fragile(\"b\")); GAP if let (Some(n), Some(kept), _) = all { all.0 = None; GAP kept.look(n); } GAP ",
    ),
    (
        Topic::Deref,
        "",
        "let mut n = 1_i32; let seen = &n; let sum = seen.wrapping_add({ n = 5; GAP 1 }); both(&sum, n);",
    ),
    (
        Topic::Deref,
        "",
        "let list = vec![1]; let first = &list[0]; let is_same = *first == { drop(list); GAP 1 }; both(&is_same, 0);",
    ),
    (
        Topic::Macros,
        "",
        "let kept = fragile(\"kept\"); 'over: { may_break!('over); drop(kept); } GAP ",
    ),
    (
        Topic::Macros,
        "",
        "let _kept; 'over: loop { while again() { let _round = noisy(\"round\"); GAP may_break!('over); } _kept = fragile(\"kept\"); break; } GAP ",
    ),
    (
        Topic::Macros,
        "",
        "'over: while again() { let _round = fragile(\"round\"); for _ in 0..2 { let _inner = noisy(\"inner\"); GAP let n = or_continue!(attempt(noisy(\"n\")), 'over); GAP n.look(0); } }",
    ),
    (
        Topic::Macros,
        "",
        "while again() { let _round = fragile(\"round\"); pause_with(or_continue!(attempt(noisy(\"brief\").look(fragile(\"briefer\").look(0))))).await; GAP }",
    ),
    (
        Topic::Macros,
        "",
        "while again() { let _round = noisy(\"round\"); match or_continue!(attempt(amid!((fragile(\"a\"), noisy(\"b\"))))) { (kept, _) => { GAP kept.look(0); } } }",
    ),
    (
        Topic::Macros,
        "",
        "let mut all = Vec::new(); while again() { let _early = noisy(\"early\"); let item = pause_with(fragile(\"item\")).await; let _late = noisy(\"late\"); may_push!(all, item); both(&all.len(), 0); } GAP ",
    ),
    (
        Topic::Deref,
        "",
        "let kept = Pair::make(\"kept\"); GAP let job = || { let Pair { b, .. } = kept; b }; GAP kept.a.look(0); if flip() { job(); }",
    ),
    (
        Topic::Macros,
        "",
        "while again() { let kept = fragile(\"kept\"); let _late = noisy(\"late\"); GAP let n = (fragile(\"operand\"), or_continue!(attempt((pause_with(flip()).await, kept)))); GAP may_break!(); }",
    ),
    (
        Topic::Macros,
        "",
        "let kept = fragile(\"kept\"); let _late = noisy(\"late\"); kept.look(0); GAP let (kept, _) = or_leave!(attempt((fragile(\"first\").look(0), kept))); GAP ",
    ),
    (
        Topic::Macros,
        "",
        "let kept = fragile(\"kept\"); let _late = noisy(\"late\"); GAP pause_with((fragile(\"operand\"), amid!((or_leave!(attempt(0)), kept)))).await; GAP ",
    ),
    (
        Topic::Macros,
        "",
        "let kept = noisy(\"kept\"); GAP match amid!((noisy(\"other\"), kept)) { (_, kept) => { GAP kept.look(0); } }",
    ),
    (
        Topic::Macros,
        "",
        "let kept = noisy(\"kept\"); let _late = fragile(\"late\"); GAP let n = or_leave!(attempt(pause_with(kept).await)); GAP n.look(0);",
    ),
    (
        Topic::Macros,
        "",
        "let first = noisy(\"first\"); let _between = fragile(\"between\"); let second = fragile(\"second\"); first.look(0); GAP or_leave!(attempt((first, pause_with(flip()).await, second))); GAP ",
    ),
    (
        Topic::Macros,
        "",
        "let kept = fragile(\"kept\"); let _late = noisy(\"late\"); GAP amid!((fragile(\"operand\"), pause_with(1).await, kept)).1.look(0)",
    ),
    (
        Topic::Macros,
        "",
        "let kept = noisy(\"kept\"); let all = (fragile(\"operand\"), twice!(pause_with(1).await), or_leave!(attempt(pause_with(kept).await))); GAP all.0.look(0);",
    ),
    (
        Topic::Macros,
        "",
        "let kept = fragile(\"kept\"); let _late = noisy(\"late\"); or_leave!(attempt((pause_with(flip()).await, kept)))",
    ),
    (
        Topic::Macros,
        "",
        "let mut kept = Pair::make(\"kept\"); GAP field!({ pause_with(0).await; &mut kept }, a).poke(0); GAP kept.look(0);",
    ),
    (
        Topic::Macros,
        "",
        "let limit = flip(); match amid!(pause_with((fragile(\"a\"), noisy(\"b\"))).await) { (kept, _) if limit => { GAP kept.look(0); } (_, ref kept) => { GAP kept.look(0); } }",
    ),
    (
        Topic::Macros,
        "",
        "let (kept, _) = amid!(pause_with((noisy(\"a\"), fragile(\"b\"))).await); GAP both(&amid!(pause_with(kept).await), pause_with(0).await);",
    ),
    (
        Topic::Macros,
        "",
        "while again() { let kept = noisy(\"kept\"); if let Ok(kept) = same!(attempt(pause_with(kept).await)) { GAP kept.look(0); } }",
    ),
    (
        Topic::Macros,
        "",
        "let kept = noisy(\"kept\"); let _late = fragile(\"late\"); let n = kept.look(0); GAP if flip() { or_leave!(attempt(kept)); } GAP n.look(0);",
    ),
    (
        Topic::Macros,
        "",
        "while again() { let stays = noisy(\"stays\"); let goes = fragile(\"goes\"); stays.look(0); goes.look(0); GAP or_leave!(attempt(stays.look(goes.eat(0)))); GAP }",
    ),
    (
        Topic::Macros,
        "",
        "let mut kept = noisy(\"kept\"); macro_rules! poked { ($n:expr) => { kept.poke($n) } } let given = fragile(\"given\"); GAP poked!(pause_with(given).await.look(0)); GAP ",
    ),
    (
        Topic::Macros,
        "",
        "let kept = &mut noisy(\"kept\"); let _late = noisy(\"late\"); GAP show!(kept); GAP kept.poke(0);",
    ),
    (Topic::Macros, "", "let _address = hidden_address!(fragile(\"extended\")); GAP "),
    (Topic::Namesakes, "", "let mut kept = noisy(\"kept\"); GAP debug!(\"{:?}\", kept);"),
    (Topic::Namesakes, "use own::assert;", "assert!(pause_with(flip()).await);"),
    (Topic::Namesakes, "use own::vec;", "both(&vec![pause_with(1).await], 0);"),
    (Topic::Namesakes, "use own::pin;", "let kept = pin!(pause(\"kept\")); GAP kept.await;"),
    (Topic::Namesakes, "", "own::assert!(pause_with(flip()).await);"),
    (Topic::Namesakes, "", "ensure!(flip(), \"{:?}\", pause_with(1).await);"),
    (Topic::Namesakes, "", "let kept = Measure(&noisy(\"brief\")); GAP kept.look(0);"),
    (Topic::Namesakes, "", "let kept = wrapper(&noisy(\"extended\")); GAP kept.0.look(0);"),
    (
        Topic::Namesakes,
        "",
        "let kept = Ledger([1; 4]); let view = kept.clone(); GAP both(view, 0);",
    ),
    (Topic::Macros, "", "let mut kept = noisy(\"kept\"); let n = bump!(kept); GAP kept.look(n);"),
    (Topic::Macros, "", "let kept = noisy(\"kept\"); GAP let n = consume!(kept); GAP n.look(0);"),
    (Topic::Macros, "", "let kept = noisy(\"kept\"); GAP if flip() { consume!(kept); } GAP "),
    (
        Topic::Macros,
        "",
        "while again() { let kept = noisy(\"kept\"); may_break!(); ready(0).await; }",
    ),
    (Topic::Macros, "", "hide!(\"hidden\"); GAP "),
    (Topic::Macros, "", "let kept = lent!(\"extended\"); GAP kept.look(0);"),
    (
        Topic::Macros,
        "",
        "match amid!((noisy(\"a\"), noisy(\"b\"))) { (kept, _) if pause_with(flip()).await => {} _ => {} }",
    ),
    (Topic::Shadows, "", "let kept = || 1; GAP { use impostors::*; both(&kept(), 0); }"),
    (Topic::Shadows, "", "let kept = || 1; { use impostors::*; GAP both(&kept(), 0); }"),
    (Topic::Shadows, "", "{ const LIMIT: i32 = 9; GAP both(&LIMIT, 0); } both(&LIMIT, 0);"),
    (Topic::Shadows, "", "declare!(Anchor); let kept: Anchor = Anchor([1; 16]); GAP show!(kept);"),
    (Topic::Macros, "", "may_succeed!(); GAP "),
    (
        Topic::Macros,
        "",
        "let kept = noisy(\"kept\"); let _late = noisy(\"late\"); GAP may_succeed!(); consume!(kept); GAP ",
    ),
    (
        Topic::Macros,
        "",
        "let kept = Pair::make(\"kept\"); GAP let n = consume!(kept.a); GAP n.look(0);",
    ),
    (
        Topic::Macros,
        "",
        "while again() { let kept = attempt(noisy(\"kept\")); let _late = noisy(\"late\"); GAP let kept = or_continue!(kept); GAP may_break!(); }",
    ),
    (
        Topic::Macros,
        "",
        "let mut kept = noisy(\"kept\"); while again() { GAP or_continue!(attempt(bump!(kept))); GAP }",
    ),
    (
        Topic::Macros,
        "",
        "let mut kept = noisy(\"kept\"); GAP let n = twice!(pause_with(kept.poke(0)).await); GAP kept.look(n);",
    ),
    (
        Topic::Deref,
        "",
        "let mut total = String::new(); *same_place(&mut total) += [\"a\"][pause_with(0).await]; GAP ",
    ),
    (
        Topic::Deref,
        "",
        "let mut totals = [0; 4]; GAP totals[index(noisy(\"index\").look(0))] += pause_with(fragile(\"value\")).await.look(0); both(&totals, 0);",
    ),
    (
        Topic::Deref,
        "",
        "let kept = Pair { a: noisy(\"a\"), ..pause_with(Pair::make(\"base\")).await }; GAP kept.look(0);",
    ),
    (
        Topic::Deref,
        "",
        "match (noisy(\"a\").look(1), 2) { (n, _) | (_, n) if pause_with(flip()).await => { GAP n.look(0); } _ => {} }",
    ),
    (
        Topic::Deref,
        "",
        "let kept = Pair::make(\"kept\"); GAP let job = || (kept.b, kept.a); GAP if flip() { job(); }",
    ),
    (
        Topic::Deref,
        "",
        "let kept = Pair::make(\"kept\"); let job = || { let Pair { b, .. } = kept; b }; GAP if flip() { job(); }",
    ),
];

impl Refusable {
    /// Wants one of the forms of the menu's topics, if they have any.
    pub fn choose(menu: &Menu, rng: &mut Rng) -> Self {
        let forms = FORMS.iter().filter(|form| menu.topics.contains(&form.0)).map(Self::Wanted);
        let moves = Move::all_on(menu).iter().flat_map(|&it| [Self::WantedMove(it); Move::WEIGHT]);
        rng.choice(Vec::from_iter(forms.chain(moves))).unwrap_or(Self::Barred)
    }

    /// The bytes of source that the form needs, beside those that the function may have anyway.
    pub fn allowance(self) -> usize {
        match self {
            Self::Wanted(form) => form.2.len(),
            Self::WantedMove(_) => Move::SIZE,
            Self::Barred | Self::Written => 0,
        }
    }

    pub fn is_wanted(self) -> bool {
        matches!(self, Self::Wanted(_) | Self::WantedMove(_))
    }
}

impl Generator<'_> {
    pub(super) fn refusable_statement(&mut self, (): ()) -> Option<String> {
        // No statement inside the form may be another.
        let wanted = std::mem::replace(&mut self.refusable, Refusable::Written);
        let text = match wanted {
            Refusable::Wanted(form) => self.fixed_form(form),
            Refusable::WantedMove(Move::Fields) => self.macros_move_fields(()),
            Refusable::WantedMove(Move::Receiver) => self.macro_moves_self(()),
            Refusable::WantedMove(Move::Step) => self.macro_steps(()),
            Refusable::WantedMove(Move::Awaited) => self.macro_awaits_on_a_variable(()),
            Refusable::Barred | Refusable::Written => None,
        };
        if text.is_none() {
            self.refusable = wanted;
        }
        text
    }

    fn fixed_form(&mut self, (_, import, form): &Form) -> Option<String> {
        if !self.body.can_await {
            return None;
        }
        self.module_import = import;
        let mut pieces = form.split(GAP);
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let effect = self.percent(40).then(|| self.effect_in(form)).flatten();
            text += &format!("pause(\"gap\").await; {}{piece}", effect.unwrap_or_default());
        }
        Some(format!("{{ {text} }};"))
    }

    /// Nothing tracks a form's own branches and loops. So this may not refill, nor move in a loop.
    fn effect_in(&mut self, form: &str) -> Option<String> {
        let before = self.own.moved.clone();
        let effect = self.node(Self::effect);
        let loops = ["while ", "loop "].iter().any(|it| form.contains(it));
        if before.is_subset(&self.own.moved) && (!loops || before == self.own.moved) {
            return effect;
        }
        self.own.moved = before;
        None
    }
}
