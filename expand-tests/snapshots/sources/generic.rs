#[unsugar]
async fn call_twice<S: Service>(service: &mut S, request: S::Request) -> S::Response {
    let first = service.call(request).await;
    service.call(first.into()).await
}
