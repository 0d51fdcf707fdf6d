// The `if let` is the tail, and before 2024 its temporary outlives the variable.
#[unsugar::unsugar]
async fn before_a_statement() {
    let _variable = Loud("variable");
    cfg_select! { all() => { if let 9 = Loud("temporary").0.len() { pause().await } } }
    #[cfg(any())]
    println!("never");
}

#[unsugar::unsugar]
async fn before_a_selection() {
    let _variable = Loud("variable");
    cfg_select! { all() => { if let 9 = Loud("temporary").0.len() { pause().await } } }
    cfg_select! { not(any()) => {} }
}

fn main() {
    run(before_a_statement());
    run(before_a_selection());
}
