use std::future::Future;

#[unsugar::unsugar]
fn brace_as_fill(width: usize) -> impl Future<Output = ()> {
    async move {
        pause().await;
        println!("{:}>width$}", 1);
    }
}

// A pattern that reads nothing captures nothing.
#[unsugar::unsugar]
async fn ignores_a_box(boxed: Box<Loud>) {
    pause().await;
    let closure = move || { let _ = *boxed; };
    closure();
    pause().await;
}

fn main() {
    run(brace_as_fill(5));
    run(ignores_a_box(Box::new(Loud("boxed"))));
}
