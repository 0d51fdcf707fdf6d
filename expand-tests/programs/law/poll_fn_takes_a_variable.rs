// The closure takes the variable, though it never gets to the use.
#![allow(unreachable_code, unused_variables)]

#[unsugar::unsugar]
async fn takes(value: Loud) {
    std::future::poll_fn(|_| {
        return std::task::Poll::Ready(());
        let _takes = move || value.0.len();
        std::task::Poll::Pending
    })
    .await;
    println!("after");
}

fn main() { run(takes(Loud("value"))) }
