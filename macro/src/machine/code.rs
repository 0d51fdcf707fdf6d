//! The poll loop and the fields of a generic function, as the one parameter of its enum.

use core::marker::PhantomData;
use core::task::{Context, Poll};

use super::lending::call_unmade;
use super::tree::Tree;
use super::{Seal, Step, Ty, any};

/// A poll loop. It has the auto traits of the native future.
pub trait Resume {
    type Output;
    type Step: Step<Output = Self::Output>;
    type Fields: Tree;

    /// Polls the enum at `future`; with no context, cancels it.
    unsafe fn resume<E>(future: *mut E, cx: Option<&mut Context<'_>>) -> Self::Step;
}

/// The closure `F` and the `Fields` that it uses, with the auto traits of the native future `N`.
pub struct Compiled<F, Fields, N>(Ty<(F, Fields)>, PhantomData<N>);

impl<F, Fields, N> Compiled<F, Fields, N> {
    /// For a function that only lends its return type.
    pub fn new<S>(_native: N, _fields: Fields, _resume: F) -> Self
    where
        F: FnMut(*mut (), Option<&mut Context<'_>>) -> S,
    {
        any()
    }
}

impl<F, Fields: Tree, N, S: Step> Resume for Compiled<F, Fields, N>
where
    F: FnMut(*mut (), Option<&mut Context<'_>>) -> S,
{
    type Output = S::Output;
    type Step = S;
    type Fields = Fields;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn resume<E>(future: *mut E, cx: Option<&mut Context<'_>>) -> S {
        // SAFETY: the closure captures type tokens, and at most a `self` that it only writes.
        unsafe { call_unmade(Ty::<F>::new(), future.cast(), cx) }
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn resume<E>(future: *mut E, cx: Option<&mut Context<'_>>) -> Self::Step {
        // SAFETY: the caller's contract.
        unsafe { F::Code::resume(future, cx) }
    }
}

/// Binds an enum to a poll loop. Safe code cannot make the seal, so it can neither forge a `Start`
/// nor choose the parameter that lends `Send`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn code<F: Compiles<A>, A>(_function: F, _arguments: Ty<A>) -> Seal<CodeOf<F, A>> {
    // SAFETY: the caller's contract.
    unsafe { Seal::new() }
}

/// The poll loop of a method whose future has a name, if a macro in it names `self`.
pub trait PollLoop {
    type Output;
    type Step: Step<Output = Self::Output>;

    unsafe fn run(future: *mut (), cx: Option<&mut Context<'_>>) -> Self::Step;
}

impl<F: FnMut(*mut (), Option<&mut Context<'_>>) -> S, S: Step> PollLoop for F {
    type Output = S::Output;
    type Step = S;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run(future: *mut (), cx: Option<&mut Context<'_>>) -> S {
        // SAFETY: the closure captures only a `self` that it writes before it reads.
        unsafe { call_unmade(Ty::<F>::new(), future, cx) }
    }
}

/// Gives a closure the signature of a poll loop.
pub fn poll_loop<F: FnMut(*mut (), Option<&mut Context<'_>>) -> S, S>(closure: F) -> F {
    closure
}

/// Runs the poll loop that `make`, which never runs, would give.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn run_unmade<F: PollLoop, E>(
    _make: &impl FnOnce() -> F,
    future: *mut E,
    cx: Option<&mut Context<'_>>,
) -> F::Step {
    // SAFETY: the caller's contract.
    unsafe { F::run(future.cast(), cx) }
}
