use std::future::Future;

#[unsugar::unsugar]
fn brace_as_fill(width: usize) -> impl Future<Output = ()> {
    async move {
        pause().await;
        println!("{:}>width$}", 1);
    }
}

fn main() {
    run(brace_as_fill(5));
}
