//! The types of generated variables. Every use of one logs all of its contents.

use std::fmt::Debug;
use std::pin::Pin;
use std::task::{Context, Poll};

use crate::addresses::touch;
use crate::futures::{Wait, pause};
use crate::harness::{Noisy, log, noisy, tick};
use crate::pointers::{Row, Smart};
use crate::runner::{again, flip};
use crate::shadows::{Length, metric};
use crate::view;

/// A value whose destructor may panic.
#[derive(Debug)]
pub struct Fragile(pub Noisy);

pub fn fragile(name: &'static str) -> Fragile {
    Fragile(noisy(name))
}

impl Drop for Fragile {
    #[inline(never)]
    fn drop(&mut self) {
        let event = format!("shatter {}", self.0.name);
        if view::is_running() { log(event) } else { tick(event) }
    }
}

#[derive(Debug)]
pub struct Pair {
    pub a: Noisy,
    pub b: Fragile,
    pub n: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug)]
pub enum Choice {
    Zero,
    One(Noisy),
    Two(Noisy, Fragile),
}

/// Both sides have a destructor, so one is left behind if a pattern takes only the other.
pub type Outcome = Result<Noisy, Fragile>;

#[derive(Debug)]
pub struct Parcel {
    pub tag: Noisy,
    pub item: Option<Noisy>,
    pub outcome: Outcome,
    pub seal: Fragile,
}

/// Reads what it borrows when it drops, so that a dangling borrow shows in the trace.
pub struct Guard<'a>(&'a dyn Debug);

impl Guard<'_> {
    #[inline(never)]
    pub fn read(&self) -> i32 {
        used("read", self.0, 0)
    }
}

impl Drop for Guard<'_> {
    #[inline(never)]
    fn drop(&mut self) {
        touch(self.0);
        log(format_args!("release {:?}", self.0));
    }
}

/// A future that holds a borrow across one suspension.
pub struct Watch<'a>(Pin<Box<Wait>>, Guard<'a>);

impl Future for Watch<'_> {
    type Output = i32;

    #[inline(never)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<i32> {
        self.0.as_mut().poll(cx).map(|()| self.1.read())
    }
}

/// Ticks, and gives a small number that depends on the value.
fn used(verb: &str, value: &dyn Debug, argument: i32) -> i32 {
    touch(value);
    let event = format!("{verb} {value:?} {argument}");
    tick(&event);
    event.bytes().map(i32::from).sum::<i32>() % 7
}

/// The three receivers look alike at the call, so only types tell a move from a borrow.
pub trait Value: Debug + Sized {
    fn make(name: &'static str) -> Self;

    fn poke(&mut self, argument: i32) -> i32;

    #[inline(never)]
    fn look(&self, argument: i32) -> i32 {
        used("look", self, argument)
    }

    #[inline(never)]
    fn eat(self, argument: i32) -> i32 {
        used("eat", &self, argument)
    }

    /// As a builder's method. It can panic while it owns both.
    #[inline(never)]
    fn with(mut self, other: impl Value) -> Self {
        self.poke(other.eat(0));
        self
    }

    fn guard(&self) -> Guard<'_> {
        Guard(self)
    }

    fn watch(&self) -> Watch<'_> {
        watch(self)
    }
}

#[inline(never)]
fn watch(value: &dyn Debug) -> Watch<'_> {
    Watch(Box::pin(pause("watch")), Guard(value))
}

macro_rules! values {
    ($($ty:ty: |$name:pat_param| $make:expr, |$it:ident| $change:expr;)*) => {$(
        impl Value for $ty {
            #[inline(never)]
            fn make($name: &'static str) -> Self {
                $make
            }

            #[inline(never)]
            fn poke(&mut self, argument: i32) -> i32 {
                let $it = &mut *self;
                $change;
                used("poke", self, argument)
            }
        }
    )*};
}

values! {
    i32: |name| used("number", &name, 0), |it| *it += 1;
    Point: |name| Point { x: i32::make(name), y: 0 }, |it| it.y += 1;
    Noisy: |name| noisy(name), |it| it.count += 1;
    Fragile: |name| fragile(name), |it| it.0.count += 1;
    Pair: |name| Pair { a: part(name, 10), b: Fragile(part(name, 20)), n: 0 }, |it| it.n += 1;
    (Pair, Noisy): |name| (Pair::make(name), part(name, 30)), |it| it.1.count += 1;
    Box<Pair>: |name| Box::new(Pair::make(name)), |it| it.n += 1;
    Smart: |name| Smart(Pair::make(name)), |it| it.0.n += 1;
    Row: |name| Row(Value::make(name)), |it| it.0.swap(0, 1);
    Length: |name| Length(noisy(name), 7), |it| it.1 += 1;
    metric::Length: |name| metric::Length(noisy(name), 0.5), |it| it.1 += 1.0;
    [Noisy; 2]: |name| [element(name, 10), element(name, 20)], |it| it.swap(0, 1);
    Option<Noisy>: |name| flip().then(|| noisy(name)), |it| it.iter_mut().for_each(|it| it.count += 1);
    Choice: |name| choice(name), |it| *it = choice("poked");
    Outcome: |name| outcome(name), |it| it.iter_mut().for_each(|it| it.count += 1);
    Parcel: |name| parcel(name), |it| it.tag.count += 1;
}

/// The count tells the parts of one value apart.
fn part(name: &'static str, count: i32) -> Noisy {
    let mut part = noisy(name);
    part.count = count;
    part
}

/// A view does not say in which order the elements of an array drop, so there they are alike.
fn element(name: &'static str, count: i32) -> Noisy {
    part(name, if view::is_running() { 10 } else { count })
}

#[inline(never)]
pub fn quartet(name: &'static str) -> [Noisy; 4] {
    [10, 20, 30, 40].map(|count| element(name, count))
}

#[inline(never)]
pub fn fragile_quartet(name: &'static str) -> [Fragile; 4] {
    quartet(name).map(Fragile)
}

fn outcome(name: &'static str) -> Outcome {
    if flip() || flip() { Ok(part(name, 30)) } else { Err(Fragile(part(name, 40))) }
}

fn parcel(name: &'static str) -> Parcel {
    Parcel {
        tag: part(name, 10),
        item: (flip() || flip()).then(|| part(name, 20)),
        outcome: outcome(name),
        seal: Fragile(part(name, 50)),
    }
}

fn choice(name: &'static str) -> Choice {
    match (flip(), flip()) {
        (false, false) => Choice::Zero,
        (false, true) => Choice::One(noisy(name)),
        (true, _) => Choice::Two(part(name, 10), Fragile(part(name, 20))),
    }
}

#[inline(never)]
pub fn both(first: &dyn Debug, second: i32) -> i32 {
    used("both", first, second)
}

/// A call that is never made, because its last operand jumps away.
pub fn abandon<T>(_first: T, _jump: ()) -> ! {
    unreachable!()
}

#[inline(never)]
pub fn same_place<T>(place: &mut T) -> &mut T {
    noisy("place").look(0);
    place
}

pub fn index(number: i32) -> usize {
    usize::from(used("index", &number, 0) % 2 == 0)
}

/// Gives `Some` only while loops have fuel.
#[inline(never)]
pub fn next(value: Noisy) -> Option<Noisy> {
    again().then_some(value)
}

/// Mostly succeeds, so that the code after a `?` runs too.
#[inline(never)]
pub fn attempt<T>(value: T) -> Result<T, Noisy> {
    if flip() || flip() { Ok(value) } else { Err(noisy("error")) }
}

pub fn apply(number: i32, function: impl FnOnce(i32) -> i32, other: i32) -> i32 {
    function(number) + other
}
