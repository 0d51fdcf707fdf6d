use unsugar::{Inspect, unsugar};

pub struct Connection;

#[unsugar]
impl Connection {
    pub async fn rewritten(&self) {}

    #[unsugar(skip)]
    pub async fn skipped(&self) {}
}

fn inspect(_: impl Inspect) {}

pub fn user() {
    inspect(Connection.rewritten());
    inspect(Connection.skipped()); //~ error: E0277
}
