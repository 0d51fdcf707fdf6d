//! Macros move fields out of a variable that lives on, and what is left drops in its order and at its address.

use std::cell::{Cell, RefCell};
use std::future::Future;
use std::panic::{AssertUnwindSafe, catch_unwind};

macro_rules! require {
    ($field:expr) => {
        require!($field, 0)
    };
    ($field:expr, $otherwise:expr) => {
        match $field {
            Ok(value) => value,
            Err(_) => return $otherwise,
        }
    };
}

macro_rules! or_continue {
    ($field:expr) => {
        match $field {
            Ok(value) => value,
            Err(_) => continue,
        }
    };
}

macro_rules! or_break {
    ($field:expr, $value:expr) => {
        match $field {
            Ok(value) => value,
            Err(_) => break $value,
        }
    };
}

macro_rules! consume_if {
    ($is_taken:expr, $field:expr) => {
        if $is_taken {
            drop($field)
        }
    };
}

macro_rules! push {
    ($list:expr, $field:expr) => {
        $list.push($field)
    };
}

macro_rules! insist {
    ($field:expr) => {
        match $field {
            Ok(value) => value,
            Err(_) => panic!("missing"),
        }
    };
}

/// Knows where it was when it was last seen.
struct Seen(Cell<usize>);

impl Seen {
    fn note(&self) {
        self.0.set(std::ptr::from_ref(self).addr());
    }
}

impl Drop for Seen {
    fn drop(&mut self) {
        println!("has stayed: {}", [0, std::ptr::from_ref(self).addr()].contains(&self.0.get()));
    }
}

struct Flush<'a>(&'a RefCell<Vec<Loud>>);

impl Drop for Flush<'_> {
    fn drop(&mut self) {
        self.0.take();
    }
}

struct Request {
    head: Loud,
    body: Result<Loud, Loud>,
    seen: Seen,
    token: Result<Loud, Loud>,
    tail: Loud,
    id: usize,
}

fn request(id: usize) -> Request {
    Request {
        head: Loud("head"),
        body: if id & 1 == 0 { Ok(Loud("body")) } else { Err(Loud("no body")) },
        seen: Seen(Cell::new(0)),
        token: if id & 2 == 0 { Ok(Loud("token")) } else { Err(Loud("no token")) },
        tail: Loud("tail"),
        id,
    }
}

#[unsugar::unsugar]
async fn two_fields(_first: Loud, request: Request, _last: Loud) -> usize {
    request.seen.note();
    let head = &request.head;
    let token = require!(request.token);
    pause().await;
    let local = Loud("local");
    let body = require!(request.body);
    later(()).await;
    head.0.len() + token.0.len() + body.0.len() + local.0.len() + request.id
}

#[unsugar::unsugar]
async fn among_other_moves(mut request: Request) -> usize {
    later(request.tail).await;
    consume_if!(request.id > 1, request.token);
    request.id += 1;
    request.head = Loud("new head");
    let body = require!(request.body);
    if request.id > 2 {
        later(request.head).await;
    }
    body.0.len() + request.id
}

#[unsugar::unsugar]
async fn in_one_statement(request: Request) -> usize {
    pause().await;
    let both = (require!(request.body), Loud("between"), require!(request.token));
    pause().await;
    both.0.0.len() + request.id
}

#[unsugar::unsugar]
async fn in_a_loop(id: usize) -> usize {
    let mut ids = id..;
    loop {
        let request = later(request(ids.next().unwrap())).await;
        let body = or_continue!(request.body);
        pause().await;
        let token = or_break!(request.token, request.id);
        later((body, token, &request.head)).await;
    }
}

#[unsugar::unsugar]
async fn into_lists(earlier: &mut Vec<Loud>, request: Box<Request>) -> usize {
    let mut list = Vec::new();
    pause().await;
    push!(list, request.tail);
    push!(earlier, request.head);
    pause().await;
    list.len() + request.id
}

#[unsugar::unsugar]
async fn assigned_anew(mut old: Request) -> usize {
    let body = require!(old.body);
    later(old.id).await;
    old = request(0);
    pause().await;
    let token = require!(old.token);
    later((body, token)).await;
    old.id
}

#[unsugar::unsugar]
async fn panics<T>(_generic: T, request: Request) -> usize {
    let local = later(Loud("local")).await;
    let body = insist!(request.body);
    later((body, local)).await;
    request.id
}

#[unsugar::unsugar]
async fn beside_a_guarded_variable(request: Request) -> usize {
    let mut lines = RefCell::new(Vec::new());
    lines.get_mut().push(Loud("line"));
    let _flush = Flush(&lines);
    pause().await;
    let body = require!(request.body, lines.borrow().len());
    later(body).await;
    request.id
}

#[unsugar::unsugar]
async fn beside_a_variable_that_is_read(request: Request) -> usize {
    let mut seen = Seen(Cell::new(0));
    *seen.0.get_mut() = 0;
    pause().await;
    let body = require!(request.body, {
        seen.note();
        0
    });
    later(body).await;
    request.id
}

#[unsugar::unsugar]
async fn only_reads(request: Request) -> usize {
    pause().await;
    let letters = require!(request.body.as_ref().map(|it| it.0.chars().filter(|it| *it != 'o')));
    let count = letters.count();
    later(count + request.id).await
}

fn drive<F: Future<Output = usize>>(make: impl Fn(usize) -> F) {
    for id in 0..4 {
        println!("{:?}", catch_unwind(AssertUnwindSafe(|| run(make(id)))).ok());
        for polls in 0..4 {
            drop(catch_unwind(AssertUnwindSafe(|| cancel(make(id), polls))));
        }
    }
}

fn main() {
    print_panics();
    drive(|id| two_fields(Loud("first"), request(id), Loud("last")));
    drive(|id| among_other_moves(request(id)));
    drive(|id| in_one_statement(request(id)));
    drive(in_a_loop);
    drive(|id| beside_a_guarded_variable(request(id)));
    drive(|id| beside_a_variable_that_is_read(request(id)));
    drive(|id| only_reads(request(id)));
    drive(async |id| into_lists(&mut Vec::new(), Box::new(request(id))).await);
    drive(|id| assigned_anew(request(id)));
    drive(|id| panics(Loud("generic"), request(id)));
}
