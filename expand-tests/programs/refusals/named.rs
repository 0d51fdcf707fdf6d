use std::future::ready;
use std::rc::Rc;
use std::task::Poll;

use unsugar::unsugar;

#[unsugar(named)]
pub async fn variable<F: Future>(wait: F) -> usize {
    let text = String::new(); //~ error: a named future needs the type of `text`; write `let text: Type = ..;`
    wait.await;
    text.len()
}

#[unsugar(named)]
pub async fn future<T>(value: T) -> T {
    ready(value).await //~ error: the type of this future; write `let future: Type = ready(value);` and await that
}

#[unsugar(named)]
pub async fn awaited_variable<T>(value: T) -> T {
    let call = ready(value); //~ error: the type of `call`; write `let call: Type = ..;`
    call.await
}

#[unsugar(named)]
pub async fn partly_written<F: Future>(wait: F) -> Vec<u8> {
    let bytes: Vec<_> = vec![1]; //~ error: the whole type of `bytes`; write it with no `_`
    wait.await;
    bytes
}

#[unsugar(named)]
pub async fn iterator<F: Future + Copy>(wait: F) {
    for _ in 0..3 { //~ error: the type of this loop's iterator; write `let mut items: Type = ..;`
        wait.await; //~ error: the type of a temporary
    }
}

#[unsugar(named)]
pub async fn binding<T, F: Future>(pair: (T, T), wait: F) -> T {
    let (left, _) = pair; //~ error: the type of `left`; move it to `let left: Type = ..;`
    wait.await;
    left
}

#[unsugar(named)]
pub async fn temporary<F: Future<Output = usize>>(wait: F) -> usize {
    String::new().len() + wait.await //~ error: the type of a temporary that lives across this await; make it in a statement of its own, `let value: Type = ..;`, or set room aside with `#[unsugar(room(Type))]`
}

#[unsugar(named)]
pub async fn pinned<F: Future>(wait: F) {
    let wait = std::pin::pin!(wait); //~ error: the type of what is pinned; write `let pinned: Pin<&mut Type> = pin!(..);`
    wait.await;
}

#[unsugar(named)]
pub async fn anonymous(wait: impl Future) { //~ error: a named future cannot mention `impl Trait`
    wait.await;
}

#[unsugar(named)]
pub async unsafe fn dangerous(_address: *const u8) {} //~ error: the future of an `unsafe fn` cannot be named

#[unsugar(named, opaque)] //~ error: `opaque` rules out `named`, `room`
pub async fn undecided() {}

pub struct Unit;

impl Unit {
    #[unsugar(named)] //~ error: only if #[unsugar] is on the `impl` block too
    pub async fn lone(&self) {}
}

trait Wait {
    async fn wait(&self);
}

#[unsugar(named)]
impl Wait for Unit {
    async fn wait(&self) {} //~ error: the future of a trait's method cannot be named
}

fn poll_fn<F: FnMut() -> Poll<()>>(_: F) -> impl Future<Output = ()> {
    ready(())
}

#[unsugar(named)]
pub async fn shadowed<T>(_value: T) {
    poll_fn(|| Poll::Ready(())).await; //~ error: takes this to be `core::future::poll_fn`, and it is not
}

#[unsugar(room(T, usize), Send(T: Send))]
pub async fn broken_promise<T>(value: T) -> T { //~ error: cannot be sent between threads safely
    let _shared = Rc::new(());
    ready(value).await
}
