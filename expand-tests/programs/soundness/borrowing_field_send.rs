//! These types have their auto traits only for some lifetimes, which the stored values do not have.

use std::cell::Cell;
use std::fmt::Debug;
use std::future::ready;
use std::marker::{PhantomData, PhantomPinned};
use std::pin::Pin;
use std::task::{Context, Poll};

use unsugar::unsugar;

pub struct Local<'a>(Option<&'a Cell<u8>>, PhantomPinned);
pub struct Two<'a, 'b>(Cell<&'a u8>, Cell<&'b u8>, PhantomData<*mut ()>);
pub struct Handle<T: ?Sized>(Box<T>, PhantomData<*mut ()>);

unsafe impl Send for Local<'static> {}
unsafe impl<'a> Send for Two<'a, 'a> {}
unsafe impl<T: ?Sized + 'static> Send for Handle<T> {}
impl Unpin for Local<'static> {}

impl Future for Local<'_> {
    type Output = ();

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        Poll::Pending
    }
}

#[unsugar(named)]
pub async fn elided<F: Future>(cell: Cell<u8>, wait: F) {
    let _local: Local<'_> = Local(Some(&cell), PhantomPinned);
    wait.await;
}

#[unsugar(named)]
pub async fn two_elided<F: Future>(number: u8, wait: F) {
    let _two: Two<'_, '_> = Two(Cell::new(&number), Cell::new(&0), PhantomData);
    wait.await;
}

#[unsugar(named)]
pub async fn object<F: Future>(number: u8, wait: F) {
    let _handle: Handle<dyn Debug> = Handle(Box::new(&number), PhantomData);
    wait.await;
}

#[unsugar(named)]
pub async fn parameter<F: Future>(cell: Cell<u8>, mut local: Local<'static>, wait: F) {
    local.0 = Some(&cell);
    wait.await;
    drop(local);
}

#[unsugar(Unpin)]
pub async fn awaited<T>(cell: &Cell<u8>, _value: T) {
    let local: Local<'_> = Local(Some(cell), PhantomPinned);
    local.await;
}

fn send(_: impl Send) {}
fn unpin(_: impl Unpin) {}

pub fn users(cell: &Cell<u8>, local: Local<'static>) {
    send(elided(Cell::new(1), ready(()))); //~ error: not general enough
    send(two_elided(1, ready(()))); //~ error: not general enough //~ error: not general enough
    send(object(1, ready(()))); //~ error: not general enough
    send(parameter(Cell::new(1), local, ready(()))); //~ error: not general enough
    unpin(awaited(cell, ())); //~ error: not general enough
}
