// The closure takes the variables in the order in which the block names them.
fn touch(_: &Loud) {}

#[unsugar::unsugar(blocks)]
fn in_a_function() {
    let (a, b) = (Loud("a"), Loud("b"));
    drop(move || async move { touch(&a); touch(&b); pause().await });
}

#[unsugar::unsugar(blocks)]
async fn in_a_block() {
    let (a, b) = (Loud("a"), Loud("b"));
    let outer = async { async move { touch(&a); touch(&b); pause().await }.await };
    pause().await;
    drop(outer);
}

fn main() {
    in_a_function();
    run(in_a_block());
}
