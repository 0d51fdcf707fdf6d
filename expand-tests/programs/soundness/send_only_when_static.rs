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
