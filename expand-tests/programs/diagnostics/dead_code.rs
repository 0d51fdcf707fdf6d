use std::future::ready;

use unsugar::unsugar;

#[unsugar]
async fn never_called() { //~ warning: function `never_called` is never used
    ready(()).await;
}

#[unsugar]
async fn generic<T>(value: T) -> T { //~ warning: function `generic` is never used
    ready(value).await
}

pub struct Connection;

#[unsugar]
impl Connection {
    async fn method(&self) { //~ warning: method `method` is never used
        ready(()).await;
    }
}

#[unsugar]
async fn calls_a_helper() { //~ warning: function `calls_a_helper` is never used
    ready(helper()).await;
}

fn helper() -> u8 { //~ warning: function `helper` is never used
    1
}
