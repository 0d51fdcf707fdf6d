//! Should the analysis leave a borrowed value on the poll's stack, the borrow cannot be stored.
//!
//! No input is known to make it do so, so these are poll loops written by hand.

use std::task::Poll;

use unsugar::machine::{Frame, Ty};

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum State {
    Start,
    Done,
}

pub unsafe fn stores_a_borrow_of_an_argument(future: *mut (), outside: &u8) {
    unsafe {
        let frame = Frame::<State, Poll<()>>::new(future.cast(), State::Done);
        let field = frame.first(Ty::<&u8>::new()).held(State::Start..=State::Start);
        field.set(outside);
    }
}

pub unsafe fn stores_a_borrow_of_the_stack(future: *mut ()) {
    unsafe {
        let on_the_stack = 1;
        let frame = Frame::<State, Poll<()>>::new(future.cast(), State::Done);
        let field = frame.first(Ty::<&u8>::new()).held(State::Start..=State::Start);
        field.set(&on_the_stack); //~ error: E0597
    }
}
