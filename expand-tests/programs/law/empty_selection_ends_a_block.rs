// The semicolon keeps the `match` from being the tail.
#[unsugar::unsugar]
async fn ends() {
    let _variable = Loud("variable");
    pause().await;
    match Loud("temporary").0 {
        name => println!("{name}"),
    }
    cfg_select! { all() => {} };
}

fn main() {
    run(ends());
}
