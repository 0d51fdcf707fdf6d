//! With the bound that the option lists, `S::Item` would be another type in the enum than in the body.

pub trait Source {
    type Item;
    fn item(&self) -> Self::Item;
}

pub trait Erased {
    type Item;
}

impl<S: Source> Erased for S {
    type Item = Box<u64>;
}

#[unsugar::unsugar(name = pub struct Hold<S: Erased, F>)] //~ error: E0308
pub async fn hold<S: Source, F: Future>(source: S, wait: F) {
    let item: S::Item = source.item();
    wait.await;
    drop(item);
}

pub struct Item;

/// The enum has no such parameter, and would find the struct.
#[unsugar::unsugar(name = First<I, F>)] //~ error: E0308
pub async fn first<I: Iterator<Item = Item>, Item, F: Future>(mut items: I, wait: F) {
    let item: Option<Item> = items.next();
    wait.await;
    drop(item);
}

pub struct Other;

/// The list is as long as that of the parameters, and still lacks one.
#[unsugar::unsugar(name = Second<F, Other>)] //~ error: E0308
pub async fn second<F: Future<Output = Item>, Item>(first: F, wait: F) {
    let item: Item = first.await;
    wait.await;
    drop(item);
}
