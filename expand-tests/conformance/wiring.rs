//! Turns each case of a topic file into a test of the machine against the native function.

use std::cell::Cell;
use std::panic;
use std::sync::Once;

use crate::harness::{self, Case};

/// Includes `cases/TOPIC.rs`, from beside the calling file, once for each side.
macro_rules! topics {
    ($($topic:ident),* $(,)?) => {
        #[allow(dead_code, reason = "only some suites check their list")]
        pub const TOPICS: &[&str] = &[$(stringify!($topic)),*];

        $(
            #[allow(clippy::all, reason = "the cases are odd on purpose")]
            mod $topic {
                mod native {
                    use crate::wiring::listed as cases;
                    use unsugar_native::unsugar;
                    include!(concat!("cases/", stringify!($topic), ".rs"));
                }

                mod machine {
                    use crate::wiring::compared as cases;
                    use ::unsugar::unsugar;
                    include!(concat!("cases/", stringify!($topic), ".rs"));
                }
            }
        )*
    };
}

/// The native side's `cases![..]`.
macro_rules! listed {
    ($($case:ident),* $(,)?) => {
        pub mod listed {
            $(pub fn $case(driver: &crate::harness::Driver) {
                super::$case(driver);
            })*
        }
    };
}

/// The machine's `cases![..]`.
macro_rules! compared {
    ($($case:ident),* $(,)?) => {
        mod agrees {
            $(#[test]
            fn $case() {
                crate::wiring::assert_agree(super::super::native::listed::$case, super::$case);
            })*
        }
    };
}

pub(crate) use {compared, listed, topics};

thread_local! {
    static IS_COMPARING: Cell<bool> = const { Cell::new(false) };
}

pub fn assert_agree(native: Case, machine: Case) {
    silence_injected_panics();
    IS_COMPARING.set(true);
    let verdict = harness::compare(native, machine);
    IS_COMPARING.set(false);
    if let Err(difference) = verdict {
        panic!("{difference}");
    }
}

/// A comparison panics once for each step of the case, and backtraces would bury its verdict.
fn silence_injected_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_COMPARING.get() {
                report(info);
            }
        }));
    });
}
