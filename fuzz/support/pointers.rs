//! Smart pointers whose `Deref` logs where it is called from, and what can be done through them.

use std::ops::{AddAssign, Deref, DerefMut};

use crate::harness::Noisy;
use crate::locations::called;
use crate::values::{Pair, Value, Watch, both};

#[derive(Debug)]
pub struct Smart(pub Pair);

impl Deref for Smart {
    type Target = Pair;

    #[inline(never)]
    #[track_caller]
    fn deref(&self) -> &Pair {
        called("deref", self);
        &self.0
    }
}

impl DerefMut for Smart {
    #[inline(never)]
    #[track_caller]
    fn deref_mut(&mut self) -> &mut Pair {
        called("deref_mut", self);
        &mut self.0
    }
}

/// Can be indexed through `Deref`.
#[derive(Debug)]
pub struct Row(pub(crate) [Noisy; 2]);

impl Deref for Row {
    type Target = [Noisy; 2];

    #[inline(never)]
    #[track_caller]
    fn deref(&self) -> &[Noisy; 2] {
        called("deref", self);
        &self.0
    }
}

impl DerefMut for Row {
    #[inline(never)]
    #[track_caller]
    fn deref_mut(&mut self) -> &mut [Noisy; 2] {
        called("deref_mut", self);
        &mut self.0
    }
}

/// Every pointer is a [`Value`] itself, so only these methods make a call look through one.
impl Pair {
    #[inline(never)]
    pub fn see(&self, argument: i32) -> i32 {
        self.look(argument)
    }

    #[inline(never)]
    pub fn nudge(&mut self, argument: i32) -> i32 {
        self.poke(argument)
    }
}

/// It is not generic, so a pointer is coerced for it.
pub fn inspect(pair: &Pair) -> Watch<'_> {
    pair.watch()
}

/// Its first operand waits while the second is coerced.
#[inline(never)]
pub fn beside(operand: impl Value, pair: &Pair) -> i32 {
    pair.see(operand.eat(0))
}

impl PartialEq for Pair {
    #[inline(never)]
    fn eq(&self, other: &Self) -> bool {
        both(&(self, other), 0) > 2
    }
}

impl AddAssign<i32> for Pair {
    #[inline(never)]
    fn add_assign(&mut self, argument: i32) {
        self.poke(argument);
    }
}
