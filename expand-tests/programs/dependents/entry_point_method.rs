struct Server;

impl Server {
    #[unsugar::unsugar]
    #[attributes::main]
    async fn serve(&self) { //~ error: cannot go above this attribute on a method
        pause().await;
    }
}

fn main() { Server.serve() }
