// The override must not run the poll loop of the inherent method.
trait Greet {
    #[unsugar::unsugar]
    async fn greet(&self) { println!("provided") }
}

struct Host;

impl Host {
    #[unsugar::unsugar]
    async fn greet(&self) { println!("inherent") }
}

// With no indentation, the file gives no hint that this is an `impl`.
impl Greet for Host {
#[unsugar::unsugar] //~ error: in_a_trait_impl_put_unsugar_on_the_impl_block
async fn greet(&self) { println!("override") }
}

fn main() {
    run(Host.greet());
    run(Greet::greet(&Host));
}
