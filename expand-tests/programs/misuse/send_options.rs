use std::future::ready;
use std::rc::Rc;

use unsugar::unsugar;

#[unsugar(Send)]
pub async fn broken_promise() -> u8 { //~ error: cannot be sent between threads safely
    let shared = Rc::new(1);
    ready(()).await;
    *shared
}

#[unsugar(?Send)]
pub async fn kept_local() {
    ready(()).await;
}

fn send(_: impl Send) {}

pub fn user() {
    send(kept_local()); //~ error: cannot be sent between threads safely
}

/// The elided lifetime gets a name that the bound does not have.
#[unsugar(Send(for<'a> &'a T: Send), named)]
pub async fn higher_ranked<T>(_value: &T) {}
