//! Should the analysis leave a borrowed value on the poll's stack, the borrow cannot be stored.
//!
//! No input is known to make it do so, so these are poll loops written by hand.

use std::task::Poll;

use unsugar::machine::{Call, Frame, Ty, witness};

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum State {
    Start,
    Done,
}

unsafe fn frame(call: Call) -> Frame<State, Poll<()>> {
    unsafe { witness(&|| async {}).__passed().frame(&call, State::Done) }
}

pub unsafe fn stores_a_borrow_of_an_argument(call: Call, outside: &u8) -> Poll<()> {
    unsafe {
        let frame = &frame(call);
        let field = &frame.first(Ty::<&u8>::new()).only_in(State::Start);
        loop {
            field.set(outside);
            return frame.suspend();
        }
    }
}

pub unsafe fn stores_a_borrow_of_the_stack(call: Call) -> Poll<()> {
    unsafe {
        let frame = &frame(call);
        let field = &frame.first(Ty::<&u8>::new()).only_in(State::Start);
        loop {
            let on_the_stack = 1;
            field.set(&on_the_stack); //~ error: E0597
            return frame.suspend();
        }
    }
}

pub unsafe fn stores_it_for_another_arm(call: Call) -> Poll<()> {
    unsafe {
        let frame = &frame(call);
        let stack = frame.stack();
        let local = &frame.local(&stack);
        loop {
            let on_the_stack = 1;
            local.set(&on_the_stack); //~ error: E0597
        }
    }
}
