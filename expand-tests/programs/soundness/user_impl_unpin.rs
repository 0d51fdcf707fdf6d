use unsugar::unsugar;

#[unsugar] //~ error: E0119
pub async fn plain() {
    std::future::ready(()).await;
}

impl Unpin for PlainFuture {}

#[unsugar] //~ error: E0119
pub async fn borrowing(text: &str) -> usize {
    std::future::ready(text).await.len()
}

impl Unpin for BorrowingFuture<'static> {}

#[unsugar(named)] //~ error: E0119
pub async fn written<T>(_value: T) {}

impl Unpin for WrittenFuture<u8> {}

#[unsugar(opaque)] //~ error: E0119
pub async fn generic<T>(_value: T) {}

impl<Code: unsugar::machine::Resume> Unpin for GenericFuture<Code> {}

pub trait Loose {}

pub struct Wait<Kind>(Kind, std::marker::PhantomPinned);

impl<Kind: Loose> Unpin for Wait<Kind> {}

#[unsugar(Unpin, name = pub struct Movable<F>)] //~ error: E0119
pub async fn movable<F: Future>(future: F) {
    future.await;
}

impl Unpin for Movable<Wait<u8>> {}
