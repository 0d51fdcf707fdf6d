//! Functions, operators and futures that log where they are called from.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Index, IndexMut, Neg};
use std::panic::Location;
use std::pin::Pin;
use std::task::{Context, Poll};

use crate::addresses::touch;
use crate::futures::{Delivery, pause_with};
use crate::harness::{Noisy, noisy, tick};
use crate::values::{attempt, both};
use crate::view;

#[inline(never)]
#[track_caller]
pub(crate) fn called(what: &str, value: &dyn Debug) {
    touch(value);
    match view::is_running() {
        true => tick(format_args!("{what} {value:?}")),
        false => tick(format_args!("{what} {value:?} at {}", Location::caller())),
    }
}

#[inline(never)]
#[track_caller]
pub fn here(number: i32) -> i32 {
    called("here", &number);
    number
}

pub trait Spot: Debug + Sized {
    #[inline(never)]
    #[track_caller]
    fn spot(&self, argument: i32) -> i32 {
        called("spot", self);
        argument
    }
}

impl<T: Debug> Spot for T {}

/// An index for two elements, which is sometimes out of bounds.
#[inline(never)]
pub fn wild(number: i32) -> usize {
    both(&"wild", number).unsigned_abs() as usize / 3
}

impl Add<i32> for Noisy {
    type Output = i32;

    #[inline(never)]
    #[track_caller]
    fn add(self, number: i32) -> i32 {
        called("add", &self);
        number
    }
}

impl Neg for Noisy {
    type Output = i32;

    #[inline(never)]
    #[track_caller]
    fn neg(self) -> i32 {
        called("neg", &self);
        self.count
    }
}

impl AddAssign<i32> for Noisy {
    #[inline(never)]
    #[track_caller]
    fn add_assign(&mut self, number: i32) {
        self.count += number;
        called("add_assign", self);
    }
}

impl PartialEq<i32> for Noisy {
    #[inline(never)]
    #[track_caller]
    fn eq(&self, number: &i32) -> bool {
        called("eq", self);
        self.count == *number
    }
}

impl Index<i32> for Noisy {
    type Output = i32;

    #[inline(never)]
    #[track_caller]
    fn index(&self, number: i32) -> &i32 {
        called("index", &(self, number));
        &self.count
    }
}

impl IndexMut<i32> for Noisy {
    #[inline(never)]
    #[track_caller]
    fn index_mut(&mut self, number: i32) -> &mut i32 {
        called("index_mut", &(&self, number));
        &mut self.count
    }
}

/// An error that `?` has to convert.
#[derive(Debug)]
pub struct Fault(Noisy);

#[inline(never)]
pub fn risk(number: i32) -> Result<i32, Fault> {
    attempt(number).map_err(Fault)
}

impl From<Fault> for Noisy {
    #[inline(never)]
    #[track_caller]
    fn from(fault: Fault) -> Self {
        called("from", &fault.0);
        noisy("converted")
    }
}

/// Is no future, but turns into one.
#[derive(Debug)]
pub struct Order(i32);

pub fn order(number: i32) -> Order {
    Order(number)
}

impl IntoFuture for Order {
    type Output = i32;
    type IntoFuture = Tracked;

    #[inline(never)]
    #[track_caller]
    fn into_future(self) -> Tracked {
        called("into_future", &self);
        tracked(self.0)
    }
}

pub struct Tracked(Pin<Box<Delivery<i32>>>);

#[inline(never)]
pub fn tracked(number: i32) -> Tracked {
    Tracked(Box::pin(pause_with(number)))
}

impl Future for Tracked {
    type Output = i32;

    #[inline(never)]
    #[track_caller]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<i32> {
        called("poll", &"tracked");
        self.0.as_mut().poll(cx)
    }
}
