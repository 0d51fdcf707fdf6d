use std::marker::PhantomData;
use std::rc::Rc;

use unsugar::unsugar;

pub struct Local<'a>(PhantomData<(&'a (), Rc<()>)>);

unsafe impl Send for Local<'static> {}

fn borrow<T>(_: &T) -> Local<'_> {
    Local(PhantomData)
}

#[unsugar(named)]
pub async fn hold<T, F: Future>(value: T, wait: F) {
    let _local: Local<'_> = borrow(&value);
    wait.await;
}

fn send(_: impl Send) {}

pub fn user() {
    send(hold(1, std::future::ready(()))); //~ error: not general enough
}
