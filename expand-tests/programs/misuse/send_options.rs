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
