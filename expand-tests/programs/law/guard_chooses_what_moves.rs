#[unsugar::unsugar]
async fn pick(pair: (Option<Loud>, Option<Loud>)) {
    pause().await;
    match pair {
        (Some(it), _) | (_, Some(it)) if it.0 == "second" => drop(it), //~ error: cannot tell which of these alternatives
        _ => {}
    }
    pause().await;
}

fn main() {
    run(pick((Some(Loud("first")), Some(Loud("second")))));
}
