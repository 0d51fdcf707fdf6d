//! In a `let`, inference chooses the lifetime of an object, which a field's type would take to be `'static`.

use std::fmt::Debug;
use std::marker::{PhantomData, PhantomPinned};
use std::pin::Pin;
use std::task::{Context, Poll};

use unsugar::unsugar;

pub struct Pinned<T: ?Sized>(Box<T>, PhantomPinned);

impl Unpin for Pinned<dyn Debug + 'static> {}

impl<T: ?Sized> Future for Pinned<T> {
    type Output = ();

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        Poll::Pending
    }
}

#[unsugar(Unpin)]
pub async fn pins<'a, T>(_: PhantomData<T>, text: &'a str) {
    let future: Pinned<dyn Debug> = Pinned(Box::new(text), PhantomPinned);
    future.await;
}

pub fn moves(text: &str) -> impl Unpin {
    pins(PhantomData::<u8>, text) //~ error: implementation of `Unpin` is not general enough
}

#[unsugar(Unpin)]
pub async fn holds<T>(_: PhantomData<T>) {
    let _object: Box<dyn Debug> = Box::new(1);
    let future: std::future::Ready<()> = std::future::ready(());
    future.await;
}

pub fn varies<'a>(future: HoldsFuture<&'static u8>) -> HoldsFuture<&'a u8> {
    future //~ error: lifetime may not live long enough
}

macro_rules! holding {
    ($object:ty) => {
        #[unsugar(Unpin)]
        pub async fn holds_a_fragment<T>(_: PhantomData<T>) {
            let _object: Box<$object> = Box::new(1);
            let future: std::future::Ready<()> = std::future::ready(());
            future.await;
        }
    };
}

holding!(dyn Debug);

pub fn varies_too<'a>(future: HoldsAFragmentFuture<&'static u8>) -> HoldsAFragmentFuture<&'a u8> {
    future //~ error: lifetime may not live long enough
}

pub trait Lends {
    type Loan;
}

impl<'a> Lends for dyn Debug + 'a {
    type Loan = std::cell::Cell<&'a str>;
}

#[unsugar(Unpin)]
pub async fn projects<'a, F: Future>(text: &'a str, wait: F) -> &'a str {
    let loan: <dyn Debug as Lends>::Loan = std::cell::Cell::new(text); //~ error: lifetime may not live long enough
    wait.await;
    loan.get()
}

#[unsugar]
pub async fn is_given_a_shorter_one<F: Future>(number: u8, mut object: Option<*const dyn Debug>, wait: F) {
    assert!(object.is_none());
    object = Some(&&number as &dyn Debug); //~ error: E0597
    wait.await;
    assert!(object.is_some());
}

#[unsugar(Unpin)]
pub async fn holds_a_tuple<T>(_: PhantomData<T>) {
    let _object: PhantomData<(dyn Debug,)> = PhantomData;
    let future: std::future::Ready<()> = std::future::ready(());
    future.await;
}

pub fn varies_in_a_tuple<'a>(future: HoldsATupleFuture<&'static u8>) -> HoldsATupleFuture<&'a u8> {
    future //~ error: lifetime may not live long enough
}

/// Neither of these objects is made `'static`.
#[unsugar]
pub async fn is_left_alone<F: Future>(mut show: Box<dyn FnMut(std::cell::Ref<'_, dyn Debug>)>, wait: F) {
    let stored: Option<Box<dyn Iterator<Item = Box<dyn Debug>>>> = None;
    wait.await;
    let number = std::cell::RefCell::new(stored.is_some());
    show(number.borrow());
    let each: Box<dyn Iterator<Item = Box<dyn Debug>>> = Box::new([Box::new(&number) as _].into_iter());
    each.for_each(drop);
}
