use crate::harness::*;
use std::borrow::Cow;
use std::future::Future;
use std::pin::Pin;
use std::rc::Rc;

fn send<T: Send>(value: T) -> T {
    value
}

// A function that never returns can still be cancelled, or panic.
#[unsugar]
async fn never(value: Noisy) -> ! {
    value.wait().await;
    panic!("the only way out")
}

fn case_never(d: &Driver) {
    d.run(never(noisy("value")));
}

// A lifetime may be hidden in the output.
#[unsugar]
#[allow(unknown_lints, mismatched_lifetime_syntaxes)]
async fn hidden_in_the_output(text: &str) -> Cow<str> {
    Cow::Borrowed(pause_with(text).await)
}

type Text<'a> = &'a str;

// rustc refuses one in an argument, unless that is a function pointer.
#[unsugar]
async fn written_in_an_alias(text: Text<'_>, pick: fn(Text) -> Text) -> usize {
    pick(pause_with(text).await).len()
}

fn case_hidden_lifetimes(d: &Driver) {
    d.run(hidden_in_the_output(&String::from("text")));
    d.run(written_in_an_alias(&String::from(" text"), str::trim));
}

// A cycle of `opaque` functions may pass through a `dyn`.
#[unsugar(opaque)]
async fn is_even(n: u8) -> bool {
    if pause_with(n).await == 0 {
        return true;
    }
    let next: Pin<Box<dyn Future<Output = bool>>> = Box::pin(is_odd(n - 1));
    next.await
}

#[unsugar(opaque)]
async fn is_odd(n: u8) -> bool {
    let _frame = noisy("odd");
    pause_with(n).await != 0 && is_even(n - 1).await
}

fn case_mutual_recursion(d: &Driver) {
    d.run(is_even(2));
}

#[unsugar(Send, name = Promise)]
async fn promised(value: Noisy) -> i32 {
    value.wait().await
}

#[unsugar(?Send)]
async fn local(value: Rc<Noisy>) -> i32 {
    value.wait().await
}

// Stating `Send` changes nothing else.
fn case_stated_send(d: &Driver) {
    d.run(send(promised(noisy("sent"))));
    d.run(local(Rc::new(noisy("kept"))));
}

struct Mixed;

#[unsugar(opaque)]
impl Mixed {
    async fn inherits(&self) -> i32 {
        self.skipped().await + Self::associated().await
    }

    #[unsugar(skip)]
    async fn skipped(&self) -> i32 {
        pause_with(1).await
    }
}

impl Mixed {
    #[unsugar(method)]
    async fn associated() -> i32 {
        pause_with(2).await
    }
}

// Methods take the block's options, and `method` marks one that does not look like a method.
fn case_methods(d: &Driver) {
    d.run(Mixed.inherits());
}

cases![case_never, case_hidden_lifetimes, case_mutual_recursion, case_stated_send, case_methods];
