//! Each shape of future takes its `Send` from the native one.

use std::future::ready;
use std::rc::Rc;

use unsugar::unsugar;

#[unsugar]
async fn generic<T>(_value: T) {
    let _shared = Rc::new(1);
    ready(()).await;
}

#[unsugar]
async fn forwards<T>(value: T) -> T {
    ready(value).await
}

#[unsugar(opaque)]
async fn opaque() {
    let _shared = Rc::new(1);
    ready(()).await;
}

struct Local;

#[unsugar]
impl Local {
    async fn method(&self) {
        let _shared = Rc::new(1);
        ready(()).await;
    }
}

impl Local {
    #[unsugar]
    async fn lone(&self) {
        let _shared = Rc::new(1);
        ready(()).await;
    }
}

fn send(_: impl Send) {}

pub fn user() {
    send(forwards(1));
    send(forwards(Rc::new(1))); //~ error: cannot be sent between threads safely
    send(generic(1)); //~ error: cannot be sent between threads safely
    send(opaque()); //~ error: cannot be sent between threads safely
    send(Local.method()); //~ error: cannot be sent between threads safely
    send(Local.lone()); //~ error: cannot be sent between threads safely
}
