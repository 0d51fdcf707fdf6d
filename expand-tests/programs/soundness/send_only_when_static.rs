use std::cell::Cell;

use unsugar::unsugar;

pub struct Token<'a>(&'a Cell<u8>);

unsafe impl Send for Token<'static> {}

#[unsugar]
pub async fn hold(token: Token<'_>) {
    std::future::ready(()).await;
    token.0.set(1);
}

pub fn send<'a>(token: Token<'a>) -> impl Send + 'a { //~ error: cannot be sent between threads safely
    hold(token)
}

pub struct Sink<'a>(std::marker::PhantomData<(fn(&'a ()), *mut ())>);

unsafe impl Send for Sink<'static> {}

#[unsugar::unsugar(Send)] //~ error: lifetime may not live long enough
pub async fn contravariant<'a>(sink: Sink<'a>) -> Sink<'a> {
    sink
}
