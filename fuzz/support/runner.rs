//! Runs the cases of one batch, and decides which way their branches go.

use std::cell::Cell;
use std::fmt::Debug;
use std::future::poll_fn;
use std::panic::PanicHookInfo;
use std::pin::Pin;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, mem, panic, process, thread};

use crate::harness::{self, Case, Driver, Noisy};
use crate::view;

/// Each is one sequence of answers from [`flip`]. They come in complementary pairs, so that the
/// first branch is taken both ways.
const COINS: [u32; 4] = [0x6B2D_94E7, !0x6B2D_94E7, 0xD1A6_3C7D, !0xD1A6_3C7D];
/// How many iterations the open-ended loops of one run may make between them.
const FUEL: u32 = 4;
const PATIENCE: Duration = Duration::from_secs(60);

thread_local! {
    static FIRST_COINS: Cell<u32> = const { Cell::new(0) };
    static NEXT_COINS: Cell<u32> = const { Cell::new(0) };
    static HAS_FLIPPED: Cell<bool> = const { Cell::new(false) };
    static FUEL_LEFT: Cell<u32> = const { Cell::new(0) };
    /// Whether the future has been polled after its end, which panics in another place.
    static IS_OVERDRAWN: Cell<bool> = const { Cell::new(false) };
    static CASES: Cell<Option<(Case, Case)>> = const { Cell::new(None) };
}

#[inline(never)]
pub fn flip() -> bool {
    HAS_FLIPPED.set(true);
    let heads = NEXT_COINS.replace(NEXT_COINS.get().rotate_right(1)) & 1 == 1;
    harness::log(if heads { "heads" } else { "tails" });
    heads
}

/// Whether a loop goes round once more.
#[inline(never)]
pub fn again() -> bool {
    FUEL_LEFT.replace(FUEL_LEFT.get().saturating_sub(1)) > 0 && (flip() || flip())
}

type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

fn run<T: Debug>(driver: &Driver, mut future: Boxed<'_, T>) {
    let mut has_ended = false;
    driver.run_and_poll_again(poll_fn(move |cx| {
        IS_OVERDRAWN.set(mem::replace(&mut has_ended, true));
        let poll = view::without_quotations(|| future.as_mut().poll(cx));
        has_ended = poll.is_ready();
        poll
    }));
}

fn log_location(panic: &PanicHookInfo<'_>) {
    match panic.location().filter(|_| !IS_OVERDRAWN.take()) {
        Some(_) if view::is_running() => harness::log("panics"),
        Some(location) => harness::log(format_args!("panics at {location}")),
        None => {}
    }
}

#[inline(never)]
pub fn run_int(driver: &Driver, future: Boxed<'_, i32>) {
    run(driver, future);
}

#[inline(never)]
pub fn run_option(driver: &Driver, future: Boxed<'_, Option<Noisy>>) {
    run(driver, future);
}

#[inline(never)]
pub fn run_result(driver: &Driver, future: Boxed<'_, Result<Noisy, Noisy>>) {
    run(driver, future);
}

fn rewound() -> (Case, Case) {
    NEXT_COINS.set(FIRST_COINS.get());
    FUEL_LEFT.set(FUEL);
    CASES.get().expect("a comparison is under way")
}

fn compare(native: Case, machine: Case) -> Result<(), String> {
    CASES.set(Some((native, machine)));
    HAS_FLIPPED.set(false);
    for coins in COINS {
        FIRST_COINS.set(coins);
        harness::compare(|driver| rewound().0(driver), |driver| rewound().1(driver))?;
        if !HAS_FLIPPED.get() {
            break;
        }
    }
    Ok(())
}

/// The `main` of a batch. Skips as many cases as its argument says, then prints a line for each:
/// `same`, or the difference with tabs for line breaks.
pub fn compare_all(cases: &[(Case, Case)]) {
    panic::set_hook(Box::new(log_location));
    let (progress, watched) = mpsc::channel();
    thread::spawn(move || {
        loop {
            match watched.recv_timeout(PATIENCE) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    eprintln!("still running after {PATIENCE:?}");
                    process::exit(1);
                }
            }
        }
    });
    let skipped = env::args().nth(1).map_or(0, |it| it.parse().expect("a number of cases"));
    for &(native, machine) in &cases[skipped..] {
        match compare(native, machine) {
            Ok(()) => println!("same"),
            Err(difference) => println!("{}", difference.replace('\n', "\t")),
        }
        progress.send(()).expect("the watchdog outlives the cases");
    }
}
