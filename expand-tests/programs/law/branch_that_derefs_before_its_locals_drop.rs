// Natively the `Deref` runs inside the branch.
struct Smart(Loud);

impl std::ops::Deref for Smart {
    type Target = Loud;

    fn deref(&self) -> &Loud {
        println!("deref");
        &self.0
    }
}

#[unsugar::unsugar]
async fn chooses(smart: Smart, plain: Loud) {
    let _chosen = if plain.0.is_empty() {
        &plain
    } else {
        let _local = Loud("local");
        pause().await;
        &smart //~ error: cannot run a `Deref`
    };
}

fn main() { run(chooses(Smart(Loud("smart")), Loud("plain"))) }
