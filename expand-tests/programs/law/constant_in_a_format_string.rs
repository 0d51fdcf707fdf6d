// The constant is a temporary, which drops after the await.
use std::fmt::Write;
const NAMED: Loud = Loud("named");
impl std::fmt::Display for Loud {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str(self.0) }
}

#[unsugar::unsugar]
async fn writes(mut text: String) {
    let _ = (write!(text, "{NAMED}"), later(1).await);
}

fn main() { run(writes(String::new())) }
