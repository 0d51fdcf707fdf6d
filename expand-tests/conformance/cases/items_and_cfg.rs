use crate::harness::*;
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

cases![
    case_own_types,
    case_item_or_variable,
    case_annotated_inside_annotated,
    case_constants,
    case_configured_parts,
    case_configured_tail,
    case_configured_functions,
];
