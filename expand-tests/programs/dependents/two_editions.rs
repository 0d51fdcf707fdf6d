older::mixed! {
    #[unsugar::unsugar]
    branch: [if let 0 = Loud("temporary").0.len()] else pause().await //~ error: cannot tell by which edition
}

fn main() { run(branch()) }
