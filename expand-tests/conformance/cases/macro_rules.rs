use crate::harness::*;

macro_rules! define_shadowed {
    ($name:ident, $theirs:ident, |$seen:ident| $body:expr) => {
        #[unsugar]
        async fn $name($theirs: Noisy) -> (&'static str, &'static str) {
            let x = noisy("the macro's x");
            pause("1").await;
            let $seen = &x;
            pause("2").await;
            (x.name, $body)
        }
    };
}
define_shadowed!(two_of_one_name, x, |seen| if seen.peek() > 0 { x.name } else { "" });

// Two variables that differ only in hygiene are both stored, and each use finds its own.
fn case_two_of_one_name(d: &Driver) {
    d.run(two_of_one_name(noisy("the caller's x")));
}

macro_rules! define_loop {
    ($name:ident, $label:lifetime, $body:block) => {
        #[unsugar]
        async fn $name() {
            $label: for round in 0..2 {
                'again: for _ in 0..2 {
                    pause_with(round).await;
                    $body;
                    continue 'again;
                }
            }
        }
    };
}
define_loop!(two_labels_of_one_name, 'again, {
    if note("jump", true) {
        continue 'again;
    }
});

// So it is with labels.
fn case_two_labels_of_one_name(d: &Driver) {
    d.run(two_labels_of_one_name());
}

macro_rules! define_from_fragments {
    ($vis:vis $name:ident($pattern:pat, $ty:ty) { $local:ident = $value:expr; $sum:expr, $text:literal }) => {
        #[unsugar]
        $vis async fn $name($pattern: $ty) -> i32 {
            let $local = $value;
            pause($text).await;
            2 * $sum + $sum.pow(2) - -$sum
        }
    };
}
define_from_fragments!(pub fragments((a, b), (i32, Noisy)) {
    c = b.wait().await;
    a + pause_with(c).await, "text"
});

// A fragment keeps its precedence, and may hold an await.
fn case_fragments(d: &Driver) {
    d.run(fragments((3, noisy("b"))));
}

macro_rules! define_methods {
    ($ty:ident: $($name:ident($this:ident) $body:block)*) => {
        #[unsugar]
        impl $ty {
            $(async fn $name(&mut $this) -> i32 $body)*
        }
    };
}

struct Counter(Noisy);

define_methods!(Counter:
    once(self) { pause("once").await; self.0.bump() }
    twice(self) { self.once().await + self.once().await }
);

// `self` and a whole body may come from the macro's caller.
fn case_methods_from_a_macro(d: &Driver) {
    d.run(Counter(noisy("counter")).twice());
}

macro_rules! annotate {
    ($item:item) => {
        #[unsugar]
        $item
    };
}

annotate! {
    async fn whole_item(value: Noisy) -> i32 {
        value.wait().await
    }
}

// The function may be one `item` fragment.
fn case_whole_item(d: &Driver) {
    d.run(whole_item(noisy("value")));
}

macro_rules! with_own_locals {
    ($value:expr) => {{
        let (frame, state, cx, value, kept) = (1, 2, 3, 4, noisy("the macro's"));
        frame + state + cx + value + kept.peek() + $value
    }};
}

// A macro's locals meet neither the user's nor those of the poll loop.
#[unsugar]
async fn macro_with_own_locals(kept: Noisy, value: i32) -> i32 {
    pause("1").await;
    let n = with_own_locals!(kept.peek() * value);
    pause("2").await;
    n + kept.peek()
}

fn case_macro_with_own_locals(d: &Driver) {
    d.run(macro_with_own_locals(noisy("kept"), 100));
}

// A macro of the body keeps the variable that it saw, after another has taken the name.
#[unsugar]
async fn local_macro_and_shadowing() -> [&'static str; 2] {
    let x = noisy("first");
    macro_rules! name {
        () => {
            x.name
        };
    }
    pause("1").await;
    let x = noisy("second");
    pause("2").await;
    [name!(), x.name]
}

fn case_local_macro_and_shadowing(d: &Driver) {
    d.run(local_macro_and_shadowing());
}

macro_rules! declare {
    ($name:ident) => {
        let hidden = noisy("hidden");
        let $name = &hidden;
    };
}

macro_rules! defer {
    ($label:literal) => {
        let _guard = noisy($label);
    };
}

// What a statement macro declares lives to the end of its block.
#[unsugar]
async fn declared_by_a_macro() -> i32 {
    let _before = noisy("before");
    declare!(shown);
    defer!("deferred");
    let _after = noisy("after");
    pause("p").await;
    shown.peek()
}

fn case_declared_by_a_macro(d: &Driver) {
    d.run(declared_by_a_macro());
}

#[track_caller]
fn caller() -> (u32, u32) {
    let location = std::panic::Location::caller();
    (location.line(), location.column())
}

// Tokens keep their text and their place in the file.
#[unsugar]
async fn places_and_text(value: Noisy) -> String {
    pause("1").await;
    let text = (stringify!(value.peek() + 1), line!(), column!(), caller());
    pause("2").await;
    assert!(value.peek() > 1 || text.1 == 0, "{text:?}");
    String::new()
}

fn case_places_and_text(d: &Driver) {
    d.run(places_and_text(noisy("value")));
}

macro_rules! repeat {
    ($times:literal, $action:expr) => {
        for _ in 0..$times {
            $action;
        }
    };
}

// An unknown macro may change a variable, and run its argument twice or never.
#[unsugar]
async fn changed_by_a_macro(mut counter: Noisy) -> i32 {
    pause("1").await;
    repeat!(2, counter.bump());
    repeat!(0, counter.bump());
    pause("2").await;
    counter.peek()
}

fn case_changed_by_a_macro(d: &Driver) {
    d.run(changed_by_a_macro(noisy("counter")));
}

mod theirs {
    macro_rules! soft_assert {
        ($condition:expr) => {
            crate::harness::log($condition)
        };
    }
    macro_rules! differs {
        ($value:expr, $pattern:pat) => {
            !std::matches!($value, $pattern)
        };
    }
    pub(super) use {differs as matches, soft_assert as assert};
}

// A macro with the name of one of std's keeps its meaning, if a path or an import shows it.
#[unsugar]
async fn namesakes(n: i32) -> bool {
    use theirs::matches;
    pause("p").await;
    theirs::assert!(n > 1);
    matches!(n, 1)
}

fn case_namesakes(d: &Driver) {
    d.run(namesakes(1));
}

// A failed assertion quotes its condition as it was written.
#[unsugar]
async fn quoted_condition(x: Noisy) {
    pause("p").await;
    assert!(!matches!(x.count, 1 | 2) && [1, 2].iter().all(|n| *n > size_of::<u8>()));
}

fn case_quoted_condition(d: &Driver) {
    d.run(quoted_condition(noisy("x")));
}

type CheckResult<T> = Result<T, Noisy>;

#[derive(Debug)]
struct QueryResult<T>(T);

macro_rules! require {
    ($condition:expr) => {
        if !$condition {
            return Err(noisy("refused"));
        }
    };
}

// A macro can return from a function whose output is an alias of `Result`.
#[unsugar]
async fn aliased_result(passes: bool) -> CheckResult<i32> {
    let _kept = noisy("kept");
    pause("p").await;
    require!(passes);
    Ok(pause_with(1).await)
}

#[unsugar]
async fn generic_aliased_result<T>(passes: bool, value: T) -> CheckResult<T> {
    require!(passes);
    pause("p").await;
    Ok(value)
}

#[unsugar]
async fn result_by_name_only(text: &str) -> QueryResult<&str> {
    theirs::assert!(text.is_empty());
    pause("p").await;
    QueryResult(text)
}

fn case_aliased_result(d: &Driver) {
    for passes in [false, true] {
        d.run(aliased_result(passes));
        d.run(generic_aliased_result(passes, noisy("value")));
    }
    d.run(result_by_name_only("text"));
}

macro_rules! count_of {
    ($value:ident) => {
        $value.peek()
    };
}

// A variable is lent to a macro in a labelled block, and `break` must not take that label.
#[unsugar]
async fn macro_as_value_of_break() -> i32 {
    let value = noisy("value");
    let count = async {
        loop {
            if value.peek() > 0 {
                break count_of!(value);
            }
        }
    };
    count.await
}

fn case_macro_as_value_of_break(d: &Driver) {
    d.run(macro_as_value_of_break());
}

macro_rules! doubled {
    ($number:expr) => {
        2 * noisy("temporary").peek() * $number
    };
}

// Only rustc knows that these receivers move. The second has been borrowed.
#[unsugar]
async fn awaits_in_a_macro_and_moves(kept: Noisy, used_up: Noisy, _other: Noisy) -> i32 {
    let first = doubled!(pause_with(1).await + kept.consume());
    used_up.peek();
    let second = 1 + doubled!(pause_with(used_up.consume()).await);
    let borrowed: &i32 = &doubled!(first);
    pause_with(second).await + borrowed
}

fn case_awaits_in_a_macro_and_moves(d: &Driver) {
    d.run(awaits_in_a_macro_and_moves(noisy("kept"), noisy("used up"), noisy("other")));
}

cases![
    case_two_of_one_name,
    case_two_labels_of_one_name,
    case_fragments,
    case_methods_from_a_macro,
    case_whole_item,
    case_macro_with_own_locals,
    case_local_macro_and_shadowing,
    case_declared_by_a_macro,
    case_places_and_text,
    case_changed_by_a_macro,
    case_namesakes,
    case_quoted_condition,
    case_aliased_result,
    case_macro_as_value_of_break,
    case_awaits_in_a_macro_and_moves,
];
