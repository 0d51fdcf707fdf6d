//! Generic middleware, mostly as trait methods.

use std::io::{self, ErrorKind};

use super::unsugar;
use crate::support::{Endpoint, Handler, Request, later, request};

type Stack = Authorise<MapResponse<Endpoint>>;

subjects! {
    map_response(layer: MapResponse<Endpoint> = MapResponse(Endpoint)) => layer.handle(request());
    middleware_stack(stack: Stack = Authorise(MapResponse(Endpoint))) => stack.handle(request());
    retry(layer: Retry<Endpoint> = Retry { inner: Endpoint, limit: 3 }) => layer.handle(request);
    oneshot(_unused: () = ()) => Oneshot { inner: Endpoint, request: request() }.run();
}

struct MapResponse<H>(H);

#[unsugar]
impl<H: Handler<R>, R> Handler<R> for MapResponse<H> {
    type Response = (u16, H::Response);

    async fn handle(&self, request: R) -> io::Result<Self::Response> {
        self.0.handle(request).await.map(|body| (200, body))
    }
}

struct Authorise<H>(H);

#[unsugar]
impl<H: Handler<Request>> Handler<Request> for Authorise<H> {
    type Response = H::Response;

    async fn handle(&self, request: Request) -> io::Result<H::Response> {
        if !later(request.user != 0).await {
            return Err(ErrorKind::PermissionDenied.into());
        }
        self.0.handle(request).await
    }
}

struct Retry<H> {
    inner: H,
    limit: u32,
}

#[unsugar]
impl<H: Handler<Request>, F: Fn() -> Request> Handler<F> for Retry<H> {
    type Response = H::Response;

    async fn handle(&self, make_request: F) -> io::Result<H::Response> {
        let mut attempts = 1;
        loop {
            match self.inner.handle(make_request()).await {
                Err(_) if attempts < self.limit => attempts += 1,
                result => return result,
            }
        }
    }
}

struct Oneshot<H, R> {
    inner: H,
    request: R,
}

#[unsugar]
impl<H: Handler<R>, R> Oneshot<H, R> {
    async fn run(self) -> io::Result<H::Response> {
        let Self { inner, request } = self;
        inner.handle(request).await
    }
}
