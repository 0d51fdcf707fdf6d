use std::future::Future;
use std::pin::Pin;

#[unsugar::unsugar]
async fn make() -> Pin<Box<dyn Future<Output = ()>>> {
    let __tracing_instrument_future = async move {
        pause().await;
        pause().await;
    };
    Box::pin(__tracing_instrument_future)
}

fn main() {
    let block = run(Box::pin(make()));
    let successor = Box::new([0_u8; 3]);
    run(block);
    println!("{successor:?}");
}
