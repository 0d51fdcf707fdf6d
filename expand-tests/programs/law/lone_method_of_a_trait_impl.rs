trait Greet {
    async fn greet(&self);
}

impl Greet for () {
    #[unsugar::unsugar]
    async fn greet(&self) { //~ error: put the attribute on the `impl` block
        println!("hello");
    }
}

fn main() {
    run(().greet());
}
