use unsugar::unsugar;

pub struct Connection;

trait Run {
    async fn run(&self);
}

impl Run for Connection {
    #[unsugar] //~ error: `impl`
    async fn run(&self) {
        std::future::ready(()).await;
    }
}
