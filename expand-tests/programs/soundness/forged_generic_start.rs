//! Whoever could make `Start` could choose the parameter that lends the future its `Send`.

use unsugar::machine::Resume;
use unsugar::unsugar;

#[unsugar(opaque)]
pub async fn make<T: Default>() -> T {
    T::default()
}

pub fn forged<Code: Resume>() -> MakeFuture<Code> {
    MakeFuture::Start {} //~ error: E0063
}

pub fn converted<From: Resume, To: Resume>(future: MakeFuture<From>) -> MakeFuture<To> {
    let MakeFuture::Start { code } = future else { panic!() };
    MakeFuture::Start { code } //~ error: E0308
}
