use std::future::Future;
use std::pin::Pin;

type Boxed = Pin<Box<dyn Future<Output = ()>>>;

async fn keep(block: impl Future + 'static, _: bool) -> Option<Boxed> {
    Some(Box::pin(async { drop(block.await) }))
}

#[unsugar::unsugar] //~ error: E0716
async fn make(is_kept: bool) -> Option<Boxed> {
    let __tracing_instrument_future = async move { later(None).await };
    if is_kept { keep(__tracing_instrument_future, is_kept).await } else { __tracing_instrument_future.await }
}

fn main() {
    run(run(Box::pin(make(true))).unwrap());
}
