use std::future::Future;
use std::pin::Pin;
use std::sync::Arc;

struct Request {
    id: u32,
    head: Loud,
    body: Loud,
}

fn request() -> Request {
    Request { id: 7, head: Loud("head"), body: Loud("body") }
}

struct Session {
    id: u32,
    user: Loud,
}

impl Drop for Session {
    fn drop(&mut self) {
        println!("drop session");
    }
}

fn session() -> Session {
    Session { id: 1, user: Loud("user") }
}

macro_rules! show {
    ($value:ident) => {
        println!("{}", std::convert::identity(&$value).0)
    };
}

#[unsugar::unsugar]
fn of_a_struct(mut request: Request, last: Loud) -> impl Future<Output = u32> {
    let _head = request.head;
    async move {
        later(&request.body).await;
        request.id += 1;
        later(&last).await;
        request.id
    }
}

#[unsugar::unsugar]
fn of_a_tuple(all: (Loud, Loud, Loud)) -> impl Future<Output = Loud> {
    async move {
        later(&all.2).await;
        later(all.0).await
    }
}

#[unsugar::unsugar]
fn behind_a_pointer(request: Request) -> impl Future<Output = u32> {
    let request = Arc::new(request);
    async move {
        later((&request.body, &request.head)).await;
        request.id
    }
}

#[unsugar::unsugar]
fn copied_out_of_a_guard(session: Session) -> impl Future<Output = u32> {
    async move { later(session.id).await }
}

#[unsugar::unsugar]
fn borrowed_from_a_guard(session: Session) -> impl Future<Output = ()> {
    async move {
        later(&session.user).await;
    }
}

#[unsugar::unsugar]
fn only_in_macros(first: Loud, second: Loud) -> impl Future<Output = ()> {
    async move {
        show!(second);
        pause().await;
        show!(first);
    }
}

#[unsugar::unsugar]
fn without_move(first: Loud, second: Loud) -> Pin<Box<dyn Future<Output = Loud>>> {
    let future = later(second);
    Box::pin(async {
        let second = future.await;
        drop(first);
        second
    })
}

#[unsugar::unsugar]
fn in_branches(value: Option<Loud>) -> Pin<Box<dyn Future<Output = bool>>> {
    match value {
        Some(value) => Box::pin(async move { later(value).await.0.is_empty() }),
        None => Box::pin(async move { later(true).await }),
    }
}

fn cancel_each<F: Future>(make: impl Fn() -> F) {
    for polls in 0..4 {
        let future = make();
        println!("made");
        cancel(future, polls);
    }
}

fn main() {
    cancel_each(|| of_a_struct(request(), Loud("last")));
    cancel_each(|| of_a_tuple((Loud("0"), Loud("1"), Loud("2"))));
    cancel_each(|| behind_a_pointer(request()));
    cancel_each(|| copied_out_of_a_guard(session()));
    cancel_each(|| borrowed_from_a_guard(session()));
    cancel_each(|| only_in_macros(Loud("first"), Loud("second")));
    cancel_each(|| without_move(Loud("first"), Loud("second")));
    cancel_each(|| in_branches(Some(Loud("value"))));
}
