//! The poll loop and the fields of a generic function, as the one parameter of its enum.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::task::Poll;

use super::entry::is_done;
use super::frame::polled_again;
use super::tree::Tree;
use super::{Call, Machine, Seal, Step, Ty, any};

/// A poll loop. It has the auto traits of the native future.
pub trait Resume {
    type Output;
    type Step: Step<Output = Self::Output>;
    type Fields: Tree;

    /// Polls the enum that it is given; with no context, cancels it.
    type Loop: FnMut(Call) -> Self::Step;
}

/// A poll loop's closure. It captures type tokens, and at most a `self` that it writes before it reads.
pub struct Unmade<Code: Resume>(MaybeUninit<Code::Loop>);

impl<Code: Resume> Unmade<Code> {
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    /// Safe code can make a `Done` with any `Code`, whose loop must not see it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn for_polling<F: Machine>(future: &F) -> Self {
        if is_done(future) {
            polled_again(const { &F::STATES[0].function });
        }
        Self::new()
    }

    /// The loop of what `make`, which never runs, would give.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(_make: &impl FnOnce() -> Code) -> Self {
        Self::new()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn as_poll_loop(&mut self) -> &mut Code::Loop {
        // SAFETY: it reads nothing that it has not written.
        unsafe { &mut *self.0.as_mut_ptr() }
    }

    /// As [`cancel`](super::cancel).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn cancel<F: Machine>(self, future: &mut F) {
        // SAFETY: the caller passes the enum of this loop.
        unsafe { super::cancel(future, |call| Self::new().as_poll_loop()(call)) }
    }
}

/// The closure `F` and the `Fields` that it uses, with the auto traits of the native future `N`.
pub struct Compiled<F, Fields, N>(Ty<(F, Fields)>, PhantomData<N>);

impl<F, Fields, N> Compiled<F, Fields, N> {
    /// For a function that only lends its return type.
    pub fn new<S>(_native: N, _fields: Fields, _resume: F) -> Self
    where
        F: FnMut(Call) -> S,
    {
        any()
    }
}

impl<F, Fields: Tree, N, S: Step> Resume for Compiled<F, Fields, N>
where
    F: FnMut(Call) -> S,
{
    type Output = S::Output;
    type Step = S;
    type Fields = Fields;
    type Loop = F;
}

impl<Code: Resume> Ty<Code> {
    pub fn poll_loop(self) -> Ty<Code::Loop> {
        Ty::new()
    }
}

impl<N: Future> Ty<N> {
    /// What the poll loop of the block `N` returns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn polls(self) -> Ty<Poll<N::Output>> {
        Ty::new()
    }
}

/// For code that never runs.
pub fn output_of<N: Future>(_: N) -> N::Output {
    any()
}

/// A function that returns a [`Compiled`]. It takes a receiver, if any, and a tuple of the rest.
pub trait Compiles<Arguments> {
    type Code: Resume;
}

impl<F: FnOnce(Rest) -> Code, Rest, Code: Resume> Compiles<(Rest,)> for F {
    type Code = Code;
}

impl<F: FnOnce(This, Rest) -> Code, This, Rest, Code: Resume> Compiles<(This, Rest)> for F {
    type Code = Code;
}

/// Stands for what the function `F` returns.
///
/// That type spells out each future that the loop awaits, several times over, so it would grow
/// exponentially with the depth of calls. This one is as short as a native future's, and may be
/// recursive.
pub struct CodeOf<F: Compiles<Arguments>, Arguments>(Ty<(F, Arguments)>, PhantomData<F::Code>);

impl<F: Compiles<Arguments>, Arguments> Resume for CodeOf<F, Arguments> {
    type Output = <F::Code as Resume>::Output;
    type Step = <F::Code as Resume>::Step;
    type Fields = <F::Code as Resume>::Fields;
    type Loop = <F::Code as Resume>::Loop;
}

/// Binds an enum to a poll loop. Safe code cannot make the seal, so it can neither forge a `Start`
/// nor choose the parameter that lends `Send`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn code<F: Compiles<A>, A>(_function: F, _arguments: Ty<A>) -> Seal<CodeOf<F, A>> {
    // SAFETY: the caller's contract.
    unsafe { Seal::new() }
}

/// The poll loop of a method whose future has a name, if a macro in it names `self`. It never runs.
pub fn poll_loop<F, S>(_: F) -> Compiled<F, Ty<()>, ()>
where
    F: FnMut(Call) -> S,
{
    any()
}
