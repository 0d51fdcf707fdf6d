#[unsugar::unsugar]
async fn indexes() {
    let list = vec![Loud("element")];
    pause().await;
    let run = move || {
        let _ = list[0]; //~ error: cannot tell how much of this variable the closure or block takes
    };
    run();
    pause().await;
}

// This one takes nothing, which only its type tells.
#[unsugar::unsugar]
async fn ignores_a_box(boxed: Box<Loud>) {
    pause().await;
    let run = move || {
        let _ = *boxed; //~ error: cannot tell how much of this variable the closure or block takes
    };
    run();
    pause().await;
}

fn main() {
    run(ignores_a_box(Box::new(Loud("boxed"))));
    run(indexes());
}
