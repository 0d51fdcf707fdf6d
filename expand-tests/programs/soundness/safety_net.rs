//! Should the analysis leave a borrowed value on the poll's stack, the borrow cannot be stored.
//!
//! No input is known to make it do so, so these are poll loops written by hand.

use std::task::Poll;

use unsugar::machine::{Frame, Ty, witness};

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum State {
    Start,
    Done,
}

unsafe fn frame(future: *mut ()) -> Frame<State, Poll<()>> {
    unsafe { witness(&|| async {}).__passed().frame(future, State::Done) }
}

pub unsafe fn stores_a_borrow_of_an_argument(future: *mut (), outside: &u8) -> Poll<()> {
    unsafe {
        let frame = frame(future);
        let field = frame.first(Ty::<&u8>::new()).held(State::Start..=State::Start);
        frame.run(|_| {
            field.set(outside);
            Poll::Ready(())
        })
    }
}

pub unsafe fn stores_a_borrow_of_the_stack(future: *mut ()) -> Poll<()> {
    unsafe {
        let frame = frame(future);
        let field = frame.first(Ty::<&u8>::new()).held(State::Start..=State::Start);
        frame.run(|_| {
            let on_the_stack = 1;
            field.set(&on_the_stack); //~ error: E0597
            Poll::Ready(())
        })
    }
}
