use std::rc::Rc;

use unsugar::unsugar;

#[unsugar]
async fn count() -> u8 {
    let shared = Rc::new(1);
    std::future::ready(()).await;
    *shared
}

fn spawn(_: impl Future + Send) {}

fn main() {
    spawn(count()); //~ error: future cannot be sent between threads safely
}
