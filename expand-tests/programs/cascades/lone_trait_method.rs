use unsugar::unsugar;

pub struct Connection;

trait Run {
    async fn run(&self);
}

// With no indentation, the file gives no hint that this is an `impl`.
impl Run for Connection {
#[unsugar] //~ error: in_a_trait_impl_put_unsugar_on_the_impl_block
async fn run(&self) {
    std::future::ready(()).await;
}
}
