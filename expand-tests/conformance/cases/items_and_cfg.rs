use crate::harness::*;
use std::cell::Cell;
use std::fmt::Debug;

// Values of the body's own types cross awaits, with their destructors and their traits.
#[unsugar]
async fn own_types() -> String {
    #[derive(Debug)]
    enum State {
        Start(Noisy),
        Done,
    }
    struct Guard<T: Debug>(T);
    impl<T: Debug> Drop for Guard<T> {
        fn drop(&mut self) {
            log(format!("guard of {:?}", self.0));
        }
    }
    trait Finish {
        fn finish(&mut self) -> i32;
    }
    impl Finish for State {
        fn finish(&mut self) -> i32 {
            let Self::Start(value) = std::mem::replace(self, Self::Done) else { return 0 };
            value.consume()
        }
    }

    let mut guard = Guard(State::Start(noisy("value")));
    pause("1").await;
    let n = guard.0.finish();
    pause("2").await;
    format!("{n} {:?}", guard.0)
}

fn case_own_types(d: &Driver) {
    d.run(own_types());
}

// An item hides a parameter, and a later variable hides the item.
#[unsugar]
#[allow(unused_variables)]
async fn item_or_variable(number: fn() -> i32) -> [i32; 2] {
    pause("1").await;
    let first = number();
    fn number() -> i32 {
        2
    }
    let number = || 3;
    pause("2").await;
    [first, number()]
}

fn case_item_or_variable(d: &Driver) {
    d.run(item_or_variable(|| 1));
}

// An annotated function may stand inside another.
#[unsugar]
async fn outer(value: Noisy) -> i32 {
    #[unsugar]
    async fn inner(value: &Noisy) -> i32 {
        value.wait().await
    }
    inner(&value).await + inner(&value).await
}

fn case_annotated_inside_annotated(d: &Driver) {
    d.run(outer(noisy("value")));
}

// Inline constants, modules and aliases of the body work in any state.
#[unsugar]
async fn constants<T, const N: usize>(_: [T; N]) -> usize {
    mod sizes {
        pub const EXTRA: usize = 2;
    }
    type Buffer = [u8; sizes::EXTRA];
    let buffer: Buffer = [7; sizes::EXTRA];
    let empty = [const { Vec::<T>::new() }; N];
    pause("p").await;
    buffer.len() + empty.len() + const { N * size_of::<T>() }
}

fn case_constants(d: &Driver) {
    d.run(constants([1u16; 3]));
}

#[derive(Debug)]
struct Settings {
    #[cfg(any())]
    absent: Missing,
    present: Noisy,
}

// `#[cfg]` removes fields, elements, arguments and parts of patterns.
#[unsugar]
async fn configured_parts(spare: Noisy) -> usize {
    let settings = Settings {
        #[cfg(any())]
        absent: pause_with(spare).await,
        present: pause_with(noisy("present")).await,
    };
    let list = [
        #[cfg(all())]
        pause_with(1).await,
        #[cfg(any())]
        pause_with(2).await,
    ];
    let Settings {
        #[cfg(any())]
        absent,
        present,
    } = settings;
    let add = |n: i32| n + spare.peek();
    pause("p").await;
    list.len() + add(present.peek()) as usize
}

fn case_configured_parts(d: &Driver) {
    d.run(configured_parts(noisy("spare")));
}

// Of two blocks in tail position one remains, and `cfg!` removes nothing.
#[unsugar]
async fn configured_tail(value: Noisy) -> i32 {
    if cfg!(any()) {
        return value.consume();
    }
    #[cfg(all())]
    {
        value.wait().await
    }
    #[cfg(not(all()))]
    {
        drop(value);
        missing().await
    }
}

fn case_configured_tail(d: &Driver) {
    d.run(configured_tail(noisy("value")));
}

struct Platform;

#[unsugar]
impl Platform {
    #[cfg(all())]
    async fn name(&self) -> &'static str {
        pause_with("this").await
    }

    #[cfg(any())]
    async fn name(&self) -> Missing {
        missing().await
    }
}

#[cfg_attr(all(), unsugar)]
async fn conditionally_annotated() -> &'static str {
    Platform.name().await
}

// Whole methods, and the attribute itself, may be conditional.
fn case_configured_functions(d: &Driver) {
    d.run(conditionally_annotated());
}

// A `static` of the body is one variable, for every state, call and instantiation.
#[unsugar]
async fn one_static<T>(start: Option<i32>, _: T) -> i32 {
    thread_local!(static COUNT: Cell<i32> = const { Cell::new(0) });
    COUNT.set(start.unwrap_or(COUNT.get()) + 1);
    pause("p").await;
    COUNT.replace(COUNT.get() + 1)
}

fn case_one_static(d: &Driver) {
    d.run(one_static(Some(0), 'a'));
    d.run(one_static(None, "b"));
}

// An import hides a variable of an outer block too.
#[unsugar]
async fn import_hides_a_variable() -> i32 {
    let max = |a: i32, b: i32| a * b;
    pause("p").await;
    let inner = {
        use std::cmp::max;
        max(2, 3)
    };
    inner + max(4, 5)
}

fn case_import_hides_a_variable(d: &Driver) {
    d.run(import_hides_a_variable());
}

// An inner block that awaits may import a trait that no call outside it would use.
#[unsugar]
async fn import_in_a_block_that_awaits() -> String {
    let mut text = String::new();
    let is_written = {
        use std::fmt::{self, Write};
        use std::time::Duration;
        #[derive(Debug)]
        enum Side {
            Left,
        }
        use Side::Left;
        let Left = pause_with(Left).await;
        let written: fmt::Result = write!(text, "{:?}", Duration::from_secs(1));
        written.is_ok()
    };
    text + &(is_written && "1".parse::<u8>().is_ok()).to_string()
}

fn case_import_in_a_block_that_awaits(d: &Driver) {
    d.run(import_in_a_block_that_awaits());
}

// An item that is configured away hides nothing.
#[unsugar]
async fn configured_item(number: fn() -> i32) -> i32 {
    #[cfg(any())]
    fn number() -> i32 {
        2
    }
    pause("p").await;
    number()
}

fn case_configured_item(d: &Driver) {
    d.run(configured_item(|| 1));
}

// `cfg_attr` may stand for a `cfg`.
#[unsugar]
async fn configured_indirectly() -> i32 {
    let n = pause_with(1).await;
    #[cfg_attr(all(), cfg(any()))]
    let n = pause_with(n + 1).await;
    #[cfg_attr(any(), cfg(any()))]
    let n = pause_with(n + 10).await;
    n
}

fn case_configured_indirectly(d: &Driver) {
    d.run(configured_indirectly());
}

cases![
    case_own_types,
    case_item_or_variable,
    case_annotated_inside_annotated,
    case_constants,
    case_configured_parts,
    case_configured_tail,
    case_configured_functions,
    case_one_static,
    case_import_hides_a_variable,
    case_import_in_a_block_that_awaits,
    case_configured_item,
    case_configured_indirectly,
];
